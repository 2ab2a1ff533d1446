"""The focus paper's principal components, which use no label."""

from dataclasses import replace

import numpy as np

from studies.traits.clips import Clips
from studies.traits.fitting import scaling
from undersong.audio.models.features import focus_features
from undersong.audio.models.projection import Projection

AXES = 3


def fit(*sets: Clips) -> Projection:
    """The leading axes, each with its largest loading positive."""
    features = np.array([focus_features(track) for clips in sets for track in clips.tracks])
    scale = scaling(features)
    axes = np.linalg.svd(scale.standardise(features), full_matrices=False).Vh[:AXES].T
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(AXES)])
    return replace(scale, axes=axes * signs)
