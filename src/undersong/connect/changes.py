"""The system's own news of changes under a folder."""

import os
from collections.abc import Callable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from undersong.audio.reading.formats import SUFFIXES
from undersong.connect.exclusions import IGNORE_FILE
from undersong.connect.folders import is_hidden
from undersong.connect.mounts import is_local

# Opening and reading are left out, or playing and scanning would be news.
_KINDS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]

Tell = Callable[[str | None], object]
"""Takes a path from the root, with forward slashes, or None when some news has been lost."""


def subscribe(root: Path, tell: Tell) -> Callable[[], None] | None:
    """Gives the way to stop, or None for a network mount and beyond the system's watch limit."""
    if not is_local(root):
        return None
    observer = Observer()
    try:
        observer.schedule(_Handler(root, tell), root, recursive=True, event_filter=_KINDS)
        observer.start()
    except OSError:
        return None
    return observer.stop


class _Handler(events.FileSystemEventHandler):
    def __init__(self, root: Path, tell: Tell) -> None:
        self._root, self._tell = root, tell

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._tell(None)
            return
        for name in filter(None, (event.src_path, event.dest_path)):
            if (path := Path(os.fsdecode(name))).is_relative_to(self._root):
                path = path.relative_to(self._root)
                if _matters(path, modified=isinstance(event, events.FileModifiedEvent)):
                    self._tell(path.as_posix())


def _matters(path: Path, *, modified: bool) -> bool:
    """A log or a download among the music is written to all the time."""
    if path.name == IGNORE_FILE:
        return True
    if any(map(is_hidden, path.parts)):
        return False
    return not modified or path.suffix.lower() in (*SUFFIXES, ".cue")
