"""A vocabulary in which to find the words that lie within a few slips of a typed one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int32]


class Near(NamedTuple):
    """The words from `first` up to `end`, which are so many slips from the typed one."""

    first: int
    end: int
    slips: int
    whole: bool
    """Whether they are as a whole, and not by their beginning."""


def spread(starts: Numbers, ends: Numbers) -> tuple[Numbers, Numbers]:
    """Every number of these ranges, and for each the range that it is from."""
    lengths = ends - starts
    source = np.repeat(np.arange(len(starts), dtype=np.int32), lengths)
    shifts = (ends - np.cumsum(lengths)).astype(np.int32)
    return np.arange(len(source), dtype=np.int32) + shifts[source], source


@dataclass(frozen=True, slots=True, eq=False)
class Trie:
    """One node for each beginning of a word, level by level. Node 0 is the empty beginning."""

    letter: Numbers
    children: Numbers
    """Those of node n are from `children[n]` up to `children[n + 1]`."""
    first: Numbers
    end: Numbers
    """The words that begin so are those from `first` up to `end`."""
    is_word: NDArray[np.bool_]

    @classmethod
    def of(cls, words: Sequence[str]) -> Self:
        """The words are sorted, distinct and not empty."""
        letters = np.frombuffer("".join(words).encode("utf-32-le"), np.int32)
        lengths = np.fromiter(map(len, words), np.int32)
        starts = np.cumsum(lengths) - lengths
        rows = np.arange(len(words), dtype=np.int32)
        parents, nodes = np.zeros(len(words), np.int32), 1
        levels: list[tuple[NDArray[np.generic], ...]] = []
        for depth in range(lengths.max(initial=0)):
            longer = lengths[rows] > depth
            rows, parents = rows[longer], parents[longer]
            letter = letters[starts[rows] + depth]
            opens = np.r_[True, (np.diff(letter) != 0) | (np.diff(parents) != 0)]
            first, last = rows[opens], rows[np.roll(opens, -1)]
            level = letter[opens], parents[opens], first, last + 1, lengths[first] == depth + 1
            levels.append(level)
            parents = nodes - 1 + np.cumsum(opens, dtype=np.int32)
            nodes += len(first)
        root = np.array([[0], [-1], [0], [len(words)], [0]], np.int32)
        letter, parent, first, end, is_word = map(np.concatenate, zip(root, *levels, strict=True))
        children = np.searchsorted(parent, np.arange(nodes + 1)).astype(np.int32)
        return cls(letter, children, first, end, is_word.astype(bool))

    def along(self, typed: str) -> list[int]:
        """The node of each of the word's beginnings, for as far as there is one."""
        path, node = [], 0
        for letter in map(ord, typed):
            start, end = self.children[node : node + 2].tolist()
            node = start + int(self.letter[start:end].searchsorted(letter))
            if node == end or self.letter[node] != letter:
                break
            path.append(node)
        return path

    def under(self, node: int, slips: int = 0) -> list[Near]:
        """The words that begin at this node, and the one that ends there."""
        first = int(self.first[node])
        begun = Near(first, int(self.end[node]), slips, whole=False)
        return [begun, Near(first, first + 1, slips, whole=True)] if self.is_word[node] else [begun]

    def near(self, typed: str, most: int) -> list[Near]:
        """A slip is a letter that is wrong, missing, spare, or swapped with the next.

        This is the table of the optimal string alignment distance, with one row for each node,
        which is filled for a whole level at once. A branch ends when its row is all above `most`.
        """
        wanted = np.array([ord(letter) for letter in typed])
        steps = np.arange(len(typed) + 1, dtype=np.int8)
        nodes, row, above = np.zeros(1, np.int32), steps[None], steps[None]
        found: list[Near] = []
        while len(nodes):
            last = self.letter[nodes, None] == wanted
            nodes, parent = spread(self.children[nodes], self.children[nodes + 1])
            same, row, twice_above = self.letter[nodes, None] == wanted, row[parent], above[parent]
            new = row + 1
            np.minimum(new[:, 1:], row[:, :-1] + ~same, out=new[:, 1:])
            swapped = same[:, :-1] & last[parent, 1:]
            np.minimum(new[:, 2:], twice_above[:, :-2] + 1, out=new[:, 2:], where=swapped)
            new = np.minimum.accumulate(new - steps, axis=1) + steps
            alive = new.min(axis=1) <= most
            nodes, row, above = nodes[alive], new[alive], row[alive]
            close = row[:, -1] <= most
            for node, slips in zip(nodes[close].tolist(), row[close, -1].tolist(), strict=True):
                found += self.under(node, slips)
        return found
