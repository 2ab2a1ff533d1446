"""A column of texts that repeat, kept as numbers so that half a million compare at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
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
    def of(cls, words: Iterable[str | None]) -> Self:
        code_of: dict[str, int] = {}
        return cls(_coded(words, code_of), tuple(code_of))

    @classmethod
    def joined(cls, parts: Sequence["Words"]) -> Self:
        first, *later = parts
        code_of = dict(zip(first.distinct, count()))
        codes = [_coded(part.distinct, code_of)[part.codes] for part in later]
        return cls(np.concatenate([first.codes, *codes]), tuple(code_of))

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


def _coded(words: Iterable[str | None], code_of: dict[str, int]) -> NDArray[np.int32]:
    return np.array([code_of.setdefault(word or "", len(code_of)) for word in words], np.int32)
