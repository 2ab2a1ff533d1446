"""Names that every phone, watch and car accepts, and that take the place of no other file."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from undersong.connect.text import caseless
from undersong.names import one_line

# What FAT, exFAT and Android forbid, and "%" and "#", which many players read as part of a URI.
_FORBIDDEN = re.compile(r'["*/:<>?\\|%#\ufffd-\U0010ffff]+')
_DOS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)
# A name may have 255 bytes, but on Windows a whole path has only 260 characters.
_LONGEST_STEM_BYTES = 120


def portable(text: str) -> str:
    """The text as the stem of a file's name, which is neither hidden nor empty."""
    stem = " ".join(_FORBIDDEN.sub(" ", unicodedata.normalize("NFC", one_line(text))).split())
    stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").strip(". ")
    return f"_{stem}" if _DOS_DEVICE.match(stem) else stem or "playlist"


class Vacancies:
    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(map(caseless, taken))

    def take(self, stem: str, suffix: str) -> str:
        """The name itself if it is free, and otherwise with (2), (3) and so on."""
        names = (f"{stem} ({n}){suffix}" if n > 1 else stem + suffix for n in count(1))
        name = next(name for name in names if caseless(name) not in self._taken)
        self._taken.add(caseless(name))
        return name
