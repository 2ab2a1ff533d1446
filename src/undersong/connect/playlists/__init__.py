"""Playlists as other players read and write them: M3U, PLS, XSPF and CSV."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from undersong.connect.playlists import m3u, pls, table, xspf
from undersong.connect.playlists.entry import Entry
from undersong.connect.playlists.locations import Prefix, relative
from undersong.domain.track import Track

__all__ = ["FORMATS", "Prefix", "form_of", "is_playlist", "render"]


@dataclass(frozen=True, slots=True)
class Format:
    media_type: str
    write: Callable[[Sequence[Entry], str], str]


FORMATS = {
    "m3u8": Format("audio/x-mpegurl", m3u.write),
    "m3u": Format("audio/x-mpegurl", m3u.write),
    "pls": Format("audio/x-scpls", pls.write),
    "xspf": Format("application/xspf+xml", xspf.write),
    "csv": Format("text/csv", table.write),
}
"""By the ending of a file's name."""


def form_of(path: PurePath) -> str:
    return path.suffix.lower().removeprefix(".")


def is_playlist(path: PurePath) -> bool:
    """Whether its name leaves no doubt. A CSV may as well be a history or the weather."""
    return form_of(path) in FORMATS.keys() - {"csv"}


def render(
    tracks: Sequence[Track],
    form: str,
    *,
    title: str,
    relative_to: Path | None = None,
    prefixes: Sequence[Prefix] = (),
) -> bytes:
    """A playlist in one of `FORMATS`, as UTF-8.

    A path is rewritten by the longest prefix that covers it, or else made relative, if asked.
    """
    longest_first = sorted(prefixes, key=lambda prefix: -len(prefix.old.parts))

    def locate(path: str) -> str:
        for prefix in longest_first:
            if prefix.covers(path):
                return prefix.rewrite(path)
        return relative(path, relative_to) if relative_to else path

    entries = [
        Entry(
            location=locate(track.path),
            artist=track.artist or "",
            title=track.name,
            album=track.album or "",
            duration_s=track.duration_s,
            start_s=track.start_s,
            end_s=track.end_s,
        )
        for track in tracks
    ]
    return FORMATS[form].write(entries, title).encode()
