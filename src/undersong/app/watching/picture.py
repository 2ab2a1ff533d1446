"""What a root's folders looked like when they were last scanned, and how they differ now."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from undersong.connect.folders import Sight, folder_of, statuses, walk, ways_to

Changes = dict[str, Sight | None]
"""How each folder that differs looks now, or None if it is gone."""


class Picture:
    """Folders are named as a `Listing` names them. A drive that does not answer shows no change."""

    def __init__(self, root: Path, sights: Mapping[str, Sight]) -> None:
        self._root = root
        self._sights = dict(sights)

    @property
    def folders(self) -> list[str]:
        return [folder for folder, sight in self._sights.items() if not sight.twin]

    @property
    def afar(self) -> set[str]:
        """Those behind a link or on another drive, of which the root's events do not tell."""
        return {folder for folder, sight in self._sights.items() if sight.afar and not sight.twin}

    def __contains__(self, folder: str) -> bool:
        return folder in self._sights

    def around(self, path: str) -> str:
        """The nearest known folder that holds this path."""
        folder = folder_of(path)
        while folder and folder not in self._sights:
            folder = folder_of(folder[:-1])
        return folder

    def newest(self, among: Iterable[str], count: int) -> list[str]:
        return heapq.nlargest(count, among, key=lambda folder: self._sights[folder].mtime_ns)

    def stirred(self, among: Sequence[str]) -> list[str]:
        """Those in which a name has come or gone. It takes one `stat` each, and lists none."""
        times = (status and status.st_mtime_ns for status in statuses(self._root, among))
        return [x for x, time in zip(among, times, strict=True) if time != self._sights[x].mtime_ns]

    def compare(self, suspects: Collection[str], patterns: Sequence[str]) -> Changes:
        """List these folders, those above them, and any new ones in either."""
        ways, known = ways_to(suspects), self._sights

        def enters(folder: str) -> bool:
            return folder not in known or (folder in ways and not known[folder].twin)

        changes: Changes = {}
        for listing in walk(self._root, patterns, enters=enters):
            for folder, sight in listing.sights.items():
                if sight != (before := known.get(folder)):
                    changes[folder] = sight
                    gone = set(before.subfolders if before else ()).difference(sight.subfolders)
                    changes |= dict.fromkeys(self._with_all_below(gone))
        return changes

    def accept(self, changes: Changes) -> set[str]:
        """Take these into the picture. Gives the folders whose music has changed."""
        touched = set()
        for folder, sight in changes.items():
            if _digest(self._sights.pop(folder, None)) != _digest(sight):
                touched.add(folder)
            if sight:
                self._sights[folder] = sight
        return touched

    def _with_all_below(self, folders: Iterable[str]) -> Iterator[str]:
        waiting = list(folders)
        while waiting:
            if sight := self._sights.get(folder := waiting.pop()):
                waiting += sight.subfolders
                yield folder


def _digest(sight: Sight | None) -> int:
    return sight.digest if sight else 0
