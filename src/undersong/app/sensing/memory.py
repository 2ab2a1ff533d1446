"""What sensing remembers of one profile. Only its thread waits on the disk or the keyring."""

import threading
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from queue import Empty, SimpleQueue
from sqlite3 import Connection, DatabaseError

from undersong.app.sensing import key
from undersong.app.sensing.folder import Folder
from undersong.domain.errors import UndersongError
from undersong.guides.focus.concentration.estimator import Estimator
from undersong.store import sensing as store

Change = Callable[[Connection], object]

_CHECK_EVERY_S = 1.0
_LOCKED = (
    "The keyring did not answer, so applications and sites are not told apart for now; unlock it "
    "and turn sensing on again."
)


class Memory:
    def __init__(
        self, folder: Folder, profile: str, complain: Callable[[str], object], stop: threading.Event
    ) -> None:
        """`stop` is set if another process erases the folder."""
        self.estimator = Estimator()
        self.key: bytes | None = None
        self.asked: list[datetime] | None = None
        """When questions were put. None while unknown, and then none may be."""
        self._folder, self._profile, self._complain, self._stop = folder, profile, complain, stop
        self._changes: SimpleQueue[tuple[Change, bool] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="sensing store", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def write(self, change: Change, *, teaches: bool = False) -> None:
        self._changes.put((change, teaches))

    def close(self) -> None:
        """Returns when every change is on disk."""
        self._changes.put(None)
        self._thread.join()

    def _work(self) -> None:
        self._attempt(self._load)
        while self._folder.path.exists():
            try:
                if (item := self._changes.get(timeout=_CHECK_EVERY_S)) is None:
                    return
            except Empty:
                continue
            self._attempt(self._apply, *item)
        self._stop.set()

    def _load(self) -> None:
        self.key = key.obtain(self._folder.key)
        if self.key is None:
            self._complain(_LOCKED)
        with closing(store.open_at(self._folder.database)) as database, database.read() as db:
            self.estimator = Estimator(store.examples(db, self._profile))
            self.asked = store.asked(db, self._profile)

    def _apply(self, change: Change, teaches: bool) -> None:
        # Closing the file each time empties its write-ahead log of counts that have been dropped.
        with closing(store.open_at(self._folder.database)) as database, database.write() as db:
            change(db)
            if teaches:
                # Refitting, because AROW cannot unlearn an answer that was replaced.
                self.estimator = Estimator(store.examples(db, self._profile))

    def _attempt(self, task: Callable[..., object], *arguments: object) -> None:
        try:
            task(*arguments)
        except UndersongError as error:
            self._complain(f"Sensing cannot keep what it learns. {error}")
        except (OSError, DatabaseError, ValueError, TypeError):
            self._complain(
                f"Sensing cannot use {self._folder.path}; check the disk, or erase sensing."
            )
