"""Listing all of a server's songs, in whichever way it can."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from xxhash import xxh32_intdigest

from undersong.connect.subsonic.client import Client
from undersong.connect.subsonic.errors import RefusedError, ServerError, UnreachableError
from undersong.names import one_line

Entry = dict[str, Any]

_PAGE = 500
"""The most albums that the protocol gives at once."""
# A server that makes up new ids for ever must not fill the memory.
_MOST_SONGS = 2_000_000
_TAGS = "title", "artist", "album", "discNumber", "track", "year", "genre"
_SLASH = re.compile(r"[/\\]")


@dataclass(frozen=True, slots=True)
class Song:
    id: str
    path: str
    """Relative, with forward slashes. Navidrome makes it up from tags, so two may share one."""
    stamp: tuple[int, int, int]
    """Its bytes, its seconds and a hash of its tags. No server tells when a file changed."""
    cover: str | None
    plays: int
    played_at: float | None
    starred: bool
    rating: int | None
    """From 1 to 5."""


def every(client: Client) -> Iterator[list[Song]]:
    """Each song once, some at a time. Songs may be left out with no error to say so."""
    seen, refusals = set[str](), []
    # OpenSubsonic finds everything for an empty query, and older servers for two quotes or never.
    ways: list[Callable[[Client], Iterator[list[Entry]]]]
    ways = [partial(_by_search, query=""), partial(_by_search, query='""'), _by_album, _by_folder]
    for way in ways:
        works = False
        try:
            for calls, entries in enumerate(way(client)):
                if max(calls, len(seen)) > _MOST_SONGS:
                    clause = f"lists over {_MOST_SONGS:,} songs or folders"
                    raise ServerError(client.login, clause, "sign in as a user who sees fewer")
                works = works or bool(entries)
                songs = {x.id: x for x in map(song_of, entries) if x and x.id not in seen}
                seen.update(songs)
                yield list(songs.values())
        except RefusedError as error:
            if error.is_of_login:
                raise
            refusals.append(error)
        except _RepeatsError:
            continue
        else:
            if works:
                return
    if refusals and (seen or len(refusals) == len(ways)):
        raise refusals[0]


def described(client: Client, song: str) -> Song | None:
    """What has this id now, or None if the server will not say. Raises if it is out of reach."""
    try:
        reply = client.call("getSong", id=song)
    except RefusedError:
        return None
    except UnreachableError as error:
        if error.is_of_request or error.passing:
            return None
        raise
    return next(map(song_of, entries_in(reply, "song")), None)


def song_of(entry: Entry) -> Song | None:
    """None for what is no song, and for a file that Supysonic has lost, whose size is -1."""
    size = _number(entry.get("size"))
    if not (song := _text(entry.get("id"))) or entry.get("isVideo") is True or size < 0:
        return None
    tags = xxh32_intdigest(ascii([entry.get(name) for name in _TAGS]).encode())
    return Song(
        id=song,
        path=_path(entry),
        stamp=(size, _number(entry.get("duration")), tags),
        cover=_text(entry.get("coverArt")) or None,
        plays=max(_number(entry.get("playCount")), 0),
        played_at=_time(entry.get("played")),
        starred=bool(entry.get("starred")),
        rating=rating if 1 <= (rating := _number(entry.get("userRating"))) <= 5 else None,
    )


def entries_in(holder: Any, *way: str) -> list[Entry]:
    """Servers leave an empty list out, and old ones give a list of one as its only item."""
    for name in way:
        holder = holder.get(name) if isinstance(holder, dict) else None
    return [x for x in (holder if isinstance(holder, list) else [holder]) if isinstance(x, dict)]


class _RepeatsError(Exception):
    """The server takes no notice of an offset."""


def _by_search(client: Client, query: str) -> Iterator[list[Entry]]:
    def page(offset: int) -> list[Entry]:
        counts = {"artistCount": 0, "albumCount": 0, "songCount": _PAGE, "songOffset": offset}
        return entries_in(client.call("search3", query=query, **counts), "searchResult3", "song")

    return _pages(page)


def _by_album(client: Client) -> Iterator[list[Entry]]:
    def page(offset: int) -> list[Entry]:
        reply = client.call("getAlbumList2", type="alphabeticalByName", size=_PAGE, offset=offset)
        return entries_in(reply, "albumList2", "album")

    for albums in _pages(page):
        for album in _ids(albums):
            yield _inside(client, "getAlbum", album, "album", "song")


def _by_folder(client: Client) -> Iterator[list[Entry]]:
    top = client.call("getIndexes")
    indexes = entries_in(top, "indexes", "index")
    entries = [x | {"isDir": True} for index in indexes for x in entries_in(index, "artist")]
    entries += entries_in(top, "indexes", "child")
    waiting, entered = set[str](), set[str]()
    while True:
        yield [x for x in entries if x.get("isDir") is not True]
        waiting |= set(_ids([x for x in entries if x.get("isDir") is True])) - entered
        if not waiting:
            return
        entered.add(folder := waiting.pop())
        entries = _inside(client, "getMusicDirectory", folder, "directory", "child")


def _inside(client: Client, method: str, holder: str, part: str, name: str) -> list[Entry]:
    try:
        return entries_in(client.call(method, id=holder), part, name)
    except RefusedError as error:
        if error.is_not_found:  # It went while we were listing.
            return []
        raise


def _pages(page: Callable[[int], list[Entry]]) -> Iterator[list[Entry]]:
    """Only an empty page is the last, since a server may give fewer than it is asked for."""
    offset, seen = 0, set[str]()
    while entries := page(offset):
        if seen.issuperset(ids := _ids(entries)):
            raise _RepeatsError
        seen.update(ids)
        offset += len(entries)
        yield entries


def _ids(entries: list[Entry]) -> list[str]:
    return [_text(entry.get("id")) for entry in entries]


def _path(entry: Entry) -> str:
    told = _SLASH.split(_text(entry.get("path")))
    made_up = [_SLASH.sub("_", _text(entry.get(name))) for name in ("artist", "album", "title")]
    names = [name for name in (told if any(told) else made_up) if name.strip(". ")]
    path, suffix = "/".join(names) or "untitled", _text(entry.get("suffix")).lower()
    lacks_suffix = suffix.isalnum() and not path.lower().endswith(f".{suffix}")
    return f"{path}.{suffix}" if lacks_suffix else path


def _text(value: object) -> str:
    return one_line(str(value)) if isinstance(value, str | int) else ""


def _number(value: Any) -> int:
    """0 for anything that is no number, or too large a one to store."""
    with suppress(ValueError, TypeError, OverflowError):
        if abs(number := int(value)) < 2**62:
            return number
    return 0


def _time(value: Any) -> float | None:
    try:
        at = datetime.fromisoformat(value)
    except (ValueError, TypeError):
        return None
    # Go's time that was never set is in the year 1.
    return at.replace(tzinfo=at.tzinfo or UTC).timestamp() if at.year > 1970 else None
