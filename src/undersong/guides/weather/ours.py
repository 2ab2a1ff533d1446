"""Our model: the chance that a song plays on a day, from habit and from the day's weather.

A logistic regression learns from the history's own days how the windows of the past combine,
alone and in pairs. The weather's effects enter it already shrunk, so with none it is habit alone.
"""

import numpy as np

from undersong.domain.catalog import Column, Rows
from undersong.guides.weather import effects
from undersong.guides.weather.habit import Habit, rule_of_thumb
from undersong.guides.weather.indices import Floats
from undersong.guides.weather.plays import Dates, Plays
from undersong.learn import logistic

LESSONS = 40_000
"""How many pairs of a song and a day to learn from. A tenth as many loses under 1% of the hits."""

# Further down, no song has a chance worth telling from none.
_CANDIDATES = 2000
# Long enough to meet a song again in its season, two years on.
_LONGEST_WAIT = 800
# A song's recent rate is that of its recent weather, over this many days.
_RECENT = 28
_PENALTY = 3.0


class Default:
    def __init__(
        self, habit: Habit, happened: Floats, *, sound: Column | None = None, lessons: int = LESSONS
    ) -> None:
        """From the (days, events) weather of the habit's dates, and (songs, traits) of sound."""
        self.effects = effects.fit(habit.plays, happened, sound)
        song, day = _lessons(habit.plays, lessons)
        self._learnt = None
        if len(song):
            features, odds = self._told(
                habit, happened, song, habit.plays.dates[day], happened[day]
            )
            self._learnt = logistic.fit(
                features, habit.played(song, day)[:, None], penalty=_PENALTY, offset=odds
            )

    def chances(self, habit: Habit, happened: Floats, date: int, today: Floats) -> Column:
        """For every song, on a date with these (events,). The habit may have grown since."""
        chances = np.zeros(len(habit.plays.artist), np.float32)
        if len(song := habit.current(date, _CANDIDATES)):
            features, odds = self._told(habit, happened, song, np.full(len(song), date), today)
            if self._learnt:
                odds += self._learnt.odds(features)
            chances[song] = logistic.sigmoid(odds[:, 0])
        return chances

    def _told(
        self, habit: Habit, happened: Floats, song: Rows, date: Dates, today: Floats
    ) -> tuple[Column, Column]:
        """(n, features) with every product of two, and (n, 1) log odds for them to correct."""
        day = np.searchsorted(habit.plays.dates, date)
        so_far = np.pad(np.cumsum(self.effects.unusual(happened), axis=0), ((1, 0), (0, 0)))
        span = np.minimum(day, _RECENT)
        lately = (so_far[day] - so_far[day - span]) / span[:, None]
        lift = self.effects.log_lift(self.effects.unusual(today), song)
        lift -= self.effects.log_lift(lately, song)
        past = habit.features(song, date)
        # A song that follows the weather follows yesterday the less, which the pairs can learn.
        single = np.vstack([past.T - 0.5, lift, self.effects.swing(song)], dtype=np.float32)
        pairs = [row * single[place:] for place, row in enumerate(single)]
        odds = (rule_of_thumb(past) + lift).astype(np.float32)
        return np.vstack([single, *pairs]).T, odds[:, None]


def _lessons(plays: Plays, count: int) -> tuple[Rows, Rows]:
    """Songs and days, each some while after a play and mostly soon after.

    That dwells on the songs which compete for a day, and chooses by the past alone, so that the
    outcomes need no weights.
    """
    rng = np.random.default_rng(0)
    count = min(count, 2 * len(plays.song))
    entry = np.sort(rng.integers(len(plays.song), size=count))
    longest = min(_LONGEST_WAIT, len(plays.dates))
    day = plays.day[entry] + (longest ** np.square(rng.random(count))).astype(np.intp)
    within = day < len(plays.dates)
    return plays.song[entry][within], day[within]
