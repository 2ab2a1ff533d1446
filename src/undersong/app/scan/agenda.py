"""The order in which a scan takes its files."""

import heapq
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from undersong.store.locations import Location
from undersong.store.roots import Root


@dataclass(slots=True)
class Task:
    root: Root
    location: Location
    attempts: int = 0
    identified: bool = False
    """Whether it is known to need decoding, though it begins like a track that we have."""

    @property
    def path(self) -> Path:
        return self.root.path / self.location.path

    @property
    def needs_tags(self) -> bool:
        return self.location.opening is None


class Spread:
    """A queue that gives one track of every album, then a second of each, and so on."""

    def __init__(self) -> None:
        self._heap: list[tuple[bool, int, int, int, Task]] = []
        self._taken: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._heap)

    def push(self, task: Task) -> None:
        location = task.location
        album = f"{task.root.id}/{location.path.rpartition('/')[0]}/{location.album}"
        self._taken[album] += 1
        # Files that play already, or have been tried, go last. The checksum shuffles the albums.
        can_wait = location.settled or task.attempts > 0
        shuffled = zlib.crc32(album.encode(errors="replace"))
        heapq.heappush(self._heap, (can_wait, self._taken[album], shuffled, location.id, task))

    def pop(self) -> Task:
        return heapq.heappop(self._heap)[-1]


class Agenda:
    """Tags first and then audio, except that a few tracks go ahead so that music can start."""

    def __init__(self) -> None:
        self.unread = Spread()
        self.unheard = Spread()

    def __len__(self) -> int:
        return len(self.unread) + len(self.unheard)

    def push(self, task: Task) -> None:
        (self.unread if task.needs_tags else self.unheard).push(task)

    def pop(self, *, music_wanted: bool) -> Task:
        audio_first = self.unheard and (music_wanted or not self.unread)
        return (self.unheard if audio_first else self.unread).pop()
