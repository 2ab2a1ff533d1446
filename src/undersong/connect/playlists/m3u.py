"""M3U and M3U8: a location a line, each after the remarks that describe it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from undersong.connect.playlists import vlc
from undersong.connect.playlists.entry import Entry, Listing, seconds
from undersong.connect.playlists.locations import as_line, without_remark
from undersong.connect.text import BadTextError
from undersong.names import one_line

_LINE = re.compile(r"[^\s\x1a][^\r\n]*")
_TITLE = re.compile(r"#PLAYLIST:([^\r\n]*)", re.IGNORECASE)
_DIRECTIVE = re.compile(r"#\s*(EXT[\w-]*)\s*:\s*(.*)", re.IGNORECASE)
# Attributes may follow the duration, and their quoted values may hold commas.
_INFO = re.compile(r'([^\s,]*)(?:"[^"]*"|[^,"])*+,?(.*)')


def write(entries: Iterable[Entry], title: str, remark: str) -> str:
    """There is no title in it, since players go by the file's name."""
    lines = ["#EXTM3U", f"# {remark}"] if remark else ["#EXTM3U"]
    for entry in entries:
        lines.append(f"#EXTINF:{round(entry.duration_s or -1)},{one_line(entry.label)}")
        lines += [f"#EXTVLCOPT:{option}" for option in vlc.options(entry)]
        lines.append(as_line(entry.location))
    return "\n".join(lines) + "\n"


def parse(text: str) -> Listing:
    title = _TITLE.search(text)
    return Listing(_entries(text), title[1].strip() if title else "")


def _entries(text: str) -> Iterator[Entry]:
    coming = Entry()
    # Lists that were joined end to end have a byte order mark at each seam.
    for found in _LINE.finditer(text.replace("\ufeff", "")):
        if directive := _DIRECTIVE.fullmatch(line := found[0].rstrip()):
            coming = _described(coming, directive[1].upper(), directive[2])
        elif not line.startswith("#"):
            yield replace(coming, location=without_remark(line))
            coming = Entry()


def _described(entry: Entry, directive: str, value: str) -> Entry:
    match directive:
        case "EXTINF" if info := _INFO.fullmatch(value):
            # A second one means that the location between them was taken out.
            entry = Entry() if entry.title else entry
            return replace(entry, duration_s=seconds(info[1]), title=info[2].strip())
        case "EXTART":
            return replace(entry, artist=value)
        case "EXTALB":
            return replace(entry, album=value)
        case "EXTVLCOPT":
            return vlc.with_option(entry, value)
        case "EXT-X-TARGETDURATION" | "EXT-X-STREAM-INF":
            raise BadTextError("it lists the pieces of a stream, not tracks")
    return entry
