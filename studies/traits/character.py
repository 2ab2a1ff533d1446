"""Energy, danceability, acousticness and instrumentalness, for which no clip has a label.

Each is a linear model of the features that should bear on it, fitted to a stand-in. The lists of
genres are model-labelled. The first three are given the spread that they have on Spotify.
"""

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge

from studies.traits import mood
from studies.traits.clips import Clips, stacked
from studies.traits.fitting import GROUPS, rating, scaling, steadying, tagged
from undersong.audio.models.projection import Rating
from undersong.audio.texture import GLIDES

_DENSITY = "balance", "octaves", "flatness", "contrast", "tonality", "levels", "crest", "timbre"
_RHYTHM = "pulse", "beat", "rates", "histogram", "pattern", "attack", "suddenness", "peakiness"
_VOICE = *GLIDES, "ripple"

# Heavy, since a stand-in's details are not the trait's.
_PENALTY = 500
_INVERSE_PENALTY = 0.01
_PERCENTILES = (0, 1, 5, *range(10, 100, 10), 95, 99, 100)
_LOGITS = np.linspace(-8, 8, 33)


def energy(musifeast: Clips, quadrants: Clips, spotify: np.ndarray) -> Rating:
    """The part of arousal that lies in how bright, noisy and dense the sound is."""
    arousal = mood.labels(musifeast, quadrants)[:, 1]
    return _spread((musifeast, quadrants), arousal, _DENSITY, spotify)


def danceability(musifeast: Clips, quadrants: Clips, spotify: np.ndarray) -> Rating:
    """How the rhythm of genres for dancing differs from that of others."""
    genres = np.concatenate([musifeast["genre"], quadrants["genres"]])
    sides = _sides(
        tagged(genres, "Dance", "Funk", "Hip-hop", "Rap", "Reggae"),
        tagged(genres, "Ambient", "Classical", "Film", "Metal", "New Age", "Avant-Garde"),
    )
    return _spread((musifeast, quadrants), sides, _RHYTHM, spotify)


def acousticness(musifeast: Clips, quadrants: Clips, spotify: np.ndarray) -> Rating:
    """How genres that are mostly unamplified differ from electric and electronic ones."""
    genres = np.concatenate([musifeast["genre"], quadrants["genres"]])
    angry_rock = tagged(quadrants["genres"], "Pop/Rock") & (quadrants["quadrant"] == "Q2")
    sides = _sides(
        tagged(genres, "Classical", "Folk", "Jazz", "Vocal") & ~tagged(genres, "Pop/Rock", "R&B"),
        tagged(genres, "Dance", "Electronic", "Metal", "Rock", "Hip-hop", "Rap", "80s")
        & ~tagged(genres, "New Age")
        | np.pad(angry_rock, (len(musifeast), 0)),
    )
    return _spread((musifeast, quadrants), sides, tuple(GROUPS), spotify)


def ratings(musifeast: Clips, quadrants: Clips, spotify: dict) -> dict[str, Rating]:
    """The three above, by their names."""
    return {
        fit.__name__: fit(musifeast, quadrants, spotify[fit.__name__].astype(float))
        for fit in (energy, danceability, acousticness)
    }


def instrumentalness(musifeast: Clips, quadrants: Clips, voices: Clips) -> Rating:
    """The chance that there is no voice, from clips without one and genres that are mostly sung."""
    genres = quadrants["genres"]
    sung = tagged(genres, "Vocal", "Rap") | (
        tagged(genres, "Pop/Rock", "Country", "R&B", "Reggae", "Blues", "Folk", "Latin")
        & ~tagged(genres, "Jazz", "Electronic", "New Age", "Classical", "Easy Listening")
    )
    voiceless = np.vstack(
        [
            musifeast.features[musifeast["vocalisation"] == "no"],
            voices.features[np.isin(voices["kind"], ["solo", "field"])],
        ]
    )
    scale = scaling(stacked(musifeast, quadrants))
    heard = np.isin(GROUPS, _VOICE)[:, None] * steadying(scale, musifeast)
    scores = scale.standardise(np.vstack([voiceless, quadrants.features[sung]])) @ heard
    model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=500)
    model.fit(scores, np.arange(len(scores)) < len(voiceless))
    return rating(scale, heard @ model.coef_[0], _LOGITS - model.intercept_, expit(_LOGITS))


def _sides(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """1 or -1, and NaN for a clip on both sides or neither."""
    return np.where(high == low, np.nan, np.where(high, 1, -1))


def _spread(
    sets: tuple[Clips, ...], targets: np.ndarray, groups: tuple[str, ...], spotify: np.ndarray
) -> Rating:
    """A ridge regression, whose percentiles among the clips become Spotify's."""
    features, known = stacked(*sets), ~np.isnan(targets)
    scale = scaling(features)
    scores = scale.standardise(features)
    heard = np.isin(GROUPS, groups)[:, None] * steadying(scale, *sets)
    axis = heard @ Ridge(_PENALTY).fit(scores[known] @ heard, targets[known]).coef_
    return rating(scale, axis, *(np.percentile(x, _PERCENTILES) for x in (scores @ axis, spotify)))
