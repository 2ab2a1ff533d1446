"""`Library.activities`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from undersong.app.activity import own
from undersong.app.front.arguments import checked
from undersong.app.home import Folder
from undersong.app.library import Library
from undersong.domain.track import Track

if TYPE_CHECKING:
    from undersong.guides.activity.pipeline.findings import Study


@checked
class Activities:
    """Iterating gives the fourteen, and then the listener's own."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def __iter__(self) -> Iterator[own.Known]:
        return iter(own.listing(self._library))

    def add(self, name: str, *examples: Folder | Track) -> str:
        """Take tracks as examples of an activity, which may be new. Gives its proper name."""
        return own.add(self._library, name, [self._library.find(track) for track in examples])

    def forget(self, name: str) -> int:
        """Erase its examples, and give their number."""
        return own.forget(self._library, name)

    def train(self) -> "Study":
        """Learn the listener's own groups of activities from their imported playlists."""
        from undersong.app.activity.train import train

        return train(self._library)
