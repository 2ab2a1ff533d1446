"""Scanning and watching the folders in the background, while music plays."""

import threading
from dataclasses import replace
from pathlib import Path

from undersong.app import folders
from undersong.app.library import Library
from undersong.app.scan import Progress, Report, Scan
from undersong.domain.errors import UndersongError

_LOOK_EVERY_S = 2.0
# Brings back missing files and tries unreadable ones again. With no change it only lists.
_RESCAN_EVERY_S = 600.0
# A scan that is stuck on a dead drive does not keep the program from ending.
_CLOSE_WITHIN_S = 5.0


class Upkeep:
    """Two threads, so that a drive is seen to go or come even in the middle of a long scan."""

    def __init__(self, library: Library) -> None:
        self.report: Report | None = None
        """Of the last scan that ran to its end."""
        self._library = library
        self._scan: Scan | None = None
        self._paused = False
        self._wanted: list[tuple[Path, ...]] = []
        self._offline: dict[Path, str] = {}
        self._failure: str | None = None
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._scanner = threading.Thread(target=self._keep_scanning, name="scan", daemon=True)

    def start(self) -> None:
        self._scanner.start()
        threading.Thread(target=self._keep_looking, name="roots", daemon=True).start()

    @property
    def progress(self) -> Progress | None:
        scan = self._scan
        return replace(scan.progress, paused=self._paused) if scan else None

    @property
    def notices(self) -> list[str]:
        return [*self._offline.values(), *filter(None, [self._failure])]

    def scan(self, within: tuple[Path, ...] = ()) -> None:
        """Scan these folders, or all, next. A scan that is under way gives way and then resumes."""
        with self._changed:
            self._wanted = [within, *(other for other in self._wanted if other != within)]
            if self._scan:
                self._scan.stop()
            self._changed.notify()

    def pause(self, paused: bool) -> None:
        with self._changed:
            self._paused = paused
            if self._scan:
                self._scan.paused = paused

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            if self._scan:
                self._scan.stop()
            self._changed.notify()
        self._scanner.join(_CLOSE_WITHIN_S)

    def _keep_scanning(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._wanted or self._closed.is_set(), _RESCAN_EVERY_S
                )
                if self._closed.is_set():
                    return
                within = self._wanted[0] if self._wanted else ()
                self._scan = scan = Scan(
                    self._library.database, self._library.home.scan_lock, within
                )
                scan.paused = self._paused
            try:
                report, self._failure = scan.run(), None
            except UndersongError as error:
                report, self._failure = None, str(error)
            with self._changed:
                self._scan = None
                if not scan.stopped:
                    self.report = report
                    self._wanted = [other for other in self._wanted if other != within]

    def _keep_looking(self) -> None:
        while not self._closed.is_set():
            try:
                before, self._offline = self._offline, folders.check_all(self._library.database)
            except UndersongError as error:
                self._failure = str(error)
            else:
                if back := tuple(before.keys() - self._offline.keys()):
                    self.scan(back)
            self._closed.wait(_LOOK_EVERY_S)
