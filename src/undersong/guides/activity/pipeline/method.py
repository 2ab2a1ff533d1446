"""The whole pipeline, from playlists to the paper's tables and to forests that rate any song."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, product
from typing import Protocol, TypeVar

import numpy as np

from undersong.domain.archetype import Archetype
from undersong.domain.catalog import Column
from undersong.domain.training import Training
from undersong.guides.activity.pipeline import forests, grouping
from undersong.guides.activity.pipeline.features import Choice, chosen, described, features_of
from undersong.guides.activity.pipeline.findings import Study
from undersong.guides.activity.pipeline.songs import Describe, Songs, gather

T = TypeVar("T")

_BATCH = 1000  # Songs rated at once, in 22 MB


class Watch(Protocol):
    """Passes on the steps of a long task, as a progress bar does."""

    def __call__(self, steps: Sequence[T], /, *, description: str) -> Iterable[T]: ...


def unwatched(steps: Sequence[T], /, *, description: str) -> Iterable[T]:
    return steps


@dataclass(frozen=True, slots=True)
class Method:
    points: Callable[[Songs], grouping.Points]
    """What is clustered."""
    choice: Choice
    """What the forests rate the library by."""
    splits: int = 10
    trees: int = 50
    """The paper names no number. This is half of scikit-learn's, since 300 forests are tested."""


OURS = Method(grouping.on_traits, Choice.FULL)
PAPERS = Method(grouping.on_descriptors, Choice.REDUCED)


def run(
    playlists: Mapping[str, Collection[str]],
    library: Sequence[str],
    describe: Describe,
    method: Method = OURS,
    watch: Watch = unwatched,
) -> tuple[Study, Training]:
    """Learn from each activity's songs, and rate those of the library that are described."""
    songs = gather(playlists, describe)
    found = grouping.group(songs, method.points(songs))
    groups = forests.separable(found.groups)
    trials = ablate(songs, groups, method, watch)
    study = replace(
        found.study,
        given={activity: len(set(playlist)) for activity, playlist in playlists.items()},
        choice=method.choice,
        ablation={name: {x: trials[name, x].score() for x in Choice} for name in groups},
        baselines={
            name: forests.trial(forests.guesser(), songs.features, truth, method.splits).score()
            for name, truth in groups.items()
        },
        mistakes={name: trials[name, method.choice].mistakes(found.groups) for name in groups},
    )
    rated = _rate(library, describe, songs, groups, method, watch) if groups else {}
    return study, Training(
        groups={x.activity: x.group for x in study.groups if x.group in groups},
        tracks=tuple(rated),
        archetypes=np.array(list(rated.values()), np.float32).reshape(-1, len(Archetype)),
    )


def ablate(
    songs: Songs, groups: grouping.Groups, method: Method, watch: Watch = unwatched
) -> dict[tuple[Archetype, Choice], forests.Trial]:
    """Each group's forest, tested with each choice of descriptors on the same splits."""
    return {
        (name, choice): forests.trial(
            forests.forest(method.trees),
            chosen(songs.features, choice),
            groups[name],
            method.splits,
        )
        for name, choice in watch(list(product(groups, Choice)), description="Testing forests")
    }


def _rate(
    library: Sequence[str],
    describe: Describe,
    songs: Songs,
    groups: grouping.Groups,
    method: Method,
    watch: Watch,
) -> dict[str, Column]:
    grown = forests.Forests(chosen(songs.features, method.choice), groups, method.trees)
    rated: dict[str, Column] = {}
    for start in watch(range(0, len(library), _BATCH), description="Rating the library"):
        batch = library[start : start + _BATCH]
        features = features_of(map(describe, batch))
        rows = zip(batch, grown.rate(chosen(features, method.choice)), strict=True)
        rated |= compress(rows, described(features))
    return rated | dict(zip(songs.ids, grown.examples, strict=True))
