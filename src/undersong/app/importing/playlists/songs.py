"""Finding an entry by its artist and title, whether it states them or only its path does."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from undersong.app.importing.playlists import evidence
from undersong.app.importing.playlists.paths import ENDINGS
from undersong.connect.playlists.entry import Entry
from undersong.connect.playlists.locations import readings
from undersong.names import fold
from undersong.names.songs import song_index, song_key
from undersong.names.titles import title_keys
from undersong.store.matching import Place

# In a shorter word one letter makes another title, as in "Part II" or "in A minor".
_SHORTEST_MISSPELT = 5
# An artist may have one of these on every album, so it takes the album or the length to tell.
_NAMELESS = re.compile(r"(?:(?:audio ?)?track|untitled|intro|outro|interlude|skit) ?\d*|0\d")

_folded = lru_cache(maxsize=2**16)(fold)


class Songs:
    def __init__(self, places: Iterable[Place]) -> None:
        self._titled: dict[str, list[Place]] = defaultdict(list)
        self._credited: dict[str, list[Place]] = defaultdict(list)
        for place in (place for place in places if place.track):
            self._credited[_folded(place.artist or "")].append(place)
            for key in title_keys(evidence.name_of(place)):
                self._titled[key].append(place)
        self._by_reading: dict[str, dict[str, list[Place]]] = {}
        self._repertoires: dict[str, dict[str, list[Place]]] = {}

    def find(self, entry: Entry) -> Place | None:
        stated = evidence.songs_of(entry)
        for artist, title in stated or _in_path(entry):
            if not (evidence.tells(artist) or evidence.tells(title)):
                continue
            found = self._sung(artist, title)
            if _NAMELESS.fullmatch(fold(title)):
                found = [place for place in found if _is_that_one(entry, place)]
            if not stated:
                found = [place for place in found if evidence.duration_fit(entry, place) >= 0]
            if found:
                return _best(entry, artist, title, found)
        if not (entry.duration_s or entry.album):
            return None
        doubtful = (place for song in stated for place in self._misspelt(*song))
        confirmed = [place for place in doubtful if _is_confirmed(entry, place)]
        return _only(confirmed or self._by_title_alone(entry))

    def _namesakes(self, title: str) -> list[Place]:
        return [place for key in title_keys(title) for place in self._titled.get(key, ())]

    def _sung(self, artist: str, title: str) -> list[Place]:
        """Every place of the song, by the most exact reading of its key that has any."""
        for reading in filter(None, song_key(artist, title).split("|")):
            if (words := reading.partition("\t")[2]) not in self._by_reading:
                index = self._by_reading[words] = defaultdict(list)
                for place in self._titled.get(words, ()):
                    for own in song_index([(place.artist or place.album_artist, place.title, 0)]):
                        index[own].append(place)
            if found := self._by_reading[words].get(reading):
                return found
        return []

    def _repertoire(self, artist: str) -> dict[str, list[Place]]:
        """A folded artist's places, by folded title."""
        if artist not in self._repertoires:
            titles = self._repertoires[artist] = {}
            for place in self._credited.get(artist, ()):
                titles.setdefault(fold(place.title or ""), []).append(place)
        return self._repertoires[artist]

    def _misspelt(self, artist: str, title: str) -> Iterator[Place]:
        """The places whose artist or title is one slip away, while the other is the same."""
        if not evidence.tells(artist) or not evidence.tells(title):
            return
        namesakes = {_folded(place.artist or "") for place in self._namesakes(title)}
        for other in _slips(fold(artist), namesakes):
            yield from self._repertoire(other).get(fold(title), ())
        own = self._repertoire(fold(artist))
        for other in _slips(fold(title), own.keys()):
            yield from own[other]

    def _by_title_alone(self, entry: Entry) -> list[Place]:
        """Where one side names no artist, the album must agree. Where neither does, the length."""
        if not evidence.tells(entry.title):
            return []
        return [
            place
            for place in self._namesakes(entry.title)
            if not (entry.artist and place.artist)
            and _is_confirmed(entry, place)
            and (evidence.album_fit(entry, place) > 0 or not (entry.artist or place.artist))
        ]


def _in_path(entry: Entry) -> Iterator[tuple[str, str]]:
    """As in "01 Artist - Title.mp3" and "Artist/Album/01 Title.mp3", or a bare line of text."""
    for path in readings(entry.location):
        if posixpath.splitext(path)[1].lower() not in ENDINGS:
            yield from evidence.splits(entry.location)
            continue
        yield from evidence.splits(stem := evidence.stem_of(path).replace("_", " "))
        for folder in path.split("/")[-3:-1]:
            for title in dict.fromkeys([stem, evidence.unnumbered(stem)]):
                yield folder, title


def _is_confirmed(entry: Entry, place: Place) -> bool:
    duration = evidence.duration_fit(entry, place)
    return duration > 0 or (duration == 0 and evidence.album_fit(entry, place) > 0)


def _is_that_one(entry: Entry, place: Place) -> bool:
    return _is_confirmed(entry, place) and evidence.album_fit(entry, place) >= 0


def _best(entry: Entry, artist: str, title: str, places: list[Place]) -> Place:
    """Of several recordings of the song, the likeliest."""
    folders = {fold(name) for path in readings(entry.location) for name in path.split("/")[:-1]}

    def likeness(place: Place) -> tuple[int, bool, bool, bool, float]:
        album = evidence.album_fit(entry, place) or fold(place.album or "") in folders - {""}
        gap_s = abs((place.duration_s or 0) - entry.duration_s) if entry.duration_s else 0
        return (
            evidence.duration_fit(entry, place) + album,
            fold(place.title or "") == fold(title),
            fold(place.artist or "") == fold(artist),
            place.reachable,
            -gap_s,
        )

    return max(places, key=likeness)


def _only(places: list[Place]) -> Place | None:
    if len({place.recording for place in places}) != 1:
        return None
    return max(places, key=lambda place: place.reachable)


def _slips(name: str, others: Iterable[str]) -> Iterator[str]:
    """The others that differ from it by one letter, or by two that are swapped, in a long word."""
    scorer: Any = OSA.distance  # RapidFuzz's stubs leave out its own distances.
    for other, _, _ in process.extract(name, others, scorer=scorer, score_cutoff=1):
        unlike = set(name.split()) ^ set(other.split())
        if len(unlike) == 2 and all(w.isalpha() and len(w) >= _SHORTEST_MISSPELT for w in unlike):
            yield other
