"""A made-up library and journal of any size, in a real data folder.

    python -m benchmarks.generate HOME [--tracks N] [--listens N] [--seed N]

A few artists have many albums and most have one. Tracks lie near their album in sound, albums near
their artist, and artists near their genre. Listening is Zipf-like, in sittings of 40 tracks, and
its skips and keeps follow a taste. There are traits but no descriptors, and the files are
hollow, so the library serves anything but training and playback. A scan finds it unchanged.
"""

import argparse
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from sqlite3 import Connection

import numpy as np

from undersong import Library
from undersong.audio import traits
from undersong.audio.families import VERSIONS
from undersong.connect.cue import Sheets
from undersong.domain.listen import Concentration, Listen, Outcome
from undersong.domain.situation import Situation
from undersong.domain.sound import WHOLE_FILE, Traits
from undersong.domain.tags import Tags
from undersong.store import analyses, files, journal, roots

LISTENS_A_TRACK = 5

_GENRES, _UNTAGGED = 40, 0.1
_SITTING, _SITTINGS_A_DAY = 40, 2
_IN_FOCUS = 0.6
_ACTIVITIES = None, None, "studying", "running", "dinner"
_FILE_BYTES = 2**16
# SQLite slows down as its log grows, and empties that only between transactions.
_AT_ONCE = 100_000
# The indexes of random ids are written all over.
_CACHE_KIB = 1_500_000
_LONGEST_HISTORY = timedelta(days=20 * 365)
# With the most played track at this rank of Zipf's law, it has some hundreds of listens at most.
_ZIPF_OFFSET = 200
_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeioué"]


@dataclass(frozen=True, slots=True)
class Song:
    id: str
    tags: Tags
    traits: Traits
    liking: float
    """About standard normal."""


Maker = Callable[[Song, Path], tuple[Song, Path]]
"""Makes a song's file at this path plus a suffix. Gives the song as it is there, and the file."""


def _hollow(song: Song, stem: Path) -> tuple[Song, Path]:
    path = stem.with_suffix(".flac")
    with path.open("wb") as file:
        file.truncate(_FILE_BYTES)
    return song, path


def generate(
    home: Path, tracks: int, listens: int | None = None, seed: int = 0, make: Maker = _hollow
) -> None:
    """Fill an empty data folder, for the default profile. The journal ends about now."""
    rng = np.random.default_rng(seed)
    owned = list(songs(tracks, rng))
    count = LISTENS_A_TRACK * tracks if listens is None else listens
    with Library(home) as library:
        write = partial(library.database.write, durable=False)
        with write() as db:
            db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            roots.add(db, library.home.path / "music")
            (root,) = roots.every(db)
        for start in range(0, tracks, _AT_ONCE):
            with write() as db:
                for song in owned[start : start + _AT_ONCE]:
                    _shelve(db, root, song, make)
        with write() as db:
            db.execute("UPDATE tracks SET families = ?", [analyses.signature(VERSIONS)])
        heard = listening(owned, count, datetime.now(UTC), rng)
        for _ in range(0, count, _AT_ONCE):
            with write() as db:
                for listen in islice(heard, _AT_ONCE):
                    journal.add_listen(db, library.profile, listen)


def _shelve(db: Connection, root: roots.Root, song: Song, make: Maker) -> None:
    tags = song.tags
    album = root.path / f"{tags.artist}/{tags.album}"
    if tags.number == 1:
        album.mkdir(parents=True, exist_ok=True)
    song, whole = make(song, album / f"{tags.number:02} {tags.title}")
    path, stat = f"{tags.artist}/{tags.album}/{whole.name}", whole.stat()
    stamp = stat.st_size, stat.st_mtime_ns, Sheets().stamp
    file = files.put(db, root, path, stamp)
    file.opening = song.id
    files.label(db, file, {WHOLE_FILE: tags}, spoken=False, note=None)
    analyses.save(db, song.id, song.id, ())
    analyses.save_traits(db, song.id, traits.VERSION, song.traits)
    files.settle(db, file, [song.id])


def songs(count: int, rng: np.random.Generator) -> Iterator[Song]:
    """Album after album. The embedding has the size of the real one."""
    blank = traits.derive(())
    size = len(blank.embedding)
    spread = 1 / np.sqrt(np.arange(1, size + 1) * np.log(size))
    taste = rng.normal(size=size)

    def near(point: np.ndarray, share: float) -> np.ndarray:
        return point + math.sqrt(share) * spread * rng.normal(size=size)

    genres = [(_name(rng, 1), near(np.zeros(size), 0.4)) for _ in range(_GENRES)]
    while count:
        genre, genre_sound = genres[int(_GENRES * rng.random() ** 2)]
        artist, artist_sound, fondness = _name(rng, 2), near(genre_sound, 0.2), rng.normal()
        for _ in range(min(rng.zipf(2.0), 30)):
            album = Tags(
                artist=artist,
                album=_name(rng, 2),
                genre=genre if rng.random() > _UNTAGGED else None,
                year=int(rng.integers(1960, 2026)),
            )
            album_sound = near(artist_sound, 0.1)
            for number in range(1, min(rng.integers(6, 16), count) + 1):
                count -= 1
                sound = near(album_sound, 0.3)
                yield Song(
                    rng.bytes(16).hex(),
                    replace(album, title=_name(rng, 3), number=number),
                    _traits(blank, sound, rng),
                    (sound @ taste + fondness + rng.normal()) / math.sqrt(3),
                )


def listening(
    owned: list[Song], count: int, until: datetime, rng: np.random.Generator
) -> Iterator[Listen]:
    """Oldest first. The better liked a track, the more it tends to be played."""
    appeal = np.array([song.liking for song in owned]) + 2 * rng.normal(size=len(owned))
    chances = 1 / ((-appeal).argsort().argsort() + _ZIPF_OFFSET)
    played = rng.choice(len(owned), count, p=chances / chances.sum())
    sittings = math.ceil(count / _SITTING)
    apart = min(timedelta(days=1) / _SITTINGS_A_DAY, _LONGEST_HISTORY / max(sittings, 1))
    for sitting in range(sittings):
        at, focus = until - (sittings - sitting) * apart, bool(rng.random() < _IN_FOCUS)
        concentration = (None, *Concentration)[rng.integers(3)] if focus else None
        for row in played[sitting * _SITTING :][:_SITTING]:
            song, outcome = owned[row], Outcome.FINISHED
            planned_s = song.traits.choruses[0][1] if focus else song.traits.duration_s
            if (feeling := song.liking + rng.normal() / 2) < -1 or (focus and feeling > 1.5):
                outcome = Outcome.SKIPPED if feeling < 0 else Outcome.KEPT
            heard_s = planned_s if outcome is Outcome.FINISHED else rng.uniform(3, 25)
            at += timedelta(seconds=heard_s)
            yield Listen(
                track=song.id,
                artist=song.tags.artist,
                title=song.tags.title,
                at=at,
                outcome=outcome,
                heard_s=round(heard_s, 1),
                left_s=round(planned_s - heard_s, 1),
                abridged=focus,
                situation=Situation(focus=focus, activity=_ACTIVITIES[sitting % len(_ACTIVITIES)]),
                concentration=concentration,
            )


def _traits(blank: Traits, sound: np.ndarray, rng: np.random.Generator) -> Traits:
    duration_s = round(90 + rng.gamma(4, 40), 1)
    valence, arousal, *shares = np.tanh(2 * sound[:6]).round(3).tolist()
    energy, danceability, acousticness, instrumentalness = ((x + 1) / 2 for x in shares)
    kinds = np.exp(-4 * np.square(arousal - np.array([-0.6, 0.0, 0.6])))
    return replace(
        blank,
        duration_s=duration_s,
        audible=(0.0, duration_s),
        loudness_lufs=round(-12 + 4 * arousal, 1),
        surge_lu=round(rng.gamma(3, 1.5), 1),
        bpm=round(115 + 35 * arousal, 1),
        choruses=tuple((round(x * duration_s), round(x * duration_s) + 20) for x in (0.2, 0.6)),
        valence=valence,
        arousal=arousal,
        energy=energy,
        danceability=danceability,
        acousticness=acousticness,
        instrumentalness=instrumentalness,
        speechiness=round(rng.beta(0.5, 6), 3),
        archetypes=tuple((kinds / kinds.sum()).round(4).tolist()),
        timbre=tuple(4 * sound[:3]),
        embedding=tuple(sound),
    )


def _name(rng: np.random.Generator, words: int) -> str:
    picks = rng.integers(len(_SYLLABLES), size=(words, 3)).tolist()
    return " ".join("".join(_SYLLABLES[n] for n in word).title() for word in picks)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make up a library and a journal.")
    parser.add_argument(
        "home", type=Path, metavar="HOME", help="a data folder that is not there yet"
    )
    parser.add_argument("--tracks", type=int, default=100_000)
    parser.add_argument("--listens", type=int, help=f"default: {LISTENS_A_TRACK} a track")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.home.exists():
        parser.error(
            f"{options.home} exists; name a new folder, so that no real journal is spoilt."
        )
    generate(options.home, options.tracks, options.listens, options.seed)


if __name__ == "__main__":
    main()
