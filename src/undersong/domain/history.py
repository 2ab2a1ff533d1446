"""A listener's journal as columns, for the guides to learn from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from undersong.domain.arrays import Floats
from undersong.domain.clock import DAY_S, utc_offset_s
from undersong.domain.listen import Chooser, Listen
from undersong.domain.words import Words

FACTS: dict[str, type] = {
    "outcome": Words,
    "heard_s": float,
    "left_s": float,
    "abridged": bool,
    "kept": bool,
    "unattended": bool,
    "rating": float,
    "situation.focus": bool,
    "situation.system": Words,
    "concentration": Words,
    "situation.activity": Words,
    "suits": bool,
    "situation.weather": Words,
    "situation.mood.began": float,
    "situation.mood.start.valence": float,
    "situation.mood.start.arousal": float,
    "situation.mood.target.valence": float,
    "situation.mood.target.arousal": float,
    "situation.mood.training": bool,
    "felt.valence": float,
    "felt.arousal": float,
    "closeness": float,
    "chosen_by": Words,
}
"""Where each column after the first four is found in a `Listen`, and its type."""


@dataclass(frozen=True, slots=True, eq=False)
class History:
    """One row a `Listen` or an imported play, oldest first. An unknown number is NaN."""

    track: Words
    """The id, or for an imported play the key of its song. A catalog finds its row by either."""
    at: Floats
    """Seconds since the epoch."""
    offset_s: Floats
    """Of local time from UTC."""
    imported: NDArray[np.bool_]
    outcome: Words
    heard_s: Floats
    left_s: Floats
    abridged: NDArray[np.bool_]
    kept: NDArray[np.bool_]
    unattended: NDArray[np.bool_]
    rating: Floats
    in_focus: NDArray[np.bool_]
    system: Words
    concentration: Words
    activity: Words
    suits: NDArray[np.bool_]
    weather: Words
    """The weather that the music was chosen for, if any."""
    journey: Floats
    """When the listen's journey began."""
    start_valence: Floats
    start_arousal: Floats
    target_valence: Floats
    target_arousal: Floats
    training: NDArray[np.bool_]
    felt_valence: Floats
    felt_arousal: Floats
    closeness: Floats
    chosen_by: Words

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, rows: NDArray[Any] | slice) -> Self:
        if not isinstance(rows, slice) and rows.dtype == bool:
            rows = np.flatnonzero(rows)  # Once, and not for each column.
        return type(self)(*(column[rows] for column in self.columns().values()))

    def filled(self, start: int, later: "History") -> Self:
        """Its first rows and then the later ones, which are written over its spare rows."""
        end, made = start + len(later), list[Any]()
        for column, more in zip(
            self[:end].columns().values(), later.columns().values(), strict=True
        ):
            if isinstance(column, Words):
                recoded = Words.joined([column[:0], more])
                column.codes[start:] = recoded.codes
                made.append(Words(column.codes, recoded.distinct))
            else:
                column[start:] = more
                made.append(column)
        return type(self)(*made)

    def columns(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def queued(self) -> NDArray[np.bool_]:
        """Which the listener asked for whatever the situation, and so were journalled with none."""
        queued = (self.chosen_by == Chooser.LISTENER.value) & ~self.imported
        if queued.any():
            queued &= ~self.in_focus & (self.activity == "") & (self.weather == "")
            queued &= np.isnan(self.journey)
        return np.asarray(queued)

    def local_days(self, usual_offset_s: float) -> NDArray[np.int64]:
        """The listener's date, as days since 1970, where a source gave no offset of its own."""
        local_s = self.at + np.nan_to_num(self.offset_s, nan=usual_offset_s)
        return np.floor(local_s / DAY_S).astype(np.int64)

    @classmethod
    def from_rows(cls, rows: Sequence[tuple[Any, ...]]) -> Self:
        """From tuples in the order of the fields."""
        kinds = Words, float, float, bool, *FACTS.values()
        columns = zip(*rows, strict=True) if rows else [()] * len(kinds)
        made: list[Any] = [
            Words.of(column) if kind is Words else np.array(column, kind)
            for column, kind in zip(columns, kinds, strict=True)
        ]
        return cls(*made)

    @classmethod
    def joined(cls, parts: Sequence["History"]) -> Self:
        """One after another."""
        columns = zip(*(part.columns().values() for part in parts), strict=True)
        made: list[Any] = [
            Words.joined(column) if isinstance(column[0], Words) else np.concatenate(column)
            for column in columns
        ]
        return cls(*made)

    @classmethod
    def of(cls, listens: Iterable[Listen]) -> Self:
        return cls.from_rows([_row(listen) for listen in listens])

    @classmethod
    def of_payloads(cls, payloads: Iterable[dict[str, Any]]) -> Self:
        """From the journal's form of listens, which lacks the first four columns."""
        return cls.from_rows([(None,) * 4 + _facts(x, dict.get) for x in payloads])


_PATHS = [fact.split(".") for fact in FACTS]


def _row(listen: Listen) -> tuple[Any, ...]:
    when = listen.at.timestamp(), utc_offset_s(listen.at)
    return listen.track, *when, False, *_facts(listen, getattr)


def _facts(listen: object, part: Callable[[Any, str], object]) -> tuple[object, ...]:
    def follow(whole: object, path: list[str]) -> object:
        for name in path:
            whole = None if whole is None else part(whole, name)
        return whole

    return tuple(follow(listen, path) for path in _PATHS)
