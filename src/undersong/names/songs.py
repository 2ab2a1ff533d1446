"""The key by which a song is known, wherever its artist and title were written."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from undersong.names.artists import credit
from undersong.names.titles import title_keys

VERSION = 3
"""Raise this when a key changes, so that the caches which hold keys are built again."""

T = TypeVar("T")


def song_key(artist: str | None, title: str | None) -> str:
    """Empty where there is too little to go by. A tab parts the two, so it is no track's id.

    Several artists, or a name in two scripts, give several readings. They are parted by "|",
    with the most exact first.
    """
    if not artist or not title:
        return ""
    whole, lead, _ = credit(artist)
    titles = title_keys(title)
    return "|".join([f"{name}\t{words}" for name in whole + lead for words in titles])


def loosest(key: str) -> str:
    """The reading that most spellings of the song share, by which to group them."""
    return key.rpartition("|")[2]


def song_index(songs: Iterable[tuple[str | None, str | None, T]]) -> dict[str, T]:
    """From each reading of these artists and titles to their value. Of equals, the last wins.

    A whole credit outranks its first artist, who outranks the others.
    """
    ranks: tuple[dict[str, T], ...] = {}, {}, {}
    for artist, title, value in songs:
        if artist and title:
            titles = title_keys(title)
            for rank, names in zip(ranks, credit(artist), strict=True):
                for name in names:
                    for words in titles:
                        rank[f"{name}\t{words}"] = value
    return ranks[2] | ranks[1] | ranks[0]


def look_up(index: Mapping[str, T], key: str) -> T | None:
    """What a `song_index` has for the most exact reading of a `song_key`."""
    return next((index[reading] for reading in key.split("|") if reading in index), None)
