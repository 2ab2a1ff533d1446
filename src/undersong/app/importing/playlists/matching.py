"""Which of the library's tracks a playlist means. A wrong match is worse than a miss."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from undersong.app.importing.playlists.paths import Paths
from undersong.app.importing.playlists.songs import Songs
from undersong.connect.playlists.entry import Entry, Listing
from undersong.store.matching import Place

# The longest path that Linux takes. No name of music is near it.
_LONGEST_TEXT = 4096


def match(
    listing: Listing, file: Path, places: Sequence[Place]
) -> Iterator[tuple[Entry, list[Place]]]:
    """Each entry with its place, with none, or with all those of the album image that it names."""
    # A player may or may not have followed the links that lead to the playlist.
    paths = cache(lambda: Paths(places, dict.fromkeys([file.resolve().parent, file.parent])))
    songs = cache(lambda: Songs(places))

    def by_tags(entry: Entry) -> list[Place]:
        return [place] if (place := songs().find(entry)) else []

    @cache
    def find(entry: Entry) -> list[Place]:
        if max(len(entry.location), len(entry.label), len(entry.album)) > _LONGEST_TEXT:
            return []
        spellings = list(dict.fromkeys(listing.spellings(entry)))
        ways = [paths().here, paths().elsewhere, by_tags] if entry.location else [by_tags]
        return next(filter(None, (way(spelt) for way in ways for spelt in spellings)), [])

    return ((entry, find(entry)) for entry in listing.entries)
