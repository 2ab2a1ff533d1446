"""Watching one root: by the system's events where there are any, and otherwise by polling.

Either only casts suspicion on folders. Listing them shows whether their music has changed.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from undersong.app.watching.picture import Changes, Picture
from undersong.app.watching.settling import Settling
from undersong.connect import changes
from undersong.connect.exclusions import IGNORE_FILE
from undersong.connect.folders import Sight, folder_of

Means = Literal["events", "polling"]

# A file that has not grown for so long is taken to be whole.
_SETTLE_S = 1.5
_POLL_EVERY_S = 30.0
# Even events can go astray, so every folder is polled now and then.
_ROUNDS_PER_CHECK = 20
# After each piece of polling the drive rests so many times as long, which leaves it 3/4 free.
_REST = 3.0
_PIECE = 100
# A file that changes in place leaves its folder's time as it was, so folders are also listed: in
# each round the newest, where a copy may be under way, and a share of the rest, time allowing.
_NEWEST = 25
_LISTING_S = 2.0


class Watcher:
    """Tells `on_change` of the folders to scan, or with None that the whole root needs it."""

    def __init__(self, root: Path, on_change: Callable[[set[str] | None], object]) -> None:
        self.means: Means | None = None
        self.patterns: Sequence[str] = ()
        self._root, self._on_change = root, on_change
        self._baselines: deque[Picture] = deque(maxlen=1)
        self._hints: set[str | None] = set()
        self._hinting = threading.Lock()
        self._stirred, self._closed = threading.Event(), threading.Event()
        self._unlisted: list[str] = []
        self._late: set[str] = set()
        """Folders that came after the events began. The watch limit may have silenced them."""
        self._thread = threading.Thread(target=self._run, name=f"watching {root}", daemon=True)

    def watch(self, sights: Mapping[str, Sight], patterns: Sequence[str]) -> None:
        """Begin, or begin again, from what a scan of the whole root saw with these exclusions."""
        self.patterns = patterns
        self._baselines.append(Picture(self._root, sights))
        self._stirred.set()
        if self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._stirred.set()

    def _hint(self, path: str | None) -> None:
        with self._hinting:
            self._hints.add(path)
        self._stirred.set()

    def _run(self) -> None:
        unsubscribe = changes.subscribe(self._root, self._hint)
        self.means = "events" if unsubscribe else "polling"
        try:
            self._watch()
        except Exception:
            logging.exception("Watching %s met an error of Undersong's own.", self._root)
        finally:
            self.means = None
            if unsubscribe:
                unsubscribe()

    def _watch(self) -> None:
        picture, settling = self._baselines.pop(), Settling()
        polled_at = checked_at = time.monotonic()
        # What changed between the scan's listing and the first event is caught up with at once.
        checked_at -= _POLL_EVERY_S * _ROUNDS_PER_CHECK if self.means == "events" else 0
        while not self._closed.is_set():
            self._stirred.clear()
            if self._baselines:
                picture = self._baselines.pop()
            suspects, now = self._hinted(picture) | settling.waiting.keys(), time.monotonic()
            unheard = picture.afar | {x for x in self._late if x in picture}
            check_every_s = _POLL_EVERY_S * (_ROUNDS_PER_CHECK if self.means == "events" else 1)
            if now >= checked_at + check_every_s:
                polled_at = checked_at = now
                suspects |= self._poll(picture, picture.folders)
            elif now >= polled_at + _POLL_EVERY_S:
                polled_at = now
                suspects |= self._poll(picture, sorted(unheard))
            if suspects:
                with self._gently():
                    found = picture.compare(suspects, self.patterns)
                    self._pass_on(picture, settling.sift(found, time.monotonic()))
                self._closed.wait(_SETTLE_S)
            else:
                due = polled_at + _POLL_EVERY_S if unheard else checked_at + check_every_s
                self._stirred.wait(due - time.monotonic())

    def _hinted(self, picture: Picture) -> set[str]:
        with self._hinting:
            hints, self._hints = self._hints, set()
        if None in hints:
            return set(picture.folders)
        paths = list(filter(None, hints))
        ruled = tuple(folder_of(x) for x in paths if x.rpartition("/")[2] == IGNORE_FILE)
        below = [x for x in picture.folders if x.startswith(ruled)] if ruled else []
        return {*map(picture.around, paths), *below}

    def _poll(self, picture: Picture, among: list[str]) -> set[str]:
        """The folders among these that seem to have changed."""
        suspects = set[str]()
        with suppress(TimeoutError):
            for start in range(0, len(among), _PIECE):
                if self._closed.is_set():
                    break
                with self._gently():
                    suspects.update(picture.stirred(among[start : start + _PIECE]))
            spent_s = 0.0
            for piece in self._due_for_listing(picture, among):
                with self._gently():
                    began = time.monotonic()
                    suspects.update(picture.compare(piece, self.patterns))
                    spent_s += time.monotonic() - began
                if spent_s > _LISTING_S or self._closed.is_set():
                    break
        return suspects

    def _due_for_listing(self, picture: Picture, among: list[str]) -> Iterator[list[str]]:
        if among:
            yield picture.newest(among, _NEWEST)
            self._unlisted = self._unlisted or sorted(among)
        for _ in range(0, len(among), _PIECE * _ROUNDS_PER_CHECK):
            piece, self._unlisted = self._unlisted[:_PIECE], self._unlisted[_PIECE:]
            yield piece

    def _pass_on(self, picture: Picture, ready: Changes) -> None:
        new = {x: sight for x, sight in ready.items() if sight and x not in picture}
        self._late.update(new)
        touched = picture.accept(ready)
        # Only a walk of the whole root can tell whether a link leads to music that we have.
        afar = picture.afar if new else ()
        if any(sight.afar and folder_of(x[:-1]) not in afar for x, sight in new.items()):
            self._on_change(None)
        elif touched:
            self._on_change(touched)

    @contextmanager
    def _gently(self) -> Iterator[None]:
        began = time.monotonic()
        yield
        self._closed.wait(_REST * (time.monotonic() - began))
