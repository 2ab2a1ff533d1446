"""Simulated listeners: a library, a level of liking for each track, and a way of pressing.

**Taste** is a sum of parts, in the shares that `liking.py` finds in real ratings.

- *Shared*: the clip's mean rated enjoyment, or a fixed random number where the set has none.
- *Patterned*: a random liking for each labelled genre (half), and a random slope along rated
  valence and along rated arousal (a quarter each). No feature of ours has any part in it.
- *Unexplained*: half for the artist and half for the track, at random.

The divisions within the last two are assumptions. The sum is cut into five levels in the
proportions of one real listener, so some simulated listeners love much and others hardly anything.

**Presses** follow the paper's hypothesis (section 3.2.2): a strong feeling breaks into
concentration, and a mild one seldom does. The chances are assumptions, scaled so that presses and
levels correlate about as in its table 7. Listeners differ in how readily they press.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.stats import norm, zscore

from studies.focus.liking import Shares, level_shares
from studies.focus.music import Clip, groups
from undersong.domain.listen import Outcome

# By level, from dislike very much, while concentration is low and while it is high. The chances
# of Keep are the mirror image.
SKIP_CHANCES = np.array([[0.80, 0.40, 0.04, 0.01, 0.0], [0.65, 0.10, 0.01, 0.0, 0.0]])
_READINESS = 0.6, 1.05

# Twenty-two ratings show a listener's proportions only roughly, so they are joined by this many
# of everybody's.
_POOLED_RATINGS = 5


@dataclass(frozen=True, slots=True)
class Listener:
    library: list[Clip]
    level: np.ndarray
    """For each track, from 0, dislike very much, to 4."""
    strong_chance: np.ndarray
    """For each track, the chance of level 0 or 4, given the shared and patterned parts alone."""
    reluctance: np.ndarray
    """For each track, the chance above which it gets a press: the same under every system."""

    @classmethod
    def draw(
        cls, library: list[Clip], rated: np.ndarray, shares: Shares, rng: np.random.Generator
    ) -> Self:
        """With the proportions of one of these (listeners, clips) real ratings."""
        count = len(library)
        explainable = np.sqrt(shares.shared) * _shared(library)
        explainable += np.sqrt(shares.patterned) * _patterned(library, rng)
        by_artist = rng.normal(size=count)[groups([clip.artist for clip in library])]
        rest = np.sqrt(shares.unexplained / 2) * (by_artist + rng.normal(size=count))

        pooled = _POOLED_RATINGS * level_shares(rated.ravel())
        proportions = rated.shape[1] * level_shares(rng.choice(rated)) + pooled
        edges = norm.ppf(proportions.cumsum()[:-1] / proportions.sum())
        below = norm.cdf(edges[:, None], explainable, np.sqrt(shares.unexplained))
        return cls(
            library,
            level=np.digitize(explainable + rest, edges),
            strong_chance=below[0] + 1 - below[-1],
            reluctance=rng.random(count) / rng.uniform(*_READINESS),
        )

    def reaction(self, row: int, *, concentrating: bool) -> Outcome:
        chances, level = SKIP_CHANCES[int(concentrating)], self.level[row]
        if self.reluctance[row] < chances[level]:
            return Outcome.SKIPPED
        pressed = self.reluctance[row] < chances[level] + chances[4 - level]
        return Outcome.KEPT if pressed else Outcome.FINISHED


def _shared(library: Sequence[Clip]) -> np.ndarray:
    def enjoyment(clip: Clip) -> float:
        name = f"{clip.artist} {clip.genres} {clip.mood}".encode()
        return clip.enjoyment or np.random.default_rng(zlib.crc32(name)).normal()

    return zscore([enjoyment(clip) for clip in library])


def _patterned(library: Sequence[Clip], rng: np.random.Generator) -> np.ndarray:
    genres = sorted({genre for clip in library for genre in clip.genres})
    liking = dict(zip(genres, rng.normal(size=len(genres)), strict=True))
    by_genre = zscore([np.mean([liking[genre] for genre in clip.genres]) for clip in library])
    by_mood = zscore([clip.mood for clip in library]) @ rng.normal(size=2)
    return zscore(np.sqrt(1 / 2) * by_genre + np.sqrt(1 / 4) * by_mood)
