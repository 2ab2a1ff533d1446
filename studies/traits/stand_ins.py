"""Checks of the shipped traits that have no labels, against what stands in for them."""

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from studies.traits import lyrics
from studies.traits.clips import TRAITS, Collection, traits_of

# A passage counts as sung if notes fill this share of it. Breaths fill much of the rest.
_SUNG = 1 / 3


def by_genre(collection: Collection) -> None:
    """No model is fitted to GTZAN or to the whole songs."""
    gtzan = collection.table("gtzan")
    groups = {genre: gtzan.where(gtzan["genre"] == genre) for genre in np.unique(gtzan["genre"])}
    songs = collection.folder("lyrics")
    groups["whole songs"] = songs.where(np.array([path.stem == "audio" for path in songs["path"]]))
    groups["whole games"] = collection.folder("debs")
    print(f"{'Medians':12}", *(f"{name[:8]:>8}" for name in TRAITS))
    for name, clips in groups.items():
        print(f"{name:12}", *(f"{x:8.2f}" for x in np.median(traits_of(clips.tracks), axis=0)))


def by_lyrics(collection: Collection) -> None:
    passages = lyrics.passages(collection)
    passages = passages.where((passages["sung"] == 0) | (passages["sung"] > _SUNG))
    wordless = passages["sung"] == 0
    found = traits_of(passages.tracks)[:, TRAITS.index("instrumentalness")]
    print(
        f"Instrumentalness of {lyrics.PASSAGE_S} s passages:"
        f" AUC {roc_auc_score(wordless, found):.3f}."
        f" Above 0.5: {np.mean(found[wordless] > 0.5):.0%} of {wordless.sum()} without words,"
        f" and {np.mean(found[~wordless] > 0.5):.0%} of {(~wordless).sum()} sung."
    )


def by_artist(collection: Collection) -> None:
    """Against Spotify's features of other tracks by the same artist, which no fit is given."""
    spotify = collection.spotify()
    theirs = np.column_stack([spotify[name] for name in TRAITS if name in spotify]).astype(float)
    their_artists = np.char.lower(spotify["artist"])
    # Not musifeast, whose clips are passages without words.
    clips = collection.table("quadrants")
    ours = traits_of(clips.tracks)[:, [name in spotify for name in TRAITS]]
    our_artists = np.char.lower(clips["artist"])
    both = np.intersect1d(our_artists, their_artists)
    means = [
        np.array([values[artists == artist].mean(axis=0) for artist in both]).T
        for values, artists in ((ours, our_artists), (theirs, their_artists))
    ]
    print(f"Rank correlation of the means of {len(both)} artists, and our mean and Spotify's")
    for name, a, b in zip((name for name in TRAITS if name in spotify), *means, strict=True):
        print(f"  {name:17} {spearmanr(a, b).statistic:5.2f} {a.mean():6.2f} {b.mean():5.2f}")
