"""A listener's journal as columns, for the guides to learn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from undersong.domain.listen import Listen

FACTS: dict[str, type] = {
    "outcome": object,
    "heard_s": float,
    "left_s": float,
    "abridged": bool,
    "kept": bool,
    "unattended": bool,
    "rating": float,
    "situation.focus": bool,
    "situation.system": object,
    "concentration": object,
}
"""Where each column after `track` and `at` is found in a `Listen`, and its type."""


@dataclass(frozen=True, slots=True, eq=False)
class History:
    """One row a `Listen`, oldest first."""

    track: NDArray[np.object_]
    at: NDArray[np.float64]
    """Seconds since the epoch."""
    outcome: NDArray[np.object_]
    heard_s: NDArray[np.float64]
    left_s: NDArray[np.float64]
    abridged: NDArray[np.bool_]
    kept: NDArray[np.bool_]
    unattended: NDArray[np.bool_]
    rating: NDArray[np.float64]
    """NaN where there is none."""
    in_focus: NDArray[np.bool_]
    system: NDArray[np.object_]
    concentration: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.track)

    @classmethod
    def from_rows(cls, rows: Sequence[tuple[Any, ...]]) -> Self:
        """From tuples in the order of the fields."""
        kinds = object, float, *FACTS.values()
        table = np.array(rows, dtype=object).reshape(-1, len(kinds))
        return cls(*(column.astype(kind) for column, kind in zip(table.T, kinds, strict=True)))

    @classmethod
    def of(cls, listens: Iterable[Listen]) -> Self:
        facts = attrgetter(*FACTS)
        return cls.from_rows([(x.track, x.at.timestamp(), *facts(x)) for x in listens])
