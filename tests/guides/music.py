"""Libraries of constructed kinds of music, and the lists that guides make of them."""

import numpy as np

from tests.build import NOON, catalog, cloud
from undersong.domain.guide import Course, Moment
from undersong.domain.history import History
from undersong.mix.choice import Mix
from undersong.mix.listing import sequence

TRAITS = "arousal", "energy", "danceability", "acousticness", "instrumentalness", "valence", "bpm"
KINDS = {
    "drone": (-0.8, 0.05, 0.1, 0.9, 0.9, 0.0, 70),
    "lullaby": (-0.7, 0.1, 0.25, 0.95, 0.1, 0.3, 70),
    "piano": (-0.5, 0.15, 0.35, 0.95, 0.8, 0.2, 90),
    "ballad": (-0.25, 0.4, 0.6, 0.55, 0.15, 0.2, 100),
    "reel": (0.3, 0.55, 0.65, 0.85, 0.9, 0.6, 120),
    "pop": (0.25, 0.65, 0.7, 0.15, 0.1, 0.4, 110),
    "disco": (0.6, 0.85, 0.75, 0.03, 0.2, 0.5, 122),
    "punk": (0.62, 0.88, 0.55, 0.02, 0.2, 0.0, 172),
    "metal": (0.72, 0.95, 0.45, 0.003, 0.4, -0.7, 140),
}


def library(*kinds, each=12, **columns):
    """So many tracks of each kind, or of all, which differ a little. Gives their kinds too."""
    names = np.repeat(kinds or list(KINDS), each)
    traits = np.array([KINDS[name] for name in names])
    traits *= 1 + 0.04 * np.random.default_rng(0).normal(size=traits.shape)
    points = 3 * traits[:, [0, 2, 3]] + 0.1 * cloud(len(names))
    return catalog(points, **dict(zip(TRAITS, np.float32(traits.T), strict=True)) | columns), names


def moment(**course):
    return Moment(at=NOON, course=Course(**course))


def listed(tracks, *guides, count=10, minutes=None, listens=()):
    """The rows of a list, and its choices."""
    history = listens if isinstance(listens, History) else History.of(listens)
    mix = Mix(guides, tracks, history, NOON)
    start = moment(left_s=60 * minutes) if minutes else moment(left=count)
    choices = list(sequence(mix, start, np.random.default_rng(0)))
    return tracks.rows(choice.track for choice in choices), choices
