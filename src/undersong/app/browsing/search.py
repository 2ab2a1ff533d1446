"""The artists, albums and tracks that best answer what was typed."""

from typing import NamedTuple

import numpy as np

from undersong.app.browsing.index import Index, Table
from undersong.app.browsing.lexicon import SLIP, Costs
from undersong.domain.catalog import Rows
from undersong.names.terms import words

# So many letters are seldom within a slip of something else by chance. With them, one misspelt
# tag does not hide all that is spelt rightly.
_TELLING_LETTERS = 7
# With more typing errors than this in all, something matches by chance.
_MOST_SLIPS = 3
# So many of the best are looked at again for the order of their words.
_SHORTLIST = 100
_WHOLE_NAME, _NAME_BEGUN = 12, 4
# Among equals a shorter name is the likelier, and so is an artist with more tracks.
_A_LETTER, _TWICE_THE_TRACKS = 0.02, 0.1


class Hits(NamedTuple):
    rows: Rows
    """Best first."""
    cost: float
    """Of the best."""


class Found(NamedTuple):
    artists: Hits
    albums: Hits
    tracks: Hits
    slips: int
    """How many typing errors the best match takes."""


def search(index: Index, query: str, *, lenient: bool = True) -> Found:
    """Matches with the fewest typing errors. If `lenient`, those with one more may follow."""
    tables = index.artists, index.albums, index.tracks
    costs = index.lexicon.costs(query, sum(map(len, tables)))
    typed = "".join(words(query))
    least = costs.min(initial=np.inf)
    slips = int(least // SLIP) if least < SLIP * (_MOST_SLIPS + 1) else 0
    most = min(slips + (lenient and len(typed) >= _TELLING_LETTERS), _MOST_SLIPS)
    parts = np.split(costs, np.cumsum([len(x) for x in tables[:-1]]))
    artists, albums, tracks = (
        _ranked(index, table, part, SLIP * (most + 1), typed)
        for table, part in zip(tables, parts, strict=True)
    )
    return Found(artists, albums, tracks, slips)


def _ranked(index: Index, table: Table, costs: Costs, limit: int, typed: str) -> Hits:
    rows = np.flatnonzero(costs < limit)
    names = table["name"][rows]
    cost = costs[rows] + _A_LETTER * (index.bounds[names + 1] - index.bounds[names])
    if table is not index.tracks:
        cost -= _TWICE_THE_TRACKS * np.log2(table["tracks"][rows])
    order = cost.argsort(kind="stable")
    best = order[:_SHORTLIST]
    cost[best] -= [_likeness(index.text(name), typed) for name in names[best].tolist()]
    order[:_SHORTLIST] = best[cost[best].argsort(kind="stable")]
    return Hits(rows[order], float(cost.min(initial=np.inf)))


def _likeness(name: str, typed: str) -> int:
    """With or without "the"."""
    spelt = words(name)
    bare = "".join(spelt[1:] if spelt[:1] == ["the"] else spelt)
    if typed in (bare, f"the{bare}"):
        return _WHOLE_NAME
    return _NAME_BEGUN * any(x.startswith(typed) for x in ("".join(spelt), bare))
