"""What a playlist says of a track, whichever its format."""

import math
import re
from dataclasses import dataclass

# Three digits of hours are more than any track needs, and keep the sum a small number.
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
    entries: list[Entry]
    title: str = ""
    encoding: str = "utf-8"


def seconds(text: str, *, unit_s: float = 1.0) -> float | None:
    """A number of units, or a time such as 3:25. None for -1 and whatever else means unknown."""
    if clock := _CLOCK.fullmatch(text.strip()):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + int(clock[3])
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number * unit_s if 0 <= number < math.inf else None
