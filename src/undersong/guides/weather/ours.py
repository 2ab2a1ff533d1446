"""Our model: the chance that a song plays on a day, from habit and from the day's weather.

One logistic regression learns from the history's own days how the windows of the past combine. It
has two experts. Most songs go by habit alone, through every window and every pair of them. A song
that clearly follows the weather goes by its rate in each window, moved from that window's weather
to today's: that it missed a dry yesterday says nothing against it. With no effect, no song does.
Both are also told whether today is as warm as the song's own days were.
"""

import numpy as np

from undersong.domain.arrays import Floats
from undersong.domain.catalog import Column, Rows
from undersong.domain.weather import Weather
from undersong.guides.weather import effects
from undersong.guides.weather.habit import (
    DAY,
    FOUR_DAYS,
    MONTH,
    QUARTER,
    WEEK,
    WINDOWS,
    YEARS,
    Habit,
)
from undersong.guides.weather.plays import Dates, Plays
from undersong.guides.weather.warmth import Warmth
from undersong.learn import logistic

LESSONS = 40_000
"""How many pairs of a song and a day to learn from. A tenth as many loses under 1% of the hits."""

# Further down, no song has a chance worth telling from none.
_CANDIDATES = 2000
# Long enough to meet a song again in its season, two years on.
_LONGEST_WAIT = 800
_WEATHERED = [MONTH, QUARTER, WEEK, YEARS]
# The experts have an equal say in a song that is about twice as likely on a third of the days.
_EVEN_SWING = 0.35
# Spells of weather alone seldom make more than this share of a song's days follow one another. A
# song beyond it is running up a chart, and what it teaches must not be held against the others.
_STREAKY = 0.7
_PENALTY = 3.0


class Default:
    def __init__(
        self,
        habit: Habit,
        weather: Weather,
        happened: Floats,
        *,
        sound: Column | None = None,
        lessons: int = LESSONS,
    ) -> None:
        """With the (days, events) of the weather on the habit's dates, and (songs, traits)."""
        self._weather = weather
        self.effects = effects.fit(habit.plays, happened, sound)
        self.remember(habit, happened)
        song, day = _lessons(habit.plays, lessons)
        self._learnt = None
        if len(song):
            features, odds = self._told(song, habit.plays.dates[day], happened[day])
            self._learnt = logistic.fit(
                features, habit.played(song, day)[:, None], penalty=_PENALTY, offset=odds
            )

    def remember(self, habit: Habit, happened: Floats) -> None:
        """Go by this past from now on, with what was learnt before it grew."""
        self._habit, self._warmth = habit, Warmth(habit, self._weather)
        unusual = self.effects.unusual(happened)
        self._unusual_so_far = np.pad(np.cumsum(unusual, axis=0), ((1, 0), (0, 0)))

    def chances(self, date: int, today: Floats) -> Column:
        """For every song, on a date with these (events,)."""
        chances = np.zeros(len(self._habit.plays.artist), np.float32)
        if len(song := self._habit.current(date, _CANDIDATES)):
            features, odds = self._told(song, np.array([date]), today)
            if self._learnt:
                odds += self._learnt.odds(features)
            chances[song] = logistic.sigmoid(odds[:, 0])
        return chances

    def _told(self, song: Rows, date: Dates, today: Floats) -> tuple[Column, Column]:
        """(n, features), and the (n, 1) log odds that they correct, which are all a week has."""
        rates, nature, rest = self._habit.past(song, date)
        lifts = self._lifts(song, self._habit.plays.dates.searchsorted(date), today)
        warm = self._warmth.log_lift(song, date)
        single = np.vstack([np.sqrt(rates) - 0.5, nature - 0.5, rest - 0.5, warm / 2])
        pairs = [row * single[place:] for place, row in enumerate(single)]
        # A song of every day starts at nine chances in ten, and one of none at one in a hundred.
        by_habit = 7 * np.sqrt(rates).mean(axis=0) - 4.7 + lifts[0]

        moved = rates[_WEATHERED] * np.exp(lifts)
        by_weather = _log_odds(moved[:2].mean(axis=0))
        streak = 2 * np.maximum(nature[0] - _STREAKY, 0) / (1 - _STREAKY)
        weathered = [
            np.ones_like(moved[0]),
            *_log_odds(moved) / 3,
            *single[[DAY, FOUR_DAYS]],
            streak,
            *streak * single[[DAY, FOUR_DAYS]],
            nature[1] - 0.5,
            warm,
        ]

        say = 1 - 1 / (1 + (self.effects.swing(song) / _EVEN_SWING) ** 4)
        features = np.vstack([single, *pairs, weathered])
        features[: -len(weathered)] *= 1 - say
        features[-len(weathered) :] *= say
        return features.T, ((1 - say) * by_habit + say * by_weather)[:, None]

    def _lifts(self, song: Rows, day: Rows, today: Floats) -> Column:
        """(`_WEATHERED`, n): the log of how much likelier today is than each window's days."""
        effects, so_far = self.effects, self._unusual_so_far
        spans = np.minimum(WINDOWS[_WEATHERED], day)
        then = (so_far[day] - so_far[day - spans]) / spans[..., None].astype(np.float32)
        return effects.log_lift(effects.unusual(today), song) - effects.log_lift(then, song)


def _log_odds(rate: Column) -> Column:
    chance = np.clip(rate, 0.005, 0.95)
    return np.asarray(np.log(chance / (1 - chance)))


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
