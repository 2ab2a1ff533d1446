"""Calm, vibrant and intense: the activity paper's k-means, which uses no label.

`studies.activity.archetypes` shows why it runs on four traits and not on the paper's descriptors.
"""

import numpy as np

from studies.traits.fitting import scaling
from undersong.audio.models.projection import Archetypes, Mood, Rating, stimulation
from undersong.domain.archetype import Archetype
from undersong.learn.clusters import k_means


def rated(mood: Mood, ratings: dict[str, Rating], features: np.ndarray) -> np.ndarray:
    """(n_tracks, 4): what these models make of the features."""
    others = {name: rating(features) for name, rating in ratings.items()}
    return stimulation(arousal=mood(features)[:, 1], **others)


def fit(traits: np.ndarray) -> Archetypes:
    """From `rated` tracks. The clusters are ordered by their first trait, arousal.

    Each cluster becomes a normal distribution as wide as all music, since music has no gaps
    between its kinds. The squares of the scores cancel from their ratios, which leaves a softmax.
    """
    scale, count = scaling(traits), len(Archetype)
    scores = scale.standardise(traits)
    labels = k_means(scores, [count])[count].labels
    centres = np.array([scores[labels == cluster].mean(axis=0) for cluster in range(count)])
    centres = centres[centres[:, 0].argsort()]
    return Archetypes(scale.mean, scale.deviation, centres.T, -np.vecdot(centres, centres) / 2)
