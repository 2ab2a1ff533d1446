"""Go-Explore's first phase: remember the way to every cell, return to one, and explore from there.

Ecoffet, Huizinga, Lehman, Stanley and Clune, "Go-Explore: a New Approach for Hard-Exploration
Problems", 2019. The caller takes the steps, so the world may be one that cannot be reset.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import Generic, Self, TypeVar

Action = TypeVar("Action")

REPEAT = 0.7
"""The chance of taking the previous action again, as in the mood paper."""

# Judgements: the three counters weigh alike, and a cell with four unseen neighbours gains as much
# as a fresh counter gives.
_COUNTER_WEIGHT = 1.0
_UNSEEN_NEIGHBOUR = 0.25


@dataclass(frozen=True, slots=True)
class Step(Generic[Action]):
    action: Action
    cell: int
    """Where the action led."""
    score: float
    """Of the trajectory that ends here."""


@dataclass(slots=True)
class Record(Generic[Action]):
    """What the archive keeps of one cell."""

    trajectory: tuple[Step[Action], ...]
    score: float
    seen: int = 1
    chosen: int = 0
    chosen_since_discovery: int = 0


class Archive(Generic[Action]):
    """The best trajectory to each cell that has been reached."""

    def __init__(self, neighbours: Callable[[int], Iterable[int]]) -> None:
        self._neighbours = neighbours
        self.records: dict[int, Record[Action]] = {}

    def copy(self) -> Self:
        twin = type(self)(self._neighbours)
        twin.records = {cell: replace(record) for cell, record in self.records.items()}
        return twin

    def begin(self, cell: int, score: float) -> None:
        """Take in a cell at which trajectories start."""
        self.records.setdefault(cell, Record((), score))

    def offer(self, trajectory: tuple[Step[Action], ...], chosen: int | None = None) -> None:
        """Keep a trajectory to a new cell, or one with a higher score, or as high by fewer steps.

        Either is a discovery, to the credit of the cell that was `chosen` to explore from.
        """
        end = trajectory[-1]
        if (record := self.records.get(end.cell)) is None:
            self.records[end.cell] = Record(trajectory, end.score)
        else:
            record.seen += 1
            if (end.score, -len(trajectory)) <= (record.score, -len(record.trajectory)):
                return
            record.trajectory, record.score = trajectory, end.score
        if chosen is not None:
            self.records[chosen].chosen_since_discovery = 0

    def extend(self, origin: int, step: Step[Action], chosen: int | None = None) -> None:
        """Offer the trajectory to the cell `origin`, with one more step."""
        self.offer((*self.records[origin].trajectory, step), chosen)

    def weight(self, cell: int) -> float:
        """Greater for a cell seldom visited, lately fruitful, and beside the unknown."""
        record = self.records[cell]
        counters = record.seen, record.chosen, record.chosen_since_discovery
        unseen = sum(other not in self.records for other in self._neighbours(cell))
        return (
            sum(_COUNTER_WEIGHT / math.sqrt(count + 1) for count in counters)
            + _UNSEEN_NEIGHBOUR * unseen
        )

    def select(self, rng: Random) -> int:
        """Draw a cell by its weight, and count it as chosen."""
        cells = list(self.records)
        (cell,) = rng.choices(cells, list(map(self.weight, cells)))
        self.records[cell].chosen += 1
        self.records[cell].chosen_since_discovery += 1
        return cell

    def best(self) -> Record[Action]:
        """The highest score, by the fewest steps. The archive must not be empty."""
        return max(self.records.values(), key=lambda x: (x.score, -len(x.trajectory)))


class Explorer(Generic[Action]):
    """Selects a cell, replays its trajectory, takes `bout` random actions, and begins again."""

    def __init__(
        self, archive: Archive[Action], draw: Callable[[Random], Action], rng: Random, *, bout: int
    ) -> None:
        """The archive holds the start cell at least, and `draw` gives a random action."""
        self.archive, self._draw, self._rng, self._bout = archive, draw, rng, bout
        self._replay: deque[Step[Action]] = deque()
        self._exploring: Action
        self._select()

    @property
    def action(self) -> Action:
        """What to do next."""
        return self._replay[0].action if self._replay else self._exploring

    @property
    def returning(self) -> bool:
        return bool(self._replay)

    def observe(self, origin: int, step: Step[Action]) -> bool:
        """Take in a step from the cell `origin`, and say whether a new cell was then selected.

        A world that can be reset should be at that point. In any other a replay may go astray, so
        a step extends the trajectory to the cell from which it was really taken.
        """
        self.archive.extend(origin, step, self.chosen)
        if self._replay:
            self._replay.popleft()
            return False
        self._left -= 1
        if not self._left:
            self._select()
            return True
        if self._rng.random() >= REPEAT:
            self._exploring = self._draw(self._rng)
        return False

    def _select(self) -> None:
        self.chosen = self.archive.select(self._rng)
        self._replay.extend(self.archive.records[self.chosen].trajectory)
        self._left = self._bout
        self._exploring = self._draw(self._rng)
