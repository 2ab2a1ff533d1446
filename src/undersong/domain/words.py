"""A column of texts that repeat, kept as numbers so that half a million compare at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True, eq=False)
class Words:  # noqa: PLW1641  # like an array, it compares by element and so has no hash
    codes: NDArray[np.int32]
    """For each row, its place in `distinct`."""
    distinct: tuple[str, ...]
    """The empty text stands for none. Not every one need have a row."""

    @classmethod
    def of(cls, words: Iterable[str | None], known: Iterable[str] = ()) -> Self:
        code_of = {word: code for code, word in enumerate(known)}
        codes = [code_of.setdefault(word or "", len(code_of)) for word in words]
        return cls(np.array(codes, np.int32), tuple(code_of))

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str]:
        return map(self.distinct.__getitem__, self.codes.tolist())

    def __getitem__(self, rows: NDArray[Any] | slice) -> Self:
        return type(self)(self.codes[rows], self.distinct)

    def __eq__(self, word: str) -> NDArray[np.bool_]:  # type: ignore[override]
        return np.asarray(
            self.codes == (self.distinct.index(word) if word in self.distinct else -1)
        )

    def __ne__(self, word: str) -> NDArray[np.bool_]:  # type: ignore[override]
        return ~(self == word)

    def __add__(self, later: "Words") -> Self:
        both = self.of(later.distinct, self.distinct)
        return type(self)(np.concatenate([self.codes, both.codes[later.codes]]), both.distinct)
