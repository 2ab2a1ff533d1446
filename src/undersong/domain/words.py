"""A column of texts that repeat, kept as numbers so that half a million compare at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count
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
        # A few words often follow a great many, of which only the same ones need an index.
        added = dict.fromkeys(word for part in later for word in part.distinct)
        places = compress(count(), map(added.__contains__, first.distinct if added else ()))
        code_of = {first.distinct[place]: place for place in places}
        new = tuple(word for word in added if word not in code_of)
        code_of.update(zip(new, count(len(first.distinct))))
        codes = [_coded(part.distinct, code_of)[part.codes] for part in later]
        return cls(np.concatenate([first.codes, *codes]), first.distinct + new)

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
