"""The map: where each track lies, the names to find one's way by, and what is in a region."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from undersong.app.browsing import shown
from undersong.app.browsing.index import Index
from undersong.domain.catalog import Rows
from undersong.domain.region import Plane, Region
from undersong.guides.region import distances
from undersong.names import fold

_LANDMARKS = 60
_FEWEST_FOR_A_LANDMARK = 3
# With fewer genres than this, artists are landmarks too.
_ENOUGH_GENRES = 12
_GENRES = re.compile(r"[;,/|]")

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Placed:
    """A track, and its point on each plane on which it has one."""

    track: shown.ShownTrack
    sound: Point | None
    mood: Point | None


@dataclass(frozen=True, slots=True)
class Landmark:
    name: str
    sound: Point | None
    mood: Point | None


def place(index: Index, row: int) -> Placed:
    return Placed(shown.track(index, row), *_middles(index, np.array([row])))


def within(index: Index, region: Region, part: slice) -> shown.Page[Placed]:
    """The tracks in the region, nearest to its centre first."""
    distance = distances(index.tracks[region.plane], region)
    rows = np.flatnonzero((distance <= region.radius) & index.tracks["mapped"])
    return shown.page(index, place, rows[distance[rows].argsort(kind="stable")], part)


def landmarks(index: Index) -> list[Landmark]:
    """The largest genres, each where its middling track lies, and largest first."""
    found = _largest(index, "genre")
    if len(found) < _ENOUGH_GENRES:
        found += _largest(index, "billed")
    return found[:_LANDMARKS]


def _largest(index: Index, column: str) -> list[Landmark]:
    rows = np.flatnonzero(index.tracks["mapped"] & (index.tracks[column] > 0))
    rows = rows[index.tracks[column][rows].argsort(kind="stable")]
    texts, starts = np.unique(index.tracks[column][rows], return_index=True)
    names: dict[str, str] = {}
    groups = defaultdict(list)
    for text, group in zip(texts.tolist(), np.split(rows, starts)[1:], strict=True):
        name = index.text(text)
        name = _GENRES.split(name)[0].strip() if column == "genre" else name
        groups[names.setdefault(fold(name), name)].append(group)
    sizes = Counter({name: sum(map(len, parts)) for name, parts in groups.items() if name})
    return [
        Landmark(name, *_middles(index, np.concatenate(groups[name])))
        for name, size in sizes.most_common(_LANDMARKS)
        if size >= _FEWEST_FOR_A_LANDMARK
    ]


def _middles(index: Index, rows: Rows) -> list[Point | None]:
    """On each plane."""
    every = (index.tracks[plane][rows].clip(-1, 1).astype(float) for plane in Plane)
    known = (places[~np.isnan(places).any(axis=1)] for places in every)
    return [tuple(np.median(x, axis=0).round(5).tolist()) if len(x) else None for x in known]
