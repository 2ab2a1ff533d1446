"""Scanning and watching the folders in the background, while music plays."""

import logging
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from undersong.app import folders
from undersong.app.library import Library
from undersong.app.routine import Routine
from undersong.app.scan import Progress, Scan, Touched
from undersong.app.servers.polling import Poll
from undersong.app.watching.watcher import Means, Watcher
from undersong.connect.folders import Sight, folder_of
from undersong.domain.errors import UndersongError
from undersong.domain.remote import server_of
from undersong.store import census, roots

# While a drive is offline. One that goes is noticed anyway when a track is wanted from it.
_LOOK_EVERY_S = 2.0
_SELDOM = 10
# Missing files are sought again, and unreadable ones tried again.
_RETRY_EVERY_S = 600.0
_SOON_S = 10.0


class Upkeep:
    """One thread scans and one sees drives go or come, even meanwhile. Folders have watchers."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._scan: Scan | None = None
        self._paused: Progress | None = None
        """How far the scan had got. Pausing stops it, so that it holds up no other."""
        self._retry_at = time.monotonic() + _RETRY_EVERY_S
        self._wanted: list[tuple[Path, ...]] = []
        self._touched: Touched = {}
        self._watchers: dict[Path, Watcher] = {}
        self._failure: str | None = None
        self.offline: dict[Path, str] = {}
        """The trouble with each folder that has some."""
        self._poll = Poll(library.database, partial(self._touch, touched=None))
        self._not_before = 0.0
        self._unwatched: set[Path] = set()
        self._lock, self._closed = threading.RLock(), False
        self._scanning = Routine("scan", self._scan_next, retry_s=_SOON_S)
        self._looking = Routine("roots", self._look, retry_s=_LOOK_EVERY_S * _SELDOM)

    def start(self) -> None:
        for routine in self._scanning, self._poll, self._looking:
            routine.start()

    @property
    def progress(self) -> Progress | None:
        scan = self._scan
        return self._paused or (scan.progress if scan else None)

    @property
    def idle(self) -> bool:
        return not (self._scan or self._wanted or self._touched)

    @property
    def notices(self) -> list[str]:
        return [
            *self.offline.values(),
            *self._poll.offline.values(),
            *filter(None, [self._failure]),
        ]

    def means(self, root: Path) -> Means | None:
        """How changes under this root are noticed, once they are."""
        return watcher.means if (watcher := self._watchers.get(root)) else None

    def scan(self, within: tuple[Path, ...] = (), *, after_s: float = 0.0) -> None:
        """Scan these folders, or all, next. A scan that is under way gives way and then resumes."""
        with self._lock:
            self._not_before = time.monotonic() + after_s
            self._wanted = [within, *(other for other in self._wanted if other != within)]
            self._interrupt()

    def scan_soon(self) -> None:
        """A file was not as we knew it. Whatever is changing it is given a moment to finish."""
        with self._lock:
            self._retry_at = min(self._retry_at, time.monotonic() + _SOON_S)
            self._scanning.wake()
        self._poll.doubt()
        self.look_now()

    def look_now(self) -> None:
        """The roots may have changed."""
        self._looking.wake()

    def pause(self, paused: bool) -> None:
        with self._lock:
            if paused != bool(self._paused):
                progress = self.progress
                self._paused = replace(progress, paused=True) if paused and progress else None
                self._interrupt()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._interrupt()
            for watcher in self._watchers.values():
                watcher.close()
        for routine in self._looking, self._poll, self._scanning:
            routine.close()

    def _interrupt(self) -> None:
        if self._scan:
            self._scan.stop()
        self._scanning.wake()

    def _touch(self, root: Path, touched: set[str] | None) -> None:
        """Have these folders scanned, or all of the root. A scan under way takes folders in."""
        with self._lock:
            if touched is not None:
                self._touched.setdefault(root, set()).update(touched)
            elif (root,) not in self._wanted:
                self._wanted.append((root,))
            self._scanning.wake()

    def _take_touched(self) -> Touched:
        with self._lock:
            taken, self._touched = self._touched, {}
        return taken

    def _watch(self, root: Path, sights: Mapping[str, Sight], patterns: list[str]) -> None:
        with self._lock:
            if server_of(root):
                self._poll.listed(root)
                # A scan of more than the server has seen to it.
                if self._scan and self._scan.within != (root,) and (root,) in self._wanted:
                    self._wanted.remove((root,))
            elif not self._closed:
                if root not in self._watchers:
                    self._watchers[root] = Watcher(root, partial(self._touch, root))
                self._watchers[root].watch(sights, patterns)

    def _scan_next(self) -> float:
        database, lock = self._library.database, self._library.home.scan_lock
        with self._lock:
            if time.monotonic() >= self._retry_at:
                self._retry_at = time.monotonic() + _RETRY_EVERY_S
                self._retry()
            if (early_s := self._not_before - time.monotonic()) > 0:
                return early_s
            if self._closed or self._paused or self.idle:
                return self._retry_at - time.monotonic()
            within = next(iter(self._wanted), None)
            scan = self._scan = Scan(
                database, lock, within, news=self._take_touched, on_listed=self._watch
            )
        self._run(scan)
        return 0

    def _run(self, scan: Scan) -> None:
        again = False
        try:
            scan.run()
            self._failure = None
        except UndersongError as error:
            self._failure, again = str(error), True
        except Exception:
            logging.exception("The scan met an error of Undersong's own.")
            self._failure = "The scan stopped on an error, which the terminal shows."
        with self._lock:
            if again:
                self._not_before = time.monotonic() + _SOON_S
            if again or scan.stopped:
                for root, touched in scan.touched.items():
                    self._touch(root, touched)
            else:
                self._wanted = [other for other in self._wanted if other != scan.within]
            self._scan = None

    def _retry(self) -> None:
        try:
            with self._library.database.read() as db:
                for root, path in census.loose_ends(db):
                    self._touched.setdefault(root, set()).add(folder_of(path))
        except UndersongError as error:
            self._report(error)

    def _report(self, error: UndersongError) -> None:
        self._failure = str(error)
        with self._lock:
            if self.idle:
                self.scan()  # Which withdraws the notice, once all is well.

    def _look(self) -> float:
        try:
            self._follow_roots()
        except UndersongError as error:
            self._report(error)
        urgent = self.offline or (self._unwatched and not self._failure)
        return _LOOK_EVERY_S * (1 if urgent else _SELDOM)

    def _follow_roots(self) -> None:
        """Scan any that is back, or that has no watcher and had none last time either."""
        offline = folders.check_all(
            self._library.database, folders.GLANCE_S, only=lambda root: not root.server
        )
        with self._library.database.read() as db:
            there = {root.path for root in roots.every(db) if not root.server} - offline.keys()
            patterns = roots.exclusions(db)
        with self._lock:
            for root in self._watchers.keys() - there:
                self._watchers.pop(root).close()
            if back := tuple(there.intersection(self.offline)):
                self.scan(back)
            self.offline = offline
            overdue, self._unwatched = self._unwatched, there - self._watchers.keys()
            if self.idle and not self._failure:
                outdated = {x for x, seen in self._watchers.items() if seen.patterns != patterns}
                for root in outdated | (self._unwatched & overdue):
                    self._touch(root, None)
