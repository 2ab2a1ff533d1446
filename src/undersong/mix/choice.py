"""From the guides' scores to one next track."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

import numpy as np

from undersong.domain.catalog import Catalog, Column, Mask, Rows
from undersong.domain.guide import Course, EndEarly, Guide, Leader, Leg, Moment, Request, Tell
from undersong.domain.history import History
from undersong.domain.listen import Listen
from undersong.domain.rules import Rulebook
from undersong.mix.compromise import concession, conflict
from undersong.mix.joining import Panel
from undersong.mix.rules import Rules
from undersong.mix.standings import Standings, best
from undersong.mix.works import by_works, through
from undersong.taste.general import Taste

# Half an hour of music. To hear the same again sooner is worse than a poor fit.
_FEWEST_IN_ROTATION = 10
# This share of the suitable tracks plays before any of them comes back.
_SHARE_BEFORE_REPEAT = 0.8
# Or this many, a few weeks of work, so that a large library has familiar tracks as well as new.
_LONGEST_REST = 1000

# The draw varies between near-equals, and all but never passes over a clearly better track.
_SHORTLIST = 8
_TEMPERATURE = 0.05
_TIE_BREAK = 1e-4

# A step of a way scores within this of the best step, or of this if other guides need room.
_STRIDE_MARGIN, _SHARED_STRIDE_MARGIN = 1.0, 4.0

# A conflict is looked for at the start, the end and each quarter of a course.
_PLACES = 5

NEXT_MOVEMENT = "The next movement of the work."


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
        rulebook: Rulebook | None = None,
        impartial: bool = False,
    ) -> None:
        """An `impartial` mix gives what the listener skips as good a chance as the rest."""
        self._impartial = impartial
        self.library = catalog
        self.rules = Rules(catalog, rulebook or Rulebook())
        # Guides judge a track among those that can be had.
        if not np.array_equal(allowed := self.rules.allowed(now), catalog.playable):
            catalog = catalog.narrowed(allowed)
        self.catalog = catalog
        self._guides, self.panel = guides, Panel(guides, catalog)
        self._leader = next((guide for guide in guides if isinstance(guide, Leader)), None)
        self._now, self._fresh, self._opening = now, True, 0
        self._rest_s = min((guide.aim.rest_s for guide in guides), default=math.inf)
        self._versions = np.flatnonzero(catalog.song != np.arange(len(catalog)))
        self._taste = Taste(catalog, now)
        self._taste.add(history)
        self._recency: tuple[datetime, Column] | None = None
        """Kept, because a whole list is chosen at one instant."""
        lengths_s = catalog.duration_s[catalog.playable]
        self.usual_s = float(np.median(lengths_s)) if len(lengths_s) else 1.0
        """How long a track lasts."""
        for guide in guides:
            guide.fit(history, catalog)
            # What a guide puts off until its first score is done here, where no press waits.
            if guide is not self._leader:
                guide.score(catalog, Moment(at=now))

    def rule(self, rulebook: Rulebook) -> None:
        """Follow these rules from now on."""
        if rulebook != self.rules.book:
            self.rules = Rules(self.library, rulebook)

    def observe(self, listen: Listen) -> None:
        self._taste.add(History.of([listen]))
        self._recency = None
        for guide in self._guides:
            guide.observe(listen, self.catalog)

    def choose(
        self, moment: Moment, rng: np.random.Generator, *, barred: Collection[str] = ()
    ) -> Choice | None:
        """The next track, or None only when every playable track is barred."""
        # A situation that changes in mid-course starts anew, with nothing playing.
        if self._fresh and not moment.unheard:
            self._opening = moment.course.done
        self._fresh = False
        allowed = self.rules.allowed(moment.at).copy()
        allowed[self.catalog.known_rows(barred)] = False
        if not allowed.any():
            return None
        if leg := self.leg(allowed, moment):
            standings = self.standings(allowed, moment)
            rows = self.strides(leg, moment)
        elif (movement := self.movement_due(allowed, moment)) is not None:
            return self.choice(movement, moment, None)
        else:
            standings = self.standings(self.rules.openers(allowed), moment)
            rows = standings.suitable(_FEWEST_IN_ROTATION)
        return self.choice(self.draw(rows, standings, moment, rng), moment, standings)

    def leg(self, allowed: Mask, moment: Moment) -> Leg | None:
        """What is allowed of the way that a guide leads. None if there is none, or no end to it."""
        leg = self._leader.leg(self.catalog, self._completed(moment)) if self._leader else None
        if leg is None or not allowed[leg.end]:
            return None
        due = leg.due if leg.due is not None and allowed[leg.due] else None
        leg, course = Leg(leg.rows[allowed[leg.rows]], due), moment.course
        if not self.rules.book.preferences.works:
            return leg
        movement = self.movement_due(allowed, moment) if course.done else None
        going_on = None if movement is None else through(movement, leg, self.catalog, course)
        return going_on or by_works(leg, self.catalog, allowed, self.rules.openers(allowed), course)

    def strides(self, leg: Leg, moment: Moment) -> Rows:
        """The leader's best next steps, among which the other guides, rest and spacing choose."""
        if leg.due is not None:
            return np.array([leg.due])
        if len(leg.rows) == 1 or self._leader is None:
            return leg.rows
        rows = leg.rows[:-1]
        score = self._leader.score(self.catalog, self._completed(moment))[rows]
        margin = _STRIDE_MARGIN if len(self._guides) == 1 else _SHARED_STRIDE_MARGIN
        return np.asarray(rows[score >= score.max() - margin])

    def movement_due(self, allowed: Mask, moment: Moment) -> int | None:
        """The row that goes on with the work of the last track, unless that was skipped."""
        last = moment.recent[-1:]
        if last and (moment.unheard or last[0] not in moment.skipped):
            for row in self.catalog.known_rows(last).tolist():
                return self.rules.movement_after(row, allowed)
        return None

    def standings(self, allowed: Mask, moment: Moment) -> Standings:
        """The guides' scores joined, with general taste."""
        voices = self.panel.voices(self._completed(moment))
        joined = self.panel.joined(voices)
        if not self._impartial:
            joined += self._taste.affinity
        return Standings(joined, allowed, voices)

    def draw(
        self, rows: Rows, standings: Standings, moment: Moment, rng: np.random.Generator
    ) -> int:
        """One of the best of these rows that has not been heard lately, nor has its artist."""
        recent = self.catalog.known_rows(moment.recent)
        rows = self.rules.spaced(self._rested(rows, recent, moment.at), recent, standings.score)
        if self._recency is None or self._recency[0] != moment.at:
            self._recency = moment.at, self._taste.recency(moment.at)
        score = (standings.score + self._recency[1]).take(rows)
        score += _TIE_BREAK * rng.random(len(rows), np.float32)
        shortlist = best(score, _SHORTLIST)
        # The largest of scores plus Gumbel noise is a draw from their softmax.
        noise = rng.gumbel(0, _TEMPERATURE, len(shortlist))
        return int(rows[shortlist[np.argmax(score[shortlist] + noise)]])

    def choice(self, row: int, moment: Moment, standings: Standings | None) -> Choice:
        """With the standings from which it was drawn, or None for a movement that was due."""
        track, moment = self.catalog.ids[row], self._completed(moment)
        why: tuple[str, ...] = (NEXT_MOVEMENT,)
        if standings and not (
            moment.course.done and row == self.movement_due(self.catalog.playable, moment)
        ):
            why = tuple(
                concession(voice, standings.voices, row, standings.allowed)
                or voice.guide.explain(track, self.catalog, moment)
                for voice in standings.voices
            )
        requests = self.requests(track, moment)
        if self.rules.keeps_whole(row):
            requests = tuple(x for x in requests if not isinstance(x, EndEarly))
        return Choice(track, why, requests)

    def requests(self, track: str, moment: Moment) -> tuple[Request, ...]:
        """What the guides ask for while this track plays, and at the outset, any conflict."""
        if track not in self.catalog.row_of:
            return ()
        moment = self._completed(moment)
        asked = [r for g in self._guides for r in g.requests(track, self.catalog, moment)]
        if moment.course.done == self._opening and len(self._guides) > 1 and self._conflict:
            asked.append(self._conflict)
        return tuple(asked)

    @cached_property
    def _conflict(self) -> Tell | None:
        """By what each would play at each place of a short list, which spans a whole journey."""
        moments = (
            Moment(
                at=self._now,
                recent=("",) * done,  # Tracks that no guide knows, and so none follows.
                unheard=("",) * done,
                course=Course(done=done, done_s=done * self.usual_s, left=_PLACES - done),
            )
            for done in range(_PLACES)
        )
        return conflict([self.panel.voices(self._completed(x)) for x in moments], self.panel.sample)

    def _completed(self, moment: Moment) -> Moment:
        """With the rest of its course in both tracks and seconds, if it is known in either."""
        course = moment.course
        if course.left is None and course.left_s is not None:
            # At the pace so far, the share of tracks that is done is also the share of the time.
            # But a way's steps must not be stretched by one long track at its start.
            paced = course.done and course.done_s and not self._leader
            pace_s = course.done_s / course.done if paced else self.usual_s
            # Nor must one such track make the next seem to be the last.
            last_s = (pace_s + self.usual_s) / 2
            course = replace(course, left=max(round(1 + (course.left_s - last_s) / pace_s), 1))
        elif course.left_s is None and course.left is not None:
            course = replace(course, left_s=course.left * self.usual_s)
        return replace(moment, course=course)

    def _rested(self, rows: Rows, recent: Rows, at: datetime) -> Rows:
        """The rows without those heard most lately. One always remains."""
        last = self._taste.last_listen.copy()
        if self._rest_s < math.inf:
            last[self._taste.heard_at < at.timestamp() - self._rest_s] = -1
        np.maximum.at(last, recent, self._taste.listens + np.arange(len(recent)))
        # Hearing one version of a song rests them all.
        song = self.catalog.song
        np.maximum.at(last, song[self._versions], last[self._versions])
        last = last.take(song.take(rows) if len(self._versions) else rows)
        resting = min(math.ceil(_SHARE_BEFORE_REPEAT * len(rows)), len(rows) - 1, _LONGEST_REST)
        # Partitioning is slow among equals, and most of a large library has never been heard.
        heard = last.compress(last >= 0)
        newest_rested = (
            np.partition(heard, -resting - 1)[-resting - 1] if resting < len(heard) else -1
        )
        return rows.compress(last <= newest_rested)
