"""How far the traits move with what should not matter: level, codec and length.

Moves are in percentile points among the clips of musifeast and quadrants.
"""

from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import percentileofscore

from studies.traits.clips import COPIES, MEASURED_COPIES, TRAITS, Collection, Track, traits_of
from undersong.audio.describe import describe
from undersong.audio.meters import texture
from undersong.audio.traits import derive

_MOST_POINTS = 5
_CLIP_CUTS_S = (45, 75)
_EXCERPT_CUTS_S = (8, 22)


def across_copies(collection: Collection) -> None:
    for name, originals, changed in copies(collection):
        _compare(collection, name, originals, changed)


def copies(collection: Collection) -> Iterator[tuple[str, list[Track], list[Track]]]:
    """Of every GTZAN clip, which is lossless, every eighth of musifeast and a few whole tracks."""
    paths = [
        *collection.table("gtzan")["path"],
        *collection.table("musifeast")["path"][MEASURED_COPIES],
        *collection.folder("debs")["path"][::15],
    ]
    originals = [collection.describe(path)[0] for path in paths]
    for name in COPIES:
        changed = [collection.copy(path, name) for path in paths]
        yield Path(name).stem, originals, changed


def across_lengths(collection: Collection) -> None:
    gtzan = collection.table("gtzan")
    excerpts = [collection.describe(path, _EXCERPT_CUTS_S)[1] for path in gtzan["path"]]
    _compare(collection, "14 s against its clip of 30 s", gtzan.tracks, excerpts)

    songs = collection.folder("lyrics")
    paths = [*songs["path"], *collection.folder("debs")["path"][::4]]
    parts = {path: collection.describe(path, _CLIP_CUTS_S) for path in paths}
    clips = {path: found[1] for path, found in parts.items() if len(found) > len(_CLIP_CUTS_S)}
    wholes = [collection.describe(path)[0] for path in clips]
    _compare(collection, "A whole track against 30 s of it", list(clips.values()), wholes)

    with patch.object(texture, "SAMPLE_BLOCKS", 1000):
        complete = [describe(path).descriptors for path in songs["path"]]
    _compare(collection, "A song's sample of blocks against all", complete, songs.tracks)


def _compare(collection: Collection, title: str, before: list[Track], after: list[Track]) -> None:
    library = collection.table("musifeast").tracks + collection.table("quadrants").tracks
    print(f"{title}, {len(before)} tracks")
    print(f"  {'':17} median   95%  worst  mean signed  {_MOST_POINTS} or more")
    columns = (traits_of(tracks).T for tracks in (library, before, after))
    for name, everyone, old, new in zip(TRAITS, *columns, strict=True):
        moves = percentileofscore(everyone, new) - percentileofscore(everyone, old)
        sizes = (f"{size:6.1f}" for size in np.percentile(abs(moves), (50, 95, 100)))
        print(f"  {name:17}", *sizes, f"{moves.mean():12.1f} {sum(abs(moves) >= _MOST_POINTS):10}")

    others, old, new = (
        [derive(t).embedding for t in tracks] for tracks in (library, before, after)
    )
    moved = np.linalg.norm(np.subtract(new, old), axis=1)
    # A track of the library is not nearer to the copy than itself, whatever the rounding.
    nearer = (cdist(new, others) < 0.999 * moved[:, None]).any(axis=1)
    print(
        f"  embedding: moves {np.median(moved):.2f}, at worst {moved.max():.2f};"
        f" {np.mean(~nearer):.0%} are nearer to each other than to any of {len(others)} clips"
    )
