"""Which entries have which words, and how well each entry answers what was typed."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from undersong.app.browsing.trie import Near, Numbers, Trie, spread
from undersong.names.terms import LONGEST, terms, words

Costs = NDArray[np.float32]

SLIP = 1000
"""The cost of a typing error, which is more than all lesser faults of a match together."""

# By judgement, beside the costs of the fields in `building.py`.
_UNFINISHED, _SPACE_MISSING, _SPACE_SPARE, _LEFT_OUT = 3, 6, 2, 12
_SMALL_WORDS = frozenset({"the", "and", "by", "feat", "ft"})
# How many letters must be typed for one slip, and for two, in a whole word and in its beginning.
_LETTERS_FOR = {True: (3, 6), False: (4, 8)}
_MOST_WORDS, _MOST_LETTERS = 12, 80


class Field(NamedTuple):
    """Entries from `first` on have these of the texts, in which a match costs so much."""

    first: int
    texts: Numbers
    cost: int


@dataclass(frozen=True, slots=True, eq=False)
class Lexicon:
    trie: Trie
    postings: Numbers
    """Word w has the `entry` and `cost` from `postings[w]` up to `postings[w + 1]`."""
    entry: Numbers
    cost: NDArray[np.uint8]

    @classmethod
    def of(cls, texts: Iterable[str], fields: Sequence[Field]) -> Self:
        trie, word, bounds = _vocabulary(texts)
        # Word, entry and cost go into one number, which sorts in place.
        keys = []
        for field in fields:
            places, entry = spread(bounds[field.texts], bounds[field.texts + 1])
            keys.append(word[places] << 36 | (entry + np.int64(field.first)) << 8 | field.cost)
        key = np.concatenate(keys)
        keys.clear()
        key.sort()
        postings = key.searchsorted(np.arange(trie.end[0] + 1) << 36).astype(np.int32)
        cost = key.astype(np.uint8)
        key >>= 8
        return cls(trie, postings, key.astype(np.int32) & (2**28 - 1), cost)

    def costs(self, query: str, size: int) -> Costs:
        """For each of `size` entries, the least cost at which it has all that was typed.

        The letters can be cut into words in several ways, and each entry takes its cheapest: a
        shortest path from the first letter to the last. It is infinite where there is none.
        """
        typed = words(query)[:_MOST_WORDS]
        letters = "".join(typed)[:_MOST_LETTERS]
        cuts = [0, *(min(x, len(letters)) for x in accumulate(map(len, typed)))]
        spans = zip(typed, pairwise(cuts), strict=True)
        needless = dict(span for word, span in spans if word in _SMALL_WORDS)
        reached = {0: np.zeros(size, np.float32)} if letters else {}
        for start in range(len(letters)):
            before = reached.pop(start, None)
            if before is None or not np.isfinite(before).any():
                continue
            steps: list[tuple[int, Costs | int]] = [*self._steps(letters, cuts, start, size)]
            if start in needless and len(needless) < len(typed):
                steps.append((needless[start], _LEFT_OUT))
            for end, cost in steps:
                reached[end] = np.minimum(reached.get(end, np.inf), before + cost)
        return reached.get(len(letters), np.full(size, np.inf, np.float32))

    def _steps(
        self, letters: str, cuts: list[int], start: int, size: int
    ) -> Iterator[tuple[int, Costs]]:
        """Each way to read one word from `start`: where it ends, and its cost for each entry."""
        stop = next(cut for cut in cuts if cut > start)
        if near := self._near(letters[start:stop][:LONGEST]):
            yield stop, self._priced(near, size)
        for end, node in enumerate(self.trie.along(letters[start:]), start + 1):
            if end < stop and self.trie.is_word[node]:
                yield end, self._priced(self.trie.under(node)[1:], size) + _SPACE_MISSING
            elif end > stop and end in cuts:
                yield end, self._priced(self.trie.under(node), size) + _SPACE_SPARE

    def _near(self, word: str) -> list[Near]:
        """A number is never taken for another."""
        most = {
            whole: 0 if word.isdigit() else sum(len(word) >= x for x in needed)
            for whole, needed in _LETTERS_FOR.items()
        }
        return [x for x in self.trie.near(word, most[True]) if x.slips <= most[x.whole]]

    def _priced(self, near: list[Near], size: int) -> Costs:
        first, end, slips, whole = np.array(near, np.int32).T
        places, source = spread(self.postings[first], self.postings[end])
        fault = (SLIP * slips + _UNFINISHED * (1 - whole)).astype(np.float32)
        costs = np.full(size, np.inf, np.float32)
        np.minimum.at(costs, self.entry[places], fault[source] + self.cost[places])
        return costs


def _vocabulary(texts: Iterable[str]) -> tuple[Trie, NDArray[np.int64], Numbers]:
    """The trie, and the words of all texts in a row, with where those of each text begin."""
    code_of: dict[str, int] = {}
    codes, bounds = array("i"), array("i", [0])
    for text in texts:
        codes.extend(code_of.setdefault(term, len(code_of)) for term in terms(text))
        bounds.append(len(codes))
    ordered = sorted(code_of)
    rank = np.fromiter(map(code_of.__getitem__, ordered), np.int32).argsort()
    code_of.clear()
    return Trie.of(ordered), rank[np.array(codes, np.int32)], np.array(bounds, np.int32)
