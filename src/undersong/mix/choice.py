"""From the guides' scores to one next track."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from undersong.domain.catalog import Catalog, Column, Mask, Rows
from undersong.domain.guide import Guide, Moment, Request
from undersong.domain.history import History
from undersong.domain.listen import Listen
from undersong.taste.general import Taste

# A track is suitable within this of the best score, which takes in the paper's three mild levels.
_SUITABLE_MARGIN = 2.4
# However few stand out, the better half of the library is in rotation, up to this many.
_SMALLEST_ROTATION = 50
# This share of the suitable tracks plays before any of them comes back.
_SHARE_BEFORE_REPEAT = 0.8
# Or this many, a few weeks of work, so that a large library has familiar tracks as well as new.
_LONGEST_REST = 1000

# The draw varies between near-equals, and all but never passes over a clearly better track.
_SHORTLIST = 8
_TEMPERATURE = 0.05
_TIE_BREAK = 1e-4


@dataclass(frozen=True, slots=True)
class Choice:
    track: str
    why: tuple[str, ...]
    requests: tuple[Request, ...]


class Mix:
    """One listener's guides and general taste, fitted to one catalog."""

    def __init__(
        self,
        guides: Sequence[Guide],
        catalog: Catalog,
        history: History,
        now: datetime,
        *,
        impartial: bool = False,
    ) -> None:
        """An `impartial` mix gives what the listener skips as good a chance as the rest."""
        self._impartial = impartial
        self.catalog = catalog
        self._guides = guides
        self._taste = Taste(catalog, now)
        self._taste.add(history)
        for guide in guides:
            guide.fit(history, catalog)

    def observe(self, listen: Listen) -> None:
        self._taste.add(History.of([listen]))
        for guide in self._guides:
            guide.observe(listen, self.catalog)

    def choose(
        self, moment: Moment, rng: np.random.Generator, *, barred: Collection[str] = ()
    ) -> Choice | None:
        """The next track, or None only when every playable track is barred."""
        allowed = self.catalog.playable.copy()
        allowed[self.catalog.known_rows(barred)] = False
        rows = np.flatnonzero(allowed)
        if not len(rows):
            return None
        score = self._joined(moment) + (0 if self._impartial else self._taste.affinity)
        rows = self._rested(_suitable(rows, score), moment)
        row = _draw(rows, score + self._taste.recency(moment.at), rng)
        track, catalog = self.catalog.ids[row], self.catalog
        return Choice(
            track,
            tuple(guide.explain(track, catalog, moment) for guide in self._guides),
            self.requests(track, moment),
        )

    def requests(self, track: str, moment: Moment) -> tuple[Request, ...]:
        """What the guides ask for while this track plays."""
        if track not in self.catalog.row_of:
            return ()
        return tuple(r for g in self._guides for r in g.requests(track, self.catalog, moment))

    def sequence(self, moment: Moment, rng: np.random.Generator) -> Iterator[Choice]:
        """Track after track with no feedback between them, until each has come once."""
        while choice := self.choose(moment, rng, barred=moment.recent):
            yield choice
            moment = replace(moment, recent=(*moment.recent, choice.track))

    def _joined(self, moment: Moment) -> Column:
        """The sum of the scores. Among several guides, the strongest objection counts twice."""
        scores = np.array([guide.score(self.catalog, moment) for guide in self._guides])
        joined: Column = scores.sum(axis=0)
        return joined + np.minimum(scores.min(axis=0), 0) if len(scores) > 1 else joined

    def _rested(self, rows: Rows, moment: Moment) -> Rows:
        """The rows without those heard most lately. One always remains."""
        last = self._taste.last_listen.copy()
        recent = self.catalog.known_rows(moment.recent)
        np.maximum.at(last, recent, self._taste.listens + np.arange(len(recent)))
        last = last[rows]
        resting = min(math.ceil(_SHARE_BEFORE_REPEAT * len(rows)), len(rows) - 1, _LONGEST_REST)
        rested: Mask = last <= -np.partition(-last, resting)[resting]
        return rows[rested]


def _suitable(rows: Rows, score: Column) -> Rows:
    score = score[rows]
    suitable = score >= score.max() - _SUITABLE_MARGIN
    # Two at the least, or one track would follow itself.
    fewest = min(max(len(rows) // 2, 2), _SMALLEST_ROTATION, len(rows))
    return rows[suitable] if suitable.sum() >= fewest else rows[_best(score, fewest)]


def _draw(rows: Rows, score: Column, rng: np.random.Generator) -> int:
    score = score[rows] + _TIE_BREAK * rng.random(len(rows), np.float32)
    best = _best(score, min(_SHORTLIST, len(rows)))
    # The largest of scores plus Gumbel noise is a draw from their softmax.
    return int(rows[best[np.argmax(score[best] + rng.gumbel(0, _TEMPERATURE, len(best)))]])


def _best(score: Column, count: int) -> Rows:
    return np.sort(np.argpartition(score, -count)[-count:])
