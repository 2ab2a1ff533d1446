"""Reading the small text files that people keep beside their music."""

from pathlib import Path

from undersong.domain.errors import UndersongError


class BadTextError(UndersongError):
    """The file was read, and cannot be used. The message is a clause that does not name it."""


def read_lines(path: Path, *, largest: int) -> list[str]:
    """The file's lines without the space around them, in whatever encoding it was saved."""
    import chardet

    with path.open("rb") as file:
        content = file.read(largest + 1)
    if len(content) > largest:
        raise BadTextError(f"it is larger than {largest:,} bytes")
    found = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=largest)
    if found["encoding"] is None:
        raise BadTextError("it is not text")
    return [line.strip() for line in content.decode(found["encoding"], "replace").splitlines()]
