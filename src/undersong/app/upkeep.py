"""Scanning and watching the folders in the background, while music plays."""

import logging
import threading
import time
from dataclasses import replace
from pathlib import Path

from undersong.app import folders
from undersong.app.library import Library
from undersong.app.scan import Progress, Scan
from undersong.domain.errors import UndersongError

_LOOK_EVERY_S = 2.0
# Brings back missing files and tries unreadable ones again. With no change it only lists.
_RESCAN_EVERY_S = 600.0
_SOON_S = 10.0
# A scan that is stuck on a dead drive does not keep the program from ending.
_CLOSE_WITHIN_S = 5.0


class Upkeep:
    """Two threads, so that a drive is seen to go or come even in the middle of a long scan."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._scan: Scan | None = None
        self._paused: Progress | None = None
        """How far the scan had got. Pausing stops it, so that it holds up no other."""
        self._due = time.monotonic() + _RESCAN_EVERY_S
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
        return self._paused or (scan.progress if scan else None)

    @property
    def idle(self) -> bool:
        return not (self._scan or self._wanted)

    @property
    def notices(self) -> list[str]:
        return [*self._offline.values(), *filter(None, [self._failure])]

    def scan(self, within: tuple[Path, ...] = ()) -> None:
        """Scan these folders, or all, next. A scan that is under way gives way and then resumes."""
        with self._changed:
            self._wanted = [within, *(other for other in self._wanted if other != within)]
            self._interrupt()

    def scan_soon(self) -> None:
        """Something has changed on disk. Whatever is changing it is given a moment to finish."""
        with self._changed:
            self._due = min(self._due, time.monotonic() + _SOON_S)
            self._changed.notify()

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
        self._scanner.join(_CLOSE_WITHIN_S)

    def _interrupt(self) -> None:
        if self._scan:
            self._scan.stop()
        self._changed.notify()

    def _keep_scanning(self) -> None:
        while next_up := self._await_turn():
            scan, within = next_up
            try:
                scan.run()
                self._failure = None
            except UndersongError as error:
                self._failure = str(error)
                self.scan_soon()
            except Exception:
                logging.exception("The scan met an error of Undersong's own.")
                self._failure = "The scan stopped on an error, which the terminal shows."
            with self._changed:
                self._scan = None
                if not scan.stopped:
                    self._wanted = [other for other in self._wanted if other != within]

    def _await_turn(self) -> tuple[Scan, tuple[Path, ...]] | None:
        with self._changed:
            while not self._closed.is_set():
                if time.monotonic() >= self._due:
                    self._due = time.monotonic() + _RESCAN_EVERY_S
                    self._wanted.append(())
                if self._wanted and not self._paused:
                    within = self._wanted[0]
                    self._scan = Scan(self._library.database, self._library.home.scan_lock, within)
                    return self._scan, within
                self._changed.wait(self._due - time.monotonic())
        return None

    def _keep_looking(self) -> None:
        while not self._closed.is_set():
            try:
                offline = folders.check_all(self._library.database, folders.GLANCE_S)
            except UndersongError as error:
                self._failure = str(error)
                self.scan_soon()  # Which withdraws the notice, once all is well.
            else:
                if back := tuple(self._offline.keys() - offline.keys()):
                    self.scan(back)
                self._offline = offline
            self._closed.wait(_LOOK_EVERY_S)
