"""Fit the shipped principal components: the focus paper's three, and the embedding's.

    python -m studies.fit_projections DIR...

Every music file under the folders is used, and no label. The shipped file comes from the 900
clips of the 4Q set (Panda, Malheiro and Paiva 2018; carkos1/MULT on GitHub) and the 90 tracks
that `benchmarks/music.py` names. Raise `traits.VERSION` after fitting.
"""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from benchmarks.music import music_files
from undersong.audio.describe import describe
from undersong.audio.features import Vector, focus_features, sound_features
from undersong.audio.projection import PROJECTIONS_FILE, Projection

FOCUS_AXES = 3
# For each aspect, its axes and its share of the embedding's variance. The shares are a
# judgement that timbre matters most, and are not fitted.
ASPECTS = {"timbre": (18, 0.55), "rhythm": (8, 0.25), "harmony": (6, 0.2)}


def principal_components(features: Vector, n_axes: int) -> Projection:
    """The leading axes of (n_tracks, n_features), each with its largest loading positive."""
    scaling = Projection(np.nanmean(features, axis=0), np.nanstd(features, axis=0), np.empty(0))
    axes = np.linalg.svd(scaling.standardise(features), full_matrices=False).Vh[:n_axes].T
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(n_axes)])
    return replace(scaling, axes=axes * signs)


def embedding_axes(features: Vector, n_axes: int, share: float) -> Projection:
    """Principal components whose variances add up to `share`.

    They are whitened half way, so that many features that say one thing do not drown the rest.
    """
    components = principal_components(features, n_axes)
    deviations = components(features).std(axis=0)
    return replace(components, axes=components.axes * np.sqrt(share / deviations / deviations.sum()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the shipped principal components.")
    parser.add_argument("folders", type=Path, nargs="+", metavar="DIR")
    paths = [path for folder in parser.parse_args().folders for path in music_files(folder)]
    tracks = [describe(path).descriptors for path in paths]

    focus = np.array([focus_features(track) for track in tracks])
    fitted = {"focus": principal_components(focus, FOCUS_AXES)}
    for aspect, (n_axes, share) in ASPECTS.items():
        features = np.array([sound_features(track)[aspect] for track in tracks])
        fitted[aspect] = embedding_axes(features, n_axes, share)

    arrays = {name: asdict(projection) for name, projection in fitted.items()}
    text = json.dumps(arrays, default=lambda array: array.round(6).tolist())
    PROJECTIONS_FILE.write_text(text + "\n")
    kept = fitted["focus"](focus).var(axis=0) / fitted["focus"].standardise(focus).var(axis=0).sum()
    print(f"Fitted to {len(tracks)} tracks. The focus axes keep {kept.round(3)} of the variance.")


if __name__ == "__main__":
    main()
