"""What keeps a journey's music on its path: near the waypoint, in small steps, with enough left."""

import numpy as np

from undersong.domain.catalog import Column
from undersong.domain.mood import name_of
from undersong.guides.mood.music import Music
from undersong.guides.mood.plane import point
from undersong.guides.mood.way import Way

# A track that is a cell's width from the waypoint is about a quarter as likely to suit.
_FIRMNESS = 8.0
# What a step in sound costs if it is as long as between two random tracks, and the most it can.
_STEP, _LONGEST_STEP = 2.0, 2.0
# Embeddings are long, so in a large library only those of the best tracks are read.
_MOST_COMPARED = 4000
# With fewer tracks than this for each one still needed, an early choice can spoil a later one.
_CROWDED, _MOST_PLANNED = 12, 100


def nearness(music: Music, way: Way) -> Column:
    """Zero at the waypoint, and negative elsewhere."""
    cost = music.away(way.waypoints()[0])
    if 1 < way.ahead <= _MOST_PLANNED and len(music.playable) < _CROWDED * way.length:
        cost += _later_cost(music, way)
    return -_FIRMNESS * cost


def shuns_anger(music: Music, way: Way) -> bool:
    """Angry music is only for meeting anger or reaching it.

    Where a list cannot do without it, the path puts it early, whereas a ban would put it last.
    """
    leaving = name_of(way.trip.start) == "anger" and way.progress < 1 / 2
    needed = (
        len(music.playable) - np.count_nonzero(music.angry & music.catalog.playable) < way.length
    )
    return not (leaving or needed or name_of(way.trip.target) == "anger")


def smoothed(score: Column, music: Music, previous: str | None) -> Column:
    """The scores, less the cost of the step in sound from the previous track."""
    if (row := music.catalog.row_of.get(previous or "")) is None:
        return score
    if len(music.playable) > _MOST_COMPARED:
        place = _MOST_COMPARED * len(music.sample) // len(music.playable) + 1
        rows = np.flatnonzero(score >= np.partition(score[music.sample], -place)[-place])
    else:
        rows = np.arange(len(score))
    offset = music.catalog.embedding.take(rows, axis=0)
    offset -= music.catalog.embedding[row]
    step = np.nan_to_num(np.einsum("ij,ij->i", offset, offset) / music.usual_step, nan=1)
    smooth = score - _STEP * _LONGEST_STEP
    smooth[rows] = score[rows] - _STEP * np.minimum(step, _LONGEST_STEP)
    return smooth


def _later_cost(music: Music, way: Way) -> Column:
    """For each track, the least cost of the remaining waypoints if it is played now.

    They are met by unplayed tracks that each lie further along than the last, which dynamic
    programming settles from the end backwards.
    """
    played = music.catalog.known_rows([*way.trip.heard, *way.unheard])
    rows = np.setdiff1d(music.playable, played)
    if shuns_anger(music, way):
        rows = rows[~music.angry[rows]]
    direction = point(way.trip.target) - point(way.trip.start)
    rows = rows[np.argsort(direction @ music.places[:, rows], kind="stable")]
    later = np.zeros(len(music.catalog), np.float32)
    if (count := min(way.ahead, len(rows))) < 2:
        return later
    # A waypoint for which no track is left costs as much as one met from across the plane.
    unmet, costs = 4.0, np.zeros(len(rows))
    waypoints = way.waypoints(np.linspace(way.done, way.length - 1, count))
    for behind, waypoint in enumerate(waypoints[:0:-1], 1):
        best_from = np.minimum.accumulate((music.away(waypoint, rows) + costs)[::-1])[::-1]
        costs = np.append(best_from[1:], behind * unmet)
    later[:] = costs.max()
    later[rows] = costs
    return np.asarray(later - costs.min())
