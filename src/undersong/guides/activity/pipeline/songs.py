"""The songs to learn from: a sample of each activity's playlist (the paper's section 3)."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from undersong.audio.traits import derive
from undersong.domain.catalog import Mask
from undersong.domain.errors import UndersongError
from undersong.domain.sound import Descriptor, Traits
from undersong.guides.activity.pipeline.features import Features, described, features_of

MOST = 100
"""Songs an activity, as in the paper. A long playlist would otherwise take all the clusters."""
LEAST = 10
"""Songs an activity, which leaves a forest seven to learn from and three to be tested on."""

Describe = Callable[[str], Sequence[Descriptor]]


@dataclass(frozen=True, slots=True, eq=False)
class Songs:
    """Each once, however many playlists it is in, so that none is both learnt and tested."""

    ids: list[str]
    features: Features
    traits: list[Traits]
    activities: dict[str, Mask]
    """Which songs are in each activity's sample."""


def gather(playlists: Mapping[str, Collection[str]], describe: Describe) -> Songs:
    """Leaves out the songs that are not described, and then the activities with too few."""

    def usable(song: str) -> bool:
        return bool(described(features_of([describe(song)])).all())

    samples = {
        activity: list(islice(filter(usable, _shuffled(playlists[activity])), MOST))
        for activity in sorted(playlists)
    }
    if lack := shortfall({activity: len(sample) for activity, sample in samples.items()}):
        raise UndersongError(lack)
    samples = {activity: sample for activity, sample in samples.items() if len(sample) >= LEAST}
    ids = sorted(set().union(*samples.values()))
    return Songs(
        ids,
        features_of(map(describe, ids)),
        [derive(describe(song)) for song in ids],
        {activity: np.isin(ids, sample) for activity, sample in samples.items()},
    )


def shortfall(counts: Mapping[str, int]) -> str | None:
    """A sentence on how many more songs these activities need, if they are too few to train on."""
    if sum(count >= LEAST for count in counts.values()) >= 2:
        return None
    fullest = sorted(counts, key=lambda activity: -counts[activity])[:2]
    wants = [
        f"{name} needs {LEAST - counts[name]} more" for name in fullest if counts[name] < LEAST
    ]
    if len(fullest) < 2:
        wants.append(f"you have only {fullest[0]}" if fullest else "you have none")
    return (
        f"Training needs two activities with {LEAST} analysed tracks each ({', and '.join(wants)});"
        " add a playlist with `undersong import FILE --activity NAME`."
    )


def _shuffled(songs: Collection[str]) -> list[str]:
    """The same for the same songs, in whatever order they came."""
    ordered = sorted(set(songs))
    return [ordered[place] for place in np.random.default_rng(0).permutation(len(ordered))]
