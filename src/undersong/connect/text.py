"""Reading the small text files that people keep beside their music."""

from pathlib import Path

from undersong.domain.errors import UndersongError

# A few accented letters cannot tell dozens of code pages apart, but they can tell these.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]


class BadTextError(UndersongError):
    """The file was read, and cannot be used. The message is a clause that does not name it."""


def read_lines(path: Path, *, largest: int) -> list[str]:
    """The file's lines without the space around them, in whatever encoding it was saved."""
    import charset_normalizer

    with path.open("rb") as file:
        content = file.read(largest + 1)
    if len(content) > largest:
        raise BadTextError(f"it is larger than {largest:,} bytes")
    if (text := charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS).best()) is None:
        raise BadTextError("it is not text")
    return [line.strip() for line in str(text).splitlines()]
