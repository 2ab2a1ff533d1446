"""The key by which a song is known, wherever its artist and title were written."""

from undersong.names import fold

VERSION = 1
"""Raise this when a key changes, so that the caches which hold keys are built again."""


def song_key(artist: str | None, title: str | None) -> str:
    """Empty where there is too little to go by. A tab parts the two, so it is no track's id."""
    return f"{fold(artist)}\t{fold(title)}" if artist and title else ""
