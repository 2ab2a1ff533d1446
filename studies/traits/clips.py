"""The labelled music that the traits' models are fitted to and measured on.

TABLES holds `audio/musifeast.csv` (path, genre, artist, valence, arousal, vocalisation),
`audio/quadrants.csv` (path, quadrant, artist, genres), `audio/gtzan.csv` (path, genre), and
Spotify's features of playlists' tracks as `tables/activities-*.csv.gz` (from the repositories
CH-Naveen/Song-Prediction-Thompson-Sampling and z404/cadence-backend). AUDIO holds these folders:

    musifeast  HazelvdW/MUSIFEAST-17 on GitHub (van der Walle, Wu, Margulis and Jakubowski 2025)
    quadrants  carkos1/MULT (Panda, Malheiro and Paiva 2018)
    gtzan      TempoBeatDownbeat/gtzan_mini (Tzanetakis and Cook 2002)
    lyrics     UltraStar-Deluxe/songs, whose timed lyrics say when a voice sounds
    debs       the games' music that `benchmarks/music.py` names
    voices     what `studies.traits.make_voices` makes

Descriptors are cached in AUDIO/.cache for as long as the code that measures them is unchanged.
The ffmpeg program makes the copies in other formats.
"""

import argparse
import csv
import gzip
import hashlib
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import inf
from operator import attrgetter
from pathlib import Path

import numpy as np
from joblib import Memory

import undersong.audio
from benchmarks.music import music_files
from undersong.audio.describe import describe_spans
from undersong.audio.models.features import sound_features
from undersong.audio.traits import derive
from undersong.domain.sound import Descriptor

Track = tuple[Descriptor, ...]

TRAITS = (
    "valence",
    "arousal",
    "energy",
    "danceability",
    "acousticness",
    "instrumentalness",
    "speechiness",
)

MP3 = "128 kbit.mp3"
# Options for the ffmpeg program
COPIES = {"6 dB quieter.flac": "-af volume=-6dB -sample_fmt s16", MP3: "-b:a 128k"}
# The clips whose MP3s the fits may see, and those whose copies are measured. None is in both.
FITTED_COPIES, MEASURED_COPIES = slice(1, None, 4), slice(0, None, 8)

_NOT_MEASURING = {
    "models",
    "synth",
    "traits.py",
    "tagging.py",
    "transcode.py",
    "pieces.py",
    "probe.py",
    "overview.py",
}


@dataclass(frozen=True)
class Clips:
    """Tracks, with one column of text for each kind of label."""

    tracks: list[Track]
    features: np.ndarray
    labels: dict[str, np.ndarray]
    recoded: np.ndarray
    """The features of each track as an MP3, or NaN where none was made."""

    def __len__(self) -> int:
        return len(self.tracks)

    def __getitem__(self, label: str) -> np.ndarray:
        return self.labels[label]

    def where(self, chosen: np.ndarray) -> "Clips":
        tracks = [track for track, keep in zip(self.tracks, chosen, strict=True) if keep]
        labels = {name: column[chosen] for name, column in self.labels.items()}
        return Clips(tracks, self.features[chosen], labels, self.recoded[chosen])


class Collection:
    """Reads the tables and describes the audio."""

    def __init__(self, tables: Path, audio: Path) -> None:
        self.tables, self.audio = tables, audio
        self.memory = Memory(audio / ".cache", verbose=0)
        self._describe = self.memory.cache(_describe)

    def describe(self, path: Path, cuts_s: Sequence[float] = ()) -> list[Track]:
        """A file's parts between these cuts."""
        return self._describe(str(path), path.stat().st_size, tuple(cuts_s), _code_state())

    def copy(self, original: Path, name: str) -> Track:
        """A file, changed as one of the `COPIES`."""
        copy = self.audio / ".cache" / "copies" / f"{original.stem} {name}"
        if not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            options = ["-nostdin", "-v", "fatal", "-i", original, "-vn", *COPIES[name].split()]
            subprocess.run(["ffmpeg", *options, copy], check=True)
        return self.describe(copy)[0]

    def table(self, name: str) -> Clips:
        with (self.tables / "audio" / f"{name}.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        clips = self._clips([row | {"path": self.audio / name / row["path"]} for row in rows])
        if name == "musifeast":  # Its clips are stereo at the full rate, as libraries are.
            paths = clips["path"][FITTED_COPIES]
            clips.recoded[FITTED_COPIES] = [sound_features(self.copy(x, MP3)) for x in paths]
        return clips

    def folder(self, name: str) -> Clips:
        """A file's `artist` is its folder, and its `kind` the folder above."""
        return self._clips(
            [
                {"path": path, "artist": path.parent.name, "kind": path.parent.parent.name}
                for path in music_files(self.audio / name)
            ]
        )

    def spotify(self) -> dict[str, np.ndarray]:
        """The columns of the activity tables, with each track that has features once."""
        rows = {}
        for path in sorted(self.tables.glob("tables/activities-*.csv.gz")):
            with gzip.open(path, "rt", encoding="utf-8") as file:
                rows |= {row["id"]: row for row in csv.DictReader(file) if row["danceability"]}
        return _columns(list(rows.values()))

    def _clips(self, rows: list[dict]) -> Clips:
        return clips_of([self.describe(row["path"])[0] for row in rows], rows)


def clips_of(tracks: list[Track], rows: list[dict]) -> Clips:
    features = np.array([sound_features(track) for track in tracks])
    return Clips(tracks, features, _columns(rows), np.full_like(features, np.nan))


def stacked(*sets: Clips) -> np.ndarray:
    return np.vstack([clips.features for clips in sets])


def traits_of(tracks: Sequence[Track]) -> np.ndarray:
    """(n_tracks, n_traits) of the `TRAITS`, as the product derives them."""
    return np.array([attrgetter(*TRAITS)(derive(track)) for track in tracks])


def command_line(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, epilog="See studies/traits/clips.py.")
    parser.add_argument("tables", type=Path, metavar="TABLES")
    parser.add_argument("audio", type=Path, metavar="AUDIO")
    return parser


def _columns(rows: list[dict]) -> dict[str, np.ndarray]:
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _describe(path: str, _size: int, cuts_s: tuple[float, ...], _state: str) -> list[Track]:
    spans = list(pairwise((0.0, *cuts_s, inf)))
    return [part.descriptors for part in describe_spans(Path(path), spans)]


@cache
def _code_state() -> str:
    package = Path(undersong.audio.__file__).parent
    files = sorted(path.relative_to(package) for path in package.rglob("*.py"))
    sources = ((package / x).read_bytes() for x in files if x.parts[0] not in _NOT_MEASURING)
    return hashlib.sha256(b"".join(sources)).hexdigest()
