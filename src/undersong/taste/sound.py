"""The features over which liking varies smoothly with the sound."""

from undersong.domain.catalog import Catalog, Column, per_catalog
from undersong.learn.kernel import kernel_features

# The variance of this part of liking was chosen on the tuning seeds of `studies/focus/genres.py`.
# At this width, a third of it is common to all tracks.
_VARIANCE, _KERNEL_WIDTH = 1.2, 1.0
# Learning from a press reads this many numbers of every track.
_FEATURES = 48

RECIPE = _VARIANCE, _KERNEL_WIDTH, _FEATURES, "by feature"
"""They would be the slowest part of a fit, so a catalog's snapshot keeps them, under this."""


@per_catalog
def features(catalog: Catalog) -> Column:
    """(features, n)."""
    sound = kernel_features(catalog.embedding, width=_KERNEL_WIDTH, count=_FEATURES)
    sound *= _VARIANCE**0.5
    return sound.T
