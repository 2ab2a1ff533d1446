"""Making the catalog: one row for each recording, from the best of its copies."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from undersong.domain.archetype import Archetype
from undersong.domain.catalog import Catalog, Column, Mask, Rows
from undersong.domain.lookup import Lookup, digests
from undersong.domain.words import Words
from undersong.store.catalog.copies import NUMBERS, Copy
from undersong.store.catalog.gathering import Gathered


def build(copies: Iterable[Copy]) -> Catalog:
    """From copies in the order of paths."""
    found = Gathered(copies)
    facts = found.facts
    # In the order of ids and not of scanning, so that a seed gives one list on every machine.
    rows, merit = _ranks(facts["recording"]), _merit(facts)
    best_first = np.argsort(merit)[::-1]
    best = best_first[np.unique(rows[best_first], return_index=True)[1]]
    columns = {name: facts["numbers"][best, n] for n, name in enumerate(NUMBERS)}
    labelled, codes = np.array(found.labels, np.int32).reshape(-1, 2).T
    named, rank, reading = np.array(found.readings, np.uint64).reshape(-1, 3).T
    winners_first = np.lexsort([-merit[named], rank])
    return Catalog(
        ids=tuple(facts["id"][best]),
        row_of=Lookup.of(digests(facts["id"]), rows),
        row_of_song=Lookup.of(reading[winners_first], rows[named[winners_first]]),
        playable=facts["playable"][best],
        next_movement=_next_movements(facts, best),
        festive=_festive(facts, rows),
        audible=np.stack([columns.pop("start_s"), columns.pop("end_s")], axis=1),
        labels=Words(codes.copy(), tuple(found.codes)),
        labelled=rows[labelled],
        artist=_groups(facts["artist"][best]),
        album=_groups(facts["album"][best]),
        genre=_groups(facts["genre"][best]),
        song=_groups(facts["song"][best]),
        **columns,
        **{name: _matrix(data, len(facts))[best] for name, data in found.vectors.items()},
    )


def _ranks(ids: NDArray[np.object_]) -> Rows:
    return np.unique(np.array([x.encode() for x in ids], bytes), return_inverse=True)[1]


def _merit(facts: NDArray[Any]) -> Rows:
    """A number of its own for each copy, and the higher the better.

    Of one track's files the best is the first by path, which is the one that a player names.
    """
    tie_breakers = -np.arange(len(facts)), _ranks(facts["id"])
    order = np.lexsort([*tie_breakers, facts["fidelity"], facts["local"], facts["playable"]])
    return np.argsort(order)


def _groups(names: NDArray[np.uint64]) -> Rows:
    """For each row, the first row with the same name. One with none is a group by itself."""
    _, first, which = np.unique(names, return_index=True, return_inverse=True)
    return np.where(names == 0, np.arange(len(names)), first[which])


def _next_movements(facts: NDArray[Any], best: Rows) -> Rows:
    rows = np.flatnonzero(facts["work"][best])
    some = facts[best[rows]]
    order = np.lexsort([best[rows], some["number"], some["disc"], some["work"]])
    rows, work = rows[order], some["work"][order]
    following, goes_on = np.full(len(best), -1), work[:-1] == work[1:]
    following[rows[:-1][goes_on]] = rows[1:][goes_on]
    return following


def _festive(facts: NDArray[Any], rows: Rows) -> Mask:
    """By the title or the genre of any copy, or by the album of all.

    A song that is also on a Christmas compilation is not one for that.
    """
    some, elsewhere = (np.bincount(rows, x) for x in (facts["festive"], ~facts["on_festive_album"]))
    return np.asarray((some > 0) | (elsewhere == 0))


def _matrix(data: bytearray, count: int) -> Column:
    width = -1 if count else len(Archetype)  # Guides pick columns of an empty catalog too.
    return np.frombuffer(data, np.float32).reshape(count, width)
