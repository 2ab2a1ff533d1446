"""What a playlist says of a track, whichever its format."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d)(?:[.,]\d+)?", re.ASCII)


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """Each text is empty where the playlist does not say."""

    location: str = ""
    """A path of any system, or a URI."""
    artist: str = ""
    title: str = ""
    """With no `artist`, it may hold both, as in "Artist - Title"."""
    album: str = ""
    duration_s: float | None = None
    start_s: float | None = None
    """With `end_s`, the part of an album image that is meant."""
    end_s: float | None = None

    @property
    def label(self) -> str:
        return " - ".join(filter(None, [self.artist, self.title]))


@dataclass(frozen=True, slots=True)
class Listing:
    entries: Iterable[Entry]
    title: str = ""
    encoding: str = "utf-8"
    bad_rows: Mapping[int, str] = field(default_factory=dict)
    """A clause for each line of a table that was left out."""
    parts: tuple[str, ...] = ()
    """The names of the playlists in a table that holds several."""

    def spellings(self, entry: Entry) -> Iterator[Entry]:
        """The entry as it was read, and as it would be had the encoding been guessed wrong.

        A few accents are too little to tell one code page from another, and a file's name may be
        bytes of none. The library knows how its music is spelt, so it can settle the matter.
        """
        yield entry
        texts = {name: getattr(entry, name) for name in ("location", "artist", "title", "album")}
        if self.encoding.lower().startswith("utf") or "".join(texts.values()).isascii():
            return
        for other in ("utf-8", "cp1252"):
            with suppress(UnicodeError):
                raw = {
                    k: text.encode(self.encoding, "surrogateescape") for k, text in texts.items()
                }
                again: dict[str, Any] = {k: raw[k].decode(other, "surrogateescape") for k in raw}
                yield replace(entry, **again)


def seconds(text: str, *, unit_s: float = 1.0) -> float | None:
    """A number of units, or a time such as 3:25. None for -1 and whatever else means unknown."""
    if clock := _CLOCK.fullmatch(text := unicodedata.normalize("NFKC", text).strip()):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + int(clock[3])
    if text.endswith("s"):
        text, unit_s = (text[:-2], 0.001) if text.endswith("ms") else (text[:-1], 1.0)
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number * unit_s if 0 <= number < math.inf else None
