"""Reading the small text files that people keep beside their music."""

import unicodedata
from pathlib import Path

from undersong.domain.errors import UndersongError

# The first accent may come late, but hardly later than this.
_EXAMINED_BYTES = 4_000_000


class BadTextError(UndersongError):
    """The file was read, and cannot be used. The message is a clause that does not name it."""


def caseless(name: str) -> str:
    """A key that is the same for the file names which some system takes for one."""
    return unicodedata.normalize("NFC", name).casefold()


def encoding_of(content: bytes) -> str:
    """The encoding in which the text seems to have been saved."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(content, encoding_era=era, max_bytes=_EXAMINED_BYTES)["encoding"]
    if found is None:
        raise BadTextError("it is not text")
    return "utf-8" if found == "ascii" else found


def read_bytes(path: Path, *, largest: int) -> bytes:
    with path.open("rb") as file:
        content = file.read(largest + 1)
    if len(content) > largest:
        raise BadTextError(f"it is larger than {largest:,} bytes")
    return content


def read_lines(path: Path, *, largest: int) -> list[str]:
    """The file's lines without the space around them, in whatever encoding it was saved."""
    content = read_bytes(path, largest=largest)
    return [line.strip() for line in content.decode(encoding_of(content), "replace").splitlines()]
