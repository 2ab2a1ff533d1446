"""Constructed catalogs, listens and music files."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from undersong.audio.synth import write
from undersong.domain.catalog import Catalog
from undersong.domain.listen import Listen, Outcome
from undersong.domain.tags import Tags
from undersong.domain.words import Words

NOON = datetime(2030, 1, 7, 12, tzinfo=UTC)

_ORDINARY = {
    "duration_s": 200,
    "loudness_lufs": -12,
    "bpm": 110,
    "year": 2000,
    **dict.fromkeys(("surge_lu", "valence", "arousal", "speechiness"), 0),
    **dict.fromkeys(("energy", "danceability", "acousticness", "instrumentalness"), 0.5),
}


def catalog(points, **columns):
    """Tracks "0", "1", ... at these points of sound: 200 s long, with a chorus that ends at 50."""
    points = np.asarray(points, np.float32).reshape(-1, 3)
    count = len(points)
    ids = tuple(map(str, range(count)))
    plain = {
        "ids": ids,
        "row_of": {track: row for row, track in enumerate(ids)},
        "row_of_song": {},
        "playable": np.ones(count, bool),
        "artist": np.arange(count),
        "album": np.arange(count),
        "genre": np.arange(count),
        "song": np.arange(count),
        "next_movement": np.full(count, -1),
        "festive": np.zeros(count, bool),
        "labels": Words.of([]),
        "labelled": np.arange(0),
        **{name: np.full(count, value, np.float32) for name, value in _ORDINARY.items()},
        "archetypes": np.full((count, 3), 1 / 3, np.float32),
        "audible": np.tile(np.float32([0, 200]), (count, 1)),
        "first_chorus_end_s": np.full(count, 50, np.float32),
        "timbre": points,
        "embedding": points,
    }
    return Catalog(**plain | {name: _column(values) for name, values in columns.items()})


def _column(values):
    return values if isinstance(values, Words | dict) else np.asarray(values)


def line(count):
    """Points in a row, so that a track's number says how far it is from another."""
    return [(x, 0, 0) for x in np.linspace(-2, 2, count)]


def cloud(count, seed=0):
    return np.random.default_rng(seed).normal(size=(count, 3))


def listen(track, outcome=Outcome.FINISHED, *, days_ago=0, **facts):
    finished = outcome is Outcome.FINISHED
    plain = {"heard_s": 50 if finished else 10, "left_s": 0 if finished else 40}
    at = NOON - timedelta(days=days_ago)
    return Listen(track=str(track), outcome=outcome, at=at, **plain | facts)


def tone(path: Path, seed, *, seconds=21, **tags):
    """A small playable file with a tune that no other seed shares."""
    time = np.arange(round(8000 * seconds)) / 8000
    notes = 220 * 2 ** (np.random.default_rng(seed).integers(24, size=1000) / 12)
    wave = (
        0.2 * np.sin(2 * np.pi * notes[(2 * time).astype(int)] * time) * np.exp(-4 * (time % 0.5))
    )
    write(path, wave[None].astype(np.float32), 8000, tags=Tags(**tags))
    return path
