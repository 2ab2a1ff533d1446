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
# A scan that is stuck on a dead drive does not keep the program from ending.
_CLOSE_WITHIN_S = 5.0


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
        self._changed = threading.Condition()
        self._closed, self._look_now = threading.Event(), threading.Event()
        self._scanner = threading.Thread(target=self._keep_scanning, name="scan", daemon=True)

    def start(self) -> None:
        self._scanner.start()
        self._poll.start()
        threading.Thread(target=self._keep_looking, name="roots", daemon=True).start()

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
        with self._changed:
            self._not_before = time.monotonic() + after_s
            self._wanted = [within, *(other for other in self._wanted if other != within)]
            self._interrupt()

    def scan_soon(self) -> None:
        """A file was not as we knew it. Whatever is changing it is given a moment to finish."""
        with self._changed:
            self._retry_at = min(self._retry_at, time.monotonic() + _SOON_S)
            self._changed.notify()
        self._poll.doubt()
        self.look_now()

    def look_now(self) -> None:
        """The roots may have changed."""
        self._look_now.set()

    def pause(self, paused: bool) -> None:
        with self._changed:
            if paused != bool(self._paused):
                progress = self.progress
                self._paused = replace(progress, paused=True) if paused and progress else None
                self._interrupt()

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._interrupt()
            for watcher in self._watchers.values():
                watcher.close()
        self.look_now()
        self._poll.close()
        self._scanner.join(_CLOSE_WITHIN_S)

    def _interrupt(self) -> None:
        if self._scan:
            self._scan.stop()
        self._changed.notify()

    def _touch(self, root: Path, touched: set[str] | None) -> None:
        """Have these folders scanned, or all of the root. A scan under way takes folders in."""
        with self._changed:
            if touched is not None:
                self._touched.setdefault(root, set()).update(touched)
            elif (root,) not in self._wanted:
                self._wanted.append((root,))
            self._changed.notify()

    def _take_touched(self) -> Touched:
        with self._changed:
            taken, self._touched = self._touched, {}
        return taken

    def _watch(self, root: Path, sights: Mapping[str, Sight], patterns: list[str]) -> None:
        with self._changed:
            if server_of(root):
                self._poll.listed(root)
                # A scan of more than the server has seen to it.
                if self._scan and self._scan.within != (root,) and (root,) in self._wanted:
                    self._wanted.remove((root,))
            elif not self._closed.is_set():
                if root not in self._watchers:
                    self._watchers[root] = Watcher(root, partial(self._touch, root))
                self._watchers[root].watch(sights, patterns)

    def _keep_scanning(self) -> None:
        while scan := self._await_turn():
            again = False
            try:
                scan.run()
                self._failure = None
            except UndersongError as error:
                self._failure, again = str(error), True
            except Exception:
                logging.exception("The scan met an error of Undersong's own.")
                self._failure = "The scan stopped on an error, which the terminal shows."
            with self._changed:
                if again or scan.stopped:
                    for root, touched in scan.touched.items():
                        self._touch(root, touched)
                else:
                    self._wanted = [other for other in self._wanted if other != scan.within]
                self._scan = None
            if again:
                self._closed.wait(_SOON_S)

    def _await_turn(self) -> Scan | None:
        database, lock = self._library.database, self._library.home.scan_lock
        with self._changed:
            while not self._closed.is_set():
                if time.monotonic() >= self._retry_at:
                    self._retry_at = time.monotonic() + _RETRY_EVERY_S
                    self._retry()
                if (early_s := self._not_before - time.monotonic()) > 0:
                    self._changed.wait(early_s)
                    continue
                if (self._wanted or self._touched) and not self._paused:
                    within = next(iter(self._wanted), None)
                    self._scan = Scan(
                        database, lock, within, news=self._take_touched, on_listed=self._watch
                    )
                    return self._scan
                self._changed.wait(self._retry_at - time.monotonic())
        return None

    def _retry(self) -> None:
        try:
            with self._library.database.read() as db:
                for root, path in census.loose_ends(db):
                    self._touched.setdefault(root, set()).add(folder_of(path))
        except UndersongError as error:
            self._report(error)

    def _report(self, error: UndersongError) -> None:
        self._failure = str(error)
        with self._changed:
            if self.idle:
                self.scan()  # Which withdraws the notice, once all is well.

    def _keep_looking(self) -> None:
        unwatched = set[Path]()
        while not self._closed.is_set():
            self._look_now.clear()
            try:
                unwatched = self._look(overdue=unwatched)
            except UndersongError as error:
                self._report(error)
            urgent = self.offline or (unwatched and not self._failure)
            self._look_now.wait(_LOOK_EVERY_S * (1 if urgent else _SELDOM))

    def _look(self, overdue: set[Path]) -> set[Path]:
        """Gives the roots with no watcher. Any that had none last time either is scanned."""
        offline = folders.check_all(
            self._library.database, folders.GLANCE_S, only=lambda root: not root.server
        )
        with self._library.database.read() as db:
            there = {root.path for root in roots.every(db) if not root.server} - offline.keys()
            patterns = roots.exclusions(db)
        with self._changed:
            for root in self._watchers.keys() - there:
                self._watchers.pop(root).close()
            if back := tuple(there.intersection(self.offline)):
                self.scan(back)
            self.offline, unwatched = offline, there - self._watchers.keys()
            if self.idle and not self._failure:
                outdated = {x for x, seen in self._watchers.items() if seen.patterns != patterns}
                for root in outdated | (unwatched & overdue):
                    self._touch(root, None)
        return unwatched
