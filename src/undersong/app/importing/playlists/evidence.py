"""Whether what a playlist says of a track fits a place in the library.

Each test gives 1 for agreement, -1 for disagreement, and 0 where either side does not say.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from undersong.connect.playlists.entry import Entry
from undersong.names import fold
from undersong.names.artists import credit
from undersong.names.titles import title_keys
from undersong.store.matching import Place

# Players round to whole seconds, and rippers and encoders add or trim a little silence.
_SAME_WITHIN_S = 2.0
# Players estimate the length of some MP3s, and editions fade out differently.
_DIFFERENT_FROM_S, _DIFFERENT_FROM_SHARE = 10.0, 0.1

_DASH = re.compile(r"\s[-\u2010-\u2015]\s")
_MOST_DASHES = 4
_NUMBER = re.compile(r"^(?:\d{1,2}[-.])?\d{1,5}(?:\s*[-.)_]\s*|\s+)(?=\S)")
# Names that thousands of albums give to their files, folders and tracks.
_COMMONPLACE = re.compile(
    r"(?:\d|\s|audio|track|titel|title|piste|pista|traccia|song|untitled|unknown|artists?|album"
    r"|cd|dis[ck]|side [ab]|part|vol(?:ume)?|intro(?:duction)?|outro|interlude|skit|bonus|hidden"
    r"|greatest|hits|the|best|of|live|singles?|various|compilations?|music|downloads?|mp3|flac)*+"
)


@lru_cache(maxsize=2**12)
def tells(name: str) -> bool:
    """Whether a name says which music it is, unlike "CD 1" or "03 Track 3"."""
    return not _COMMONPLACE.fullmatch(fold(name))


def stem_of(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def name_of(place: Place) -> str:
    return place.title or stem_of(place.within)


def unnumbered(name: str) -> str:
    return _NUMBER.sub("", name)


def splits(label: str) -> Iterator[tuple[str, str]]:
    """Each artist and title that a line may hold. iTunes puts the title first, and others last."""
    for text in dict.fromkeys([label, unnumbered(label)]):
        for dash in list(_DASH.finditer(text))[:_MOST_DASHES]:
            before, after = text[: dash.start()], text[dash.end() :]
            yield from ((before, after), (after, before))


def songs_of(entry: Entry) -> list[tuple[str, str]]:
    """Each artist and title that the entry may be stating."""
    if not entry.artist:
        return list(splits(entry.title))
    bare = entry.title.removeprefix(f"{entry.artist} - ")
    return [(entry.artist, title) for title in dict.fromkeys([entry.title, bare])]


def artists_of(place: Place) -> set[str]:
    return artist_keys(place.artist or "") | artist_keys(place.album_artist or "")


def artist_keys(artist: str) -> set[str]:
    return {key for keys in credit(artist) for key in keys} if tells(artist) else set()


def same_title(one: str, other: str) -> bool:
    return not set(title_keys(one)).isdisjoint(title_keys(other))


def artist_fit(entry: Entry, place: Place) -> int:
    """A line with a dash in it may be all title, as "Help - Live" is."""
    ours = artists_of(place)
    stated = {key for artist, _ in songs_of(entry) for key in artist_keys(artist)}
    if not ours or not stated:
        return 0
    if ours & stated:
        return 1
    names = name_of(place), stem_of(place.within)
    return 0 if not entry.artist and any(same_title(entry.title, n) for n in names) else -1


def title_fit(entry: Entry, place: Place) -> int:
    """A line that holds the title among other words, or only the file's name, settles nothing."""
    if not place.title or not tells(entry.title):
        return 0
    titles = [entry.title, *(title for _, title in songs_of(entry))]
    if any(same_title(title, place.title) for title in titles):
        return int(tells(place.title))
    line = fold(entry.title)
    return 0 if fold(place.title) in line or fold(stem_of(place.within)) == line else -1


def album_fit(entry: Entry, place: Place) -> int:
    if not entry.album or not place.album:
        return 0
    return int(tells(place.album)) if same_title(entry.album, place.album) else -1


def duration_fit(entry: Entry, place: Place) -> int:
    if not entry.duration_s or not place.duration_s:
        return 0
    gap_s = abs(entry.duration_s - place.duration_s)
    if gap_s > max(_DIFFERENT_FROM_S, _DIFFERENT_FROM_SHARE * place.duration_s):
        return -1
    return int(gap_s <= _SAME_WITHIN_S)
