"""Features whose dot products approximate a Gaussian kernel.

Williams and Seeger, "Using the Nyström Method to Speed Up Kernel Machines", 2001.
"""

import numpy as np
from numpy.typing import NDArray

from undersong.learn.blocks import blocks

Matrix = NDArray[np.float32]

_LANDMARKS = 128
# An axis with less of the largest one's variance is float32's rounding.
_NEGLIGIBLE = 1e-5


def kernel_features(points: Matrix, *, width: float, count: int) -> Matrix:
    """Map (n, dimensions) to (n, at most `count`), whatever the points' scale.

    Two rows' dot product is about exp(-d² / `width`), where d² is their squared distance as a
    share of the mean one. The landmarks are evenly spaced rows, so the order should be arbitrary.
    Each feature is contiguous in memory, where a product with all rows is faster.
    """
    if not len(points):
        return np.zeros((0, 0), np.float32)
    chosen = np.linspace(0, len(points) - 1, min(len(points), _LANDMARKS)).astype(np.intp)
    mean_square = 2 * points[chosen].var(axis=0).sum() or 1.0
    centre, scale = points[chosen].mean(axis=0), np.float32(np.sqrt(width * mean_square))
    landmarks = (points[chosen] - centre) / scale
    variances, axes = np.linalg.eigh(_kernel(landmarks, landmarks).astype(float))
    kept = np.flatnonzero(variances > _NEGLIGIBLE * variances[-1])[-count:]
    whitening = (axes[:, kept] / np.sqrt(variances[kept])).astype(np.float32)
    features = np.empty((len(points), len(kept)), np.float32, order="F")
    for block in blocks(len(points)):
        features[block] = _kernel((points[block] - centre) / scale, landmarks) @ whitening
    return features


def _kernel(points: Matrix, landmarks: Matrix) -> Matrix:
    kernel = points @ (2 * landmarks.T)
    kernel -= np.einsum("ij,ij->i", points, points)[:, None]
    kernel -= np.einsum("ij,ij->i", landmarks, landmarks)
    return np.asarray(np.exp(kernel, out=kernel))
