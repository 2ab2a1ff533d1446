"""A playlist file. It is ours for as long as it holds the very bytes that we wrote."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from undersong.app.exporting.lists import check_target, content_for, prefixes_for
from undersong.app.publishing.claim import Claim
from undersong.connect.patience import patiently
from undersong.connect.writing import replace_file
from undersong.domain.errors import UndersongError
from undersong.domain.publication import InFile
from undersong.domain.remote import server_of
from undersong.domain.track import Track
from undersong.store import holdings
from undersong.store.database import Database

# Long enough for a drive that sleeps to spin up.
_ANSWER_WITHIN_S = 30.0


class FileTarget:
    def __init__(self, database: Database, outlet: InFile, name: str, claim: Claim) -> None:
        self._database, self._outlet, self._claim = database, outlet, claim
        self._path, self._name = Path(outlet.path), name
        self._renamed = tuple(os.path.join(x.old, "") for x in prefixes_for(outlet.prefixes))  # noqa: PTH118

    def stock(self) -> Collection[str]:
        with self._database.read() as db:
            return [x.track for x in holdings.every(db) if self._can_name(x.path)]

    def has(self, copy: Track) -> bool:
        if not self._can_name(copy.path):
            return False
        is_here = copy.source == "local"
        return not is_here or patiently(os.path.isfile, Path(copy.path), _ANSWER_WITHIN_S)

    def put(self, tracks: Sequence[Track]) -> None:
        real, old = patiently(_read, self._path, _ANSWER_WITHIN_S)
        if old is not None and not self._claim.covers(old):
            raise UndersongError(
                f"{self._path} is not as Undersong published it, so it is left alone; "
                "move it away, or name another file."
            )
        relative, prefixes = self._outlet.relative, self._outlet.prefixes
        new = content_for(
            self._path, tracks, title=self._name, relative=relative, prefixes=prefixes
        )
        with self._claim.changing(old, new):
            replace_file(real, new)

    def remove(self) -> bool:
        real, old = patiently(_read, self._path, _ANSWER_WITHIN_S)
        if ours := old is not None and self._claim.covers(old):
            real.unlink()
        return ours

    def _can_name(self, path: str) -> bool:
        """A list for another machine keeps to the folders that were given a name there."""
        if path.startswith(self._renamed):
            return True
        return (self._outlet.relative or not self._renamed) and not server_of(path)


def _read(path: Path) -> tuple[Path, bytes | None]:
    """The file behind any link, and its content if it is there."""
    real = check_target(path)
    return real, real.read_bytes() if real.exists() else None
