"""Having an index at hand: loading it for a command, and keeping it fresh behind a server."""

import threading

from undersong.app import shelf
from undersong.app.browsing.building import build
from undersong.app.browsing.index import Index
from undersong.app.duty import Duty
from undersong.app.routine import Routine
from undersong.store import listing, stamps
from undersong.store.database import Database
from undersong.store.snapshots import INDEX

_VERSION = "3"
"""Raise it when the index of an unchanged library would come out differently."""

_FEW = 500
"""So many files are indexed in the time of a keystroke, and need no snapshot or worker."""

# The first track starts before an index is made, unless it is asked for sooner.
_HEAD_START_S, _LOOK_EVERY_S = 1.0, 2.0
# While a scan goes on, indexing takes at most one part in so many of the time: more when in use.
_IDLE_DUTY, _BUSY_DUTY = 10, 2


def load(database: Database) -> Index:
    """From its snapshot, unless the library has changed since."""
    saved = _saved(database)
    with database.read() as db:
        stamp = stamps.read(db).library
        if saved and saved.stamp == stamp:
            return saved
        index = build(listing.every(db), stamp)
    if len(index.tracks) >= _FEW:
        shelf.snapshots(database).save(INDEX, _VERSION, index.arrays())
    return index


class Browser(Routine):
    """Answers from the index that it has, even the last run's, while a newer one is made."""

    def __init__(self, database: Database) -> None:
        from undersong.app.builder import Builder  # A command's search needs no worker.

        super().__init__("browsing", self._catch_up, first_s=_HEAD_START_S, retry_s=_LOOK_EVERY_S)
        self._database, self._builder = database, Builder(database)
        self._index: Index | None = None
        self._indexing, self._loading, self._asked = Duty(), threading.Lock(), False

    @property
    def index(self) -> Index:
        """That of a small library is made on the spot, and so is never behind."""
        behind = self._behind()
        if self._index is None or (behind and self._is_small()):
            return self._load()
        if behind:
            self._asked = True
            self.wake()
        return self._index

    def close(self) -> None:
        self._builder.close()
        super().close()

    def _catch_up(self) -> float:
        if self._behind():
            if rest_s := self._indexing.rest_s(_BUSY_DUTY if self._asked else _IDLE_DUTY):
                return rest_s
            self._asked = False
            self._load()
        return _LOOK_EVERY_S

    def _behind(self) -> bool:
        self._index = self._index or _saved(self._database)
        return not self._index or self._index.stamp != shelf.revision(self._database).library

    def _is_small(self) -> bool:
        with self._database.read() as db:
            return listing.fewer_than(db, _FEW)

    def _load(self) -> Index:
        with self._loading:
            if self._index is None or self._behind():
                with self._indexing:
                    self._index = self._built_apart() or load(self._database)
            return self._index

    def _built_apart(self) -> Index | None:
        """None for a small library, and if the worker fails or leaves no snapshot."""
        if self._is_small():
            return None
        stamp = self._builder.run(_build, background=self._index is not None)
        return saved if (saved := _saved(self._database)) and saved.stamp == stamp else None


def _saved(database: Database) -> Index | None:
    arrays = shelf.snapshots(database).load(INDEX, _VERSION)
    return Index.of(arrays) if arrays else None


def _build(database: Database) -> int:
    return int(load(database).stamp.item())
