"""A file's bytes as FFmpeg sees them.

Python does the reading, for FFmpeg's demuxers often take a failed read for the end of the
data, and half a track would be stored as the whole. Nor can a file's name be taken for a
protocol or a pattern, since FFmpeg never sees it.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from undersong.audio.reading.formats import SUFFIXES
from undersong.audio.reading.trailers import audio_end
from undersong.domain.errors import BadAudioError, ReadError, cause


class Source:
    """The first `size` bytes of a file. A failed read is kept in `failure`, and ends the data."""

    def __init__(self, file: BinaryIO, size: int, suffix: str) -> None:
        # The suffix breaks ties when FFmpeg guesses the container.
        self.name = "audio" + (suffix if suffix in SUFFIXES else "")
        self.size = size
        self.failure: OSError | None = None
        self._file = file
        self._position = 0

    def hide_appended_tags(self) -> None:
        self.size = audio_end(self._read_at, self.size)

    def read(self, count: int, /) -> bytes:
        data = self._read_at(self._position, min(count, self.size - self._position))
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        position = offset + {os.SEEK_CUR: self._position, os.SEEK_END: self.size}.get(whence, 0)
        if position < 0:
            return -1  # A damaged header can ask for this, and FFmpeg expects C's answer.
        self._position = position
        return position

    def tell(self) -> int:
        return self._position

    def _read_at(self, offset: int, count: int) -> bytes:
        if count <= 0 or self.failure:
            return b""
        try:
            self._file.seek(offset)
            data = self._file.read(count)
        except OSError as error:
            self.failure = error
            return b""
        if not data:
            self.failure = OSError("the file shrank while it was being read")
        return data


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Open a file. If a read fails, leaving the block raises ReadError, whatever else happened."""
    try:
        # Opening a named pipe would wait for ever.
        if not stat.S_ISREG((status := path.stat()).st_mode):
            raise BadAudioError("it is not an ordinary file")
        file = path.open("rb", buffering=0)
    except OSError as error:
        raise _read_error(error) from error
    with file:
        if not status.st_size:
            raise BadAudioError("the file is empty")
        source = Source(file, status.st_size, path.suffix.lower())
        try:
            yield source
        finally:
            if source.failure:
                raise _read_error(source.failure) from source.failure


def _read_error(error: OSError) -> ReadError:
    if isinstance(error, FileNotFoundError):
        return ReadError("the file is no longer there")
    return ReadError(cause(error) or "the file could not be read")
