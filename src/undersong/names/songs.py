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


def readings(artist: str | None, title: str | None) -> list[tuple[int, str]]:
    """The keys under which a song that is owned can be found, each after its rank.

    A whole credit is 0. It outranks its first artist, who outranks the others.
    """
    if not artist or not title:
        return []
    titles, ranked = title_keys(title), enumerate(credit(artist))
    return [(rank, f"{x}\t{words}") for rank, names in ranked for x in names for words in titles]


def song_index(songs: Iterable[tuple[str | None, str | None, T]]) -> dict[str, T]:
    """From the `readings` of these artists and titles to their value. Of equals, the last wins."""
    ranks: tuple[dict[str, T], ...] = {}, {}, {}
    for artist, title, value in songs:
        for rank, key in readings(artist, title):
            ranks[rank][key] = value
    return ranks[2] | ranks[1] | ranks[0]


def look_up(index: Mapping[str, T], key: str) -> T | None:
    """What a `song_index` has for the most exact reading of a `song_key`."""
    return next((index[reading] for reading in key.split("|") if reading in index), None)
