"""What proves that the playlist in some place is one that we made.

It tells of the world outside, which a restored backup does not put back, so it is kept beside the
store and not in it. It outlives its publication and any erasure, so it holds names only as digests.
"""

import hashlib
import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace

from undersong.connect.writing import replace_file
from undersong.store.database import Database


@dataclass(frozen=True, slots=True)
class Deed:
    mark: str
    """A random word, for a place that can bear one."""
    digests: Sequence[str] = ()
    """Of what we wrote there. While it is being replaced, of both the old and the new."""
    id: str | None = None
    name: str | None = None
    """With `id`, the digest of what a server called it when it was last seen."""


class Claim:
    """Our deed to one place. It is stored before the place is written, so no crash can lose it."""

    def __init__(self, database: Database, place: str) -> None:
        self._path = database.path.with_suffix(".deeds") / _digest(lines([place]))
        try:
            self.deed = Deed(**json.loads(self._path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            self.deed = Deed(secrets.token_hex(8))

    def covers(self, content: bytes) -> bool:
        """Whether this is just what we left there."""
        return _digest(content) in self.deed.digests

    @contextmanager
    def changing(self, old: bytes | None, new: bytes) -> Iterator[None]:
        """Around the writing, after which the place holds one or the other, whatever happens."""
        self._save(replace(self.deed, digests=[_digest(x) for x in (old, new) if x]))
        yield
        self._save(replace(self.deed, digests=[_digest(new)]))

    def seen_as(self, playlist_id: str, name: str) -> None:
        self._save(replace(self.deed, id=playlist_id, name=_digest(lines([name]))))

    def was_called(self, name: str) -> bool:
        return self.deed.name == _digest(lines([name]))

    def _save(self, deed: Deed) -> None:
        self._path.parent.mkdir(mode=0o700, exist_ok=True)
        replace_file(self._path, json.dumps(asdict(deed)).encode())
        self.deed = deed


def lines(entries: Sequence[str]) -> bytes:
    """A server's playlist as content for a `Claim`."""
    return "\n".join(entries).encode(errors="backslashreplace")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
