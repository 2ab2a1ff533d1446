"""The objects of a JSON array or of JSON lines, one at a time, however large the file."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from typing import IO, Any

from undersong.connect.histories.plays import MOST_PLAYS
from undersong.connect.histories.unpacking import LARGEST_UNPACKED, pieces
from undersong.connect.tables import BadTableError

_CHUNK = 1 << 17
_LARGEST_VALUE = 1 << 26
"""Characters. Only an object that wraps a whole history comes near it."""
_MOST_ITEMS = 8_000_000
"""In one value. However short, each takes about 70 bytes once it is read."""
_DEEPEST = 100
_LONGEST_GAP = 10**7
"""Characters between two values."""
# Comments and code fences come with files that were passed on by hand.
_BETWEEN = re.compile(r"(?:[\s,\x1a\ufeff]++|(?:```|//|#)[^\r\n]*+)*+")
_UP_TO_OBJECT = re.compile(r"[\s,]*(?=\{)")
_START = re.compile(_BETWEEN.pattern + r"""(?:[\[\s]*+\{\s*["'}]|\[[\[\]\s]*+$)""")
_WRAPPERS = "recenttracks", "track", "scrobbles", "payload", "listens", "plays", "items", "data"
"""Where the pages of Last.fm's and ListenBrainz's APIs, and tools that save them, keep plays."""
_TOO_DEEP = "its JSON is too deep or has too long a number to be a history"
_TOO_MANY = f"it has more than {MOST_PLAYS:,} records, so split it"
_TOO_LARGE = f"it holds more than {LARGEST_UNPACKED:,} bytes, so split it"
_decode = json.JSONDecoder().raw_decode


class BadJsonError(BadTableError):
    """Its `line` is the file's own, where a fault in the columns has only a record's place."""


def is_json(start: bytes) -> bool:
    text = start.decode(json.detect_encoding(start), "replace")
    return _START.match(text) is not None


def check_size(file: IO[bytes], name: str, key: str, sample: Sequence[Any]) -> None:
    """Refuse what `records` would, many times sooner, by counting a key that each record has.

    A record may have it again further in, as often as any of the `sample` does.
    """
    mark, size, marks = f"{json.dumps(key, ensure_ascii=False)}:", 0, 0
    each = max(json.dumps(record, ensure_ascii=False).count(mark) for record in sample)
    for piece in pieces(file):
        size, marks = size + len(piece), marks + piece.count(mark.encode(errors="replace"))
        if size > LARGEST_UNPACKED:
            raise BadJsonError(name, _TOO_LARGE)
        if marks > each * MOST_PLAYS:
            raise BadJsonError(name, _TOO_MANY)


def records(file: IO[bytes], name: str) -> Iterator[tuple[int, Any]]:
    """Each value with its first line. A broken line of JSON lines gives None."""
    text, depth, count = _Text(file, name), 0, 0
    while sign := text.next_sign():
        if sign in "[]":
            depth += 1 if sign == "[" else -1
            if abs(depth) > _DEEPEST:
                raise BadJsonError(name, _TOO_DEEP, text.line())
            text.place += 1
            count += sign == "["
        else:
            for line, value in text.values(may_skip_line=not depth):
                if isinstance(value, dict) and value.keys().isdisjoint(_WRAPPERS):
                    count += 1
                    yield line, value
                else:
                    count += len(inner := _unwrapped(value)) or 1
                    yield from ((line, record) for record in inner)
        if count > MOST_PLAYS:
            raise BadJsonError(name, _TOO_MANY)
    if depth:
        raise BadJsonError(name, "it is cut short, so download it again", text.line())


def _unwrapped(value: Any) -> list[Any]:
    if isinstance(value, dict):
        for wrapper in _WRAPPERS:
            inner = value.get(wrapper)
            if isinstance(inner, list):
                return inner
            if isinstance(inner, dict) and any(isinstance(inner.get(w), list) for w in _WRAPPERS):
                return _unwrapped(inner)
    return [value]


class _Text:
    """A window that moves over the file."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name = file, name
        file.seek(0)
        self._decoder = codecs.getincrementaldecoder(json.detect_encoding(file.read(4)))()
        file.seek(0)
        self._text, self._line, self._counted, self._bytes = "", 1, 0, 0
        self.place = 0

    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self.place)
        self._counted = self.place
        return self._line

    def next_sign(self) -> str:
        """Move past spaces and commas. Empty at the end of the file."""
        gap = 0
        while gap <= _LONGEST_GAP:
            if between := _BETWEEN.match(self._text, self.place):
                gap, self.place = gap + between.end() - self.place, between.end()
            if self.place < len(self._text) or not self._extend():
                return self._text[self.place : self.place + 1]
        clause = f"it is blank for more than {_LONGEST_GAP:,} characters, so download it again"
        raise BadJsonError(self._name, clause, self.line())

    def values(self, *, may_skip_line: bool) -> Iterator[tuple[int, Any]]:
        """The next value, and the whole objects that follow it in the window, with their lines."""
        yield self.line(), self._value(may_skip_line=may_skip_line)
        text, place, counted, line = self._text, self.place, self._counted, self._line
        while gap := _UP_TO_OBJECT.match(text, place):
            start = gap.end()
            try:
                value, place = _decode(text, start)
            except (ValueError, RecursionError):
                break  # The next call meets it again, and reads on or says why not.
            line, counted = line + text.count("\n", counted, start), start
            yield line, value
        self.place, self._counted, self._line = place, counted, line

    def _value(self, *, may_skip_line: bool) -> Any:
        while True:
            try:
                value, self.place = _decode(self._text, self.place)
            except json.JSONDecodeError as error:
                # No token spans lines, so only an error on the window's last line may be its edge.
                into = error.pos - self.place
                if self._text.find("\n", error.pos) < 0 and self._extend():
                    continue
                rest = self._text[self.place : self.place + _CHUNK].partition("\n")[0]
                if may_skip_line and rest.strip() != "{":
                    self.place += len(rest)
                    return None
                self.place += into
                clause = "its JSON is broken or cut short, so correct it or download it again"
                raise BadJsonError(self._name, clause, self.line()) from error
            except (RecursionError, ValueError) as error:
                raise BadJsonError(self._name, _TOO_DEEP, self.line()) from error
            return value

    def _extend(self) -> bool:
        """Drop what is behind, and read at least as much again as is left."""
        line, left = self.line(), self._text[self.place :]
        content = self._file.read(max(_CHUNK, len(left)))
        self._bytes += len(content)
        if self._bytes > LARGEST_UNPACKED:
            raise BadJsonError(self._name, _TOO_LARGE)
        try:
            self._text = left + self._decoder.decode(content, final=not content)
        except UnicodeDecodeError as error:
            line += left.count("\n") + content.count(b"\n", 0, error.start)
            clause = "it is not in UTF-8, as JSON must be, so save it in that encoding"
            raise BadJsonError(self._name, clause, line) from error
        crowded = len(self._text) > _MOST_ITEMS and sum(map(self._text.count, ",[{")) > _MOST_ITEMS
        if crowded or len(left) > _LARGEST_VALUE:
            clause = "one value of its JSON is too large to read at once, so split it"
            raise BadJsonError(self._name, clause, line)
        self.place = self._counted = 0
        return bool(content)
