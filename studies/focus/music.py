"""Labelled clips, as the analysis hears them and as people described them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from studies.traits.clips import Collection
from undersong.audio.traits import derive
from undersong.domain.catalog import Catalog
from undersong.domain.words import Words

# The clips last 30 s, which leaves nothing to abridge. Each stands for a song of this shape.
LENGTH_S, FIRST_CHORUS_END_S = 210.0, 70.0

_QUADRANTS = {"Q1": (1, 1), "Q2": (-1, 1), "Q3": (-1, -1), "Q4": (1, -1)}
_HEARD = (
    *(
        "timbre",
        "embedding",
        "archetypes",
        "loudness_lufs",
        "surge_lu",
        "bpm",
        "valence",
        "arousal",
    ),
    *("energy", "danceability", "acousticness", "instrumentalness", "speechiness"),
)


@dataclass(frozen=True, slots=True)
class Clip:
    artist: str
    genres: tuple[str, ...]
    mood: tuple[float, float]
    """Valence and arousal as rated, on any scale."""
    enjoyment: float | None
    heard: dict[str, float | list[float] | None]
    """The traits that a guide may use."""


def clips(collection: Collection, name: str) -> list[Clip]:
    table = collection.table(name)
    return [
        clip_of({label: column[n] for label, column in table.labels.items()}, asdict(derive(track)))
        for n, track in enumerate(table.tracks)
    ]


def clip_of(row: dict, traits: dict) -> Clip:
    rated = float(row.get("valence", 0)), float(row.get("arousal", 0))
    return Clip(
        artist=row.get("artist", str(row["path"])),
        genres=tuple(row.get("genres", row.get("genre", "")).split("; ")),
        mood=_QUADRANTS.get(row.get("quadrant"), rated),
        enjoyment=float(row["enjoyment"]) if "enjoyment" in row else None,
        heard={name: traits[name] for name in _HEARD},
    )


def catalog_of(library: Sequence[Clip], *, tags: Sequence[str]) -> Catalog:
    """Tracks "0", "1", ... Of "artist" and "genre", the files carry only those in `tags`."""
    count = len(library)
    ids, untagged = tuple(map(str, range(count))), np.arange(count)
    return Catalog(
        ids=ids,
        row_of={track: row for row, track in enumerate(ids)},
        row_of_song={},
        duration_s=np.full(count, LENGTH_S, np.float32),
        playable=np.ones(count, bool),
        artist=groups([x.artist for x in library]) if "artist" in tags else untagged,
        album=untagged,
        song=untagged,
        next_movement=np.full(count, -1),
        festive=np.zeros(count, bool),
        year=np.full(count, np.nan, np.float32),
        labels=Words.of([]),
        labelled=np.arange(0),
        genre=groups([x.genres[0] for x in library]) if "genre" in tags else untagged,
        audible=np.tile(np.float32([0, LENGTH_S]), (count, 1)),
        first_chorus_end_s=np.full(count, FIRST_CHORUS_END_S, np.float32),
        **{name: np.array([x.heard[name] for x in library], np.float32) for name in _HEARD},
    )


def groups(names: Sequence[str]) -> np.ndarray:
    """For each name, the first place at which it stands."""
    _, first, which = np.unique(names, return_index=True, return_inverse=True)
    return first[which]
