"""Clustering the songs, and putting each activity where most of its songs are (section 5)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.stats import kruskal
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from undersong.audio.models.projection import shipped, stimulation
from undersong.domain.archetype import Archetype
from undersong.domain.catalog import Mask, Rows
from undersong.domain.errors import UndersongError
from undersong.guides.activity.pipeline import features
from undersong.guides.activity.pipeline.findings import Contrast, Placing, Spread, Study
from undersong.guides.activity.pipeline.songs import Songs
from undersong.learn.clusters import best_parted, elbow, k_means

Points = NDArray[np.float64]
Groups = dict[Archetype, Mask]
"""Which songs bear each group's label. One that is in two playlists may bear two."""

_COUNTS = range(1, 11)  # Of clusters: well beyond the paper's elbow at 3 or 4
_CONTRASTED = "tempo", "loudness", "danceability"
_DIGITS = 2  # Finer than a chart can show


@dataclass(frozen=True, slots=True, eq=False)
class Grouping:
    groups: Groups
    """Without a cluster that no activity took."""
    study: Study
    """With Table 2 and figures 2 to 6."""


def on_descriptors(songs: Songs) -> Points:
    """The paper's 1,508 dimensions, which it holds to be equally important."""
    return _standardised(features.dimensions(songs.features))


def on_traits(songs: Songs) -> Points:
    """The four traits of the shipped archetypes, on the scales that they have there."""
    named = "arousal", "energy", "danceability", "acousticness"
    traits = {name: [getattr(song, name) for song in songs.traits] for name in named}
    return shipped().archetypes.standardise(stimulation(**traits))


def group(songs: Songs, points: Points) -> Grouping:
    """Into three clusters, as the paper chose, or into two where there are two activities."""
    count, found = min(len(Archetype), len(songs.activities)), k_means(points, _COUNTS)
    if count not in found:
        raise UndersongError("The playlists' tracks all sound the same; add more varied ones.")
    names = name_clusters(found[count].labels, np.array([song.arousal for song in songs.traits]))
    clusters = {name: found[count].labels == cluster for name, cluster in names.items()}
    placings = [_place(activity, held, clusters) for activity, held in songs.activities.items()]
    groups: Groups = {
        name: np.logical_or.reduce(taken)
        for name in names
        if (taken := [songs.activities[x.activity] for x in placings if x.group is name])
    }
    components = PCA(2, random_state=0).fit(points)
    places = components.transform(points).round(_DIGITS)
    study = Study(
        songs=len(points),
        groups=sorted(placings, key=lambda placing: list(Archetype).index(placing.group)),
        errors={k: x.squared_error / found[1].squared_error for k, x in found.items()},
        elbow=elbow(found),
        silhouettes={k: x.silhouette for k, x in found.items() if x.silhouette is not None},
        best_parted=best_parted(found),
        components={name: list(map(tuple, places[held].tolist())) for name, held in groups.items()},
        explained=float(components.explained_variance_ratio_.sum()),
        contrasts={
            name: _contrast(features.columns(songs.features, name).ravel(), groups)
            for name in _CONTRASTED
        },
        keys={name: _keys(songs, held) for name, held in groups.items()},
    )
    return Grouping(groups, study)


def name_clusters(labels: Rows, arousal: NDArray[np.float64]) -> dict[Archetype, int]:
    """Each name's cluster, in order of arousal. Two take the names whose arousal is nearest."""
    means = np.bincount(labels, arousal) / np.bincount(labels)
    model = shipped().archetypes
    usual = dict(zip(Archetype, model.mean[0] + model.deviation[0] * model.axes[0], strict=True))

    def distance(names: Sequence[Archetype]) -> float:
        return float(np.linalg.norm(np.sort(means) - [usual[name] for name in names]))

    names = min(combinations(Archetype, len(means)), key=distance)
    return dict(zip(names, means.argsort().tolist(), strict=True))


def _standardised(values: features.Features) -> Points:
    """An unknown value is average."""
    known = values[:, ~np.isnan(values).all(axis=0)]
    return np.asarray(np.nan_to_num(scale(known.astype(float))))


def _place(activity: str, held: Mask, clusters: Mapping[Archetype, Mask]) -> Placing:
    shares = {name: float(cluster[held].mean()) for name, cluster in clusters.items()}
    return Placing(activity, int(held.sum()), shares, max(shares, key=shares.__getitem__))


def _contrast(values: NDArray[np.float32], groups: Groups) -> Contrast:
    known = {name: held & np.isfinite(values) for name, held in groups.items()}
    samples = {name: values[held].astype(float) for name, held in known.items() if held.any()}
    spreads = {
        name: Spread(float(x.mean()), float(x.std()), np.quantile(x, np.linspace(0, 1, 5)).tolist())
        for name, x in samples.items()
    }
    comparable = len(samples) > 1 and np.nanmin(values) < np.nanmax(values)
    return Contrast(spreads, float(kruskal(*samples.values()).pvalue) if comparable else None)


def _keys(songs: Songs, held: Mask) -> dict[str, int]:
    keys = (songs.traits[song].key for song in np.flatnonzero(held))
    return dict(Counter(filter(None, keys)).most_common())
