"""A listener's journal as columns, for the guides to learn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from undersong.domain.listen import Listen


@dataclass(frozen=True, slots=True, eq=False)
class History:
    """One row a `Listen`, oldest first."""

    track: NDArray[np.object_]
    at: NDArray[np.float64]
    """Seconds since the epoch."""
    outcome: NDArray[np.object_]
    heard_s: NDArray[np.float64]
    left_s: NDArray[np.float64]
    kept: NDArray[np.bool_]
    concentration: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.track)

    @classmethod
    def from_rows(cls, rows: Sequence[tuple[Any, ...]]) -> Self:
        """From tuples in the order of the fields."""
        table = np.array(rows, dtype=object).reshape(-1, 7)
        track, at, outcome, heard_s, left_s, kept, concentration = table.T
        return cls(
            track.copy(),
            at.astype(float),
            outcome.copy(),
            heard_s.astype(float),
            left_s.astype(float),
            kept.astype(bool),
            concentration.copy(),
        )

    @classmethod
    def of(cls, listens: Iterable[Listen]) -> Self:
        return cls.from_rows(
            [
                (x.track, x.at.timestamp(), x.outcome, x.heard_s, x.left_s, x.kept, x.concentration)
                for x in listens
            ]
        )
