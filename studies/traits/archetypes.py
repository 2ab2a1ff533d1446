"""Calm, vibrant and intense: the activity paper's k-means, which uses no label.

`studies.activity.archetypes` shows why it runs on four traits and not on the paper's descriptors.
"""

import numpy as np

from studies.traits.fitting import scaling
from undersong.audio.models.projection import Archetypes
from undersong.domain.archetype import Archetype
from undersong.learn.clusters import k_means


def fit(stimulation: np.ndarray) -> Archetypes:
    """From (n_tracks, 4) of `projection.stimulation`, whose first column orders the clusters.

    Each cluster becomes a normal distribution as wide as all music, since music has no gaps
    between its kinds. The squares of the scores cancel from their ratios, which leaves a softmax.
    """
    scale, count = scaling(stimulation), len(Archetype)
    scores = scale.standardise(stimulation)
    labels = k_means(scores, [count])[count].labels
    centres = np.array([scores[labels == cluster].mean(axis=0) for cluster in range(count)])
    centres = centres[centres[:, 0].argsort()]
    return Archetypes(scale.mean, scale.deviation, centres.T, -np.vecdot(centres, centres) / 2)
