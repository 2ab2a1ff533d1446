"""Our model fitted to one listener and library, and the three voices in which it speaks."""

from typing import NamedTuple

import numpy as np

from undersong.domain.arrays import Floats
from undersong.domain.catalog import Catalog, Column
from undersong.domain.weather import Weather
from undersong.guides.weather import days, prior, sound
from undersong.guides.weather.events import EVENTS, events
from undersong.guides.weather.habit import Habit
from undersong.guides.weather.hearings import Hearings
from undersong.guides.weather.ours import LESSONS, Default
from undersong.guides.weather.plays import Plays

# A list must be ready in a second, and habit is the lesser voice.
_LESSONS = LESSONS // 16
# At its full weight, habit would make every list the last week's, whatever the weather.
_HABIT = 0.12
# The prior is as sure of each trait's weight as this standard deviation.
_PRIOR_ERROR = 0.15
# Whoever asks for rain wants it to be heard, even if rain has never changed what they play.
_ASKED_FOR = 0.6


class Voices(NamedTuple):
    """Log ratios for each track, which add up to its score."""

    weather: Column
    """What the history says that such weather does."""
    prior: Column
    habit: Column
    """Recency and season."""


class Listener:
    def __init__(self, heard: Hearings, catalog: Catalog, weather: Weather) -> None:
        rows = catalog.rows(heard.track)
        self.plays = Plays.of(heard.date[rows >= 0], rows[rows >= 0], catalog.artist)
        self._traits = prior.standard_traits(catalog)
        happened = events(days.on(weather, self.plays.dates), weather)
        sounds = sound.describe(catalog, self._traits) if np.isfinite(happened).any() else None
        self._model = Default(Habit(self.plays), weather, happened, sound=sounds, lessons=_LESSONS)

    def in_kind(self, kind: str, date: int) -> Voices:
        today = self._model.effects.typical(EVENTS.index(kind))
        return self.on_day(date, today, {kind: 1.0}, least_prior=_ASKED_FOR)

    def on_day(
        self, date: int, today: Floats, kinds: dict[str, float], *, least_prior: float = 0.0
    ) -> Voices:
        """With these (events,), and with so much of each kind's prior."""
        effects = self._model.effects
        unusual = effects.unusual(today)
        weights = np.zeros(len(prior.TRAITS), np.float32)
        for kind, share in kinds.items():
            trust = 1.0
            if effects.sound:
                # The prior fades as days add up. It gives way altogether to a sound that they show.
                shown = np.linalg.norm(unusual @ effects.sound.weights) / _PRIOR_ERROR
                fading = 1 / (1 + effects.sound.precision[EVENTS.index(kind)] * _PRIOR_ERROR**2)
                trust = max(fading, least_prior * max(1 - float(shown), 0))
            weights += share * trust * np.array(prior.PRIORS[kind].weights, np.float32)
        chances = self._model.chances(date, today)
        habit = _HABIT * np.log1p(chances * (len(chances) / (chances.sum() + 1e-9)))
        return Voices(effects.log_lift(unusual), self._traits @ weights, habit)
