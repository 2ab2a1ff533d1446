"""The way between two tracks over a library's own: a shortest path of so many steps.

The straight line between two sounds runs mostly through empty space, and the tracks nearest to it
lie on all sides of it. So tracks are put in order along the line, and dynamic programming finds
those that get to the end in short, even steps without ever going back.
"""

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows

# The table of costs holds so many tracks, and at least this many are on offer for each step.
_TABLED, _A_STEP = 300, 3
# With fewer tracks than this for each step, a list in minutes could run out of them.
_SLACK = 1.3
# Beside a step's squared length, where the whole way is 1: the weights of its being unlike the
# usual step, of uneven progress, and of getting further from the end or nearer to the start.
# They were chosen on the musifeast clips.
_UNEVEN, _UNSTEADY, _ASTRAY = 10.0, 2.0, 3.0
# By judgement, straying at all or staying with an artist costs as much as one more usual step.
_BLEMISH = 1.0


class Route:
    """From one row to another, for about so many steps. The first need not be playable."""

    def __init__(self, catalog: Catalog, start: int, end: int, steps: int) -> None:
        self._steps = steps
        self.rows = _corridor(catalog, start, end, steps)
        """In their order along the way, with both ends."""
        points = catalog.embedding[self.rows] - catalog.embedding[start]
        self._points = points / (np.linalg.norm(points[-1]) or 1)
        self._along = self._points @ self._points[-1]
        self._from_start, self._from_end = self._lengths(np.array([0, -1]), slice(None))
        self._artist = catalog.artist[self.rows]
        self._tabled = np.arange(len(self.rows))[-_TABLED:]
        # How long a step has to be is known only from a first plan, which takes the shortest.
        self._usual: float | None = None
        self._tabulate()
        self._usual = self._mean_step()
        self._tabulate()

    def regrets(self, place: int, steps: int) -> tuple[Rows, Column]:
        """The rows that can follow `rows[place]`, with so many steps to go, of which this is one.

        With each comes how much worse it makes the whole way than the best does, in usual steps.
        It is infinite if too few tracks lie beyond the row. The end is not among them.
        """
        ahead = np.arange(place + 1, len(self.rows) - 1)
        if not len(ahead):
            return ahead, np.zeros(0, np.float32)
        later = min(max(steps - 1, 1), len(ahead))
        if later > _TABLED // _A_STEP:
            # Far from the end it is enough to keep pace.
            due = len(ahead) - later * (len(self.rows) - 2) // self._steps
            ahead = ahead[: len(ahead) - later + 1][: max(due + 1, 1)][-_A_STEP:]
            cost = self._costs(np.array([place]), ahead)[0]
        else:
            ahead = ahead[ahead >= self._tabled[0]]
            cost = self._costs(np.array([place]), ahead)[0]
            cost += self._to_go(later)[ahead - self._tabled[0]]
        return self.rows[ahead], (cost - cost.min()) / (self._usual or 1) ** 2

    def _tabulate(self) -> None:
        self._table = self._costs(self._tabled, self._tabled)
        self._table[np.tril_indices(len(self._tabled))] = np.inf
        self._least = [np.where(self._tabled == self._tabled[-1], np.float32(0), np.inf)]

    def _to_go(self, steps: int) -> Column:
        """From each tabled track, the least cost of reaching the end in just so many steps."""
        while len(self._least) <= steps:
            self._least.append((self._table + self._least[-1]).min(axis=1))
        return self._least[steps]

    def _mean_step(self) -> float:
        places = [0]
        for left in range(min(self._steps, _TABLED // _A_STEP, len(self._tabled) - 1))[::-1]:
            places.append(int(np.argmin(self._table[places[-1]] + self._to_go(left))))
        moves = np.diff(self._points[self._tabled[places]], axis=0)
        return float(np.linalg.norm(moves, axis=1).mean())

    def _costs(self, sources: Rows, targets: Rows) -> Column:
        """(sources, targets): of the step between each two places."""

        def rise(measure: Column) -> Column:
            return measure[targets] - measure[sources, None]

        length = self._lengths(sources, targets)
        cost = np.square(length) + _UNSTEADY * self._steps * np.square(rise(self._along))
        astray = np.maximum(rise(self._from_end), 0) + np.maximum(-rise(self._from_start), 0)
        cost += _ASTRAY * astray
        if self._usual is not None:
            cost += _UNEVEN * np.square(length - self._usual)
            for blemished in astray > 0, self._artist[targets] == self._artist[sources, None]:
                cost += np.float32(_BLEMISH * self._usual**2) * blemished
        return np.asarray(cost)

    def _lengths(self, sources: Rows, targets: Rows | slice) -> Column:
        return distances(self._points[targets], self._points[sources])


def distances(points: Column, origins: Column) -> Column:
    """(origins, points), from (points, dimensions) and (origins, dimensions)."""
    squares = np.einsum("ij,ij->i", points, points) - 2 * origins @ points.T
    return np.asarray(np.sqrt(np.maximum(squares + np.square(origins).sum(axis=1)[:, None], 0)))


def _corridor(catalog: Catalog, start: int, end: int, steps: int) -> Rows:
    """The ends, and between them the playable rows that are the least detour."""
    from_start, from_end = distances(catalog.embedding, catalog.embedding[[start, end]])
    along, whole = np.square(from_start) - np.square(from_end), from_start[end] ** 2
    usable = catalog.playable.copy()
    usable[[start, end]] = False
    # What lies beyond an end, or is a version of one, serves only if the steps need it.
    for wanted in np.abs(along) <= whole, ~np.isin(catalog.song, catalog.song[[start, end]]):
        if np.count_nonzero(usable & wanted) >= _SLACK * steps:
            usable &= wanted
    rows = np.flatnonzero(usable)
    size, detour = max(_TABLED - 2, _A_STEP * steps), (from_start + from_end)[rows]
    if len(rows) > size:
        # Each stretch gives its best in turn, or a crowd at one end could take every place.
        stretch = np.digitize(along[rows], np.linspace(-whole, whole, size // _A_STEP))
        order = np.argsort(stretch + detour / (2 * detour.max() + 1e-9))
        turn = np.arange(len(rows)) - np.searchsorted(stretch[order], stretch[order])
        rows = rows[order[np.argpartition(turn, size)[:size]]]
    if len(firsts := np.unique(catalog.song[rows], return_index=True)[1]) >= _SLACK * steps:
        rows = rows[firsts]
    return np.concatenate([[start], rows[np.argsort(along[rows], kind="stable")], [end]])
