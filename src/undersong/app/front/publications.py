"""`Library.publications`."""

from collections.abc import Iterator

from undersong.app.front.arguments import checked, lasting
from undersong.app.library import Library
from undersong.app.publishing.press import Press
from undersong.app.publishing.shown import Published
from undersong.domain import timetable
from undersong.domain.publication import Order, Outlet, Publication
from undersong.domain.situation import Situation


@checked
class Publications:
    """Playlists that are kept fresh in place. Iterating gives the profile's, by name."""

    def __init__(self, library: Library) -> None:
        self._press, self._profile = Press(library), library.profile

    def __iter__(self) -> Iterator[Published]:
        return map(Published.of, self._press.every(self._profile))

    def publish(
        self,
        name: str,
        target: Outlet,
        situation: Situation | None = None,
        *,
        saved: str | None = None,
        tracks: int | None = None,
        minutes: float | None = None,
        schedule: str | None = None,
    ) -> Published:
        """At once, and in place of any of that name.

        `saved` names a situation that `situation` adds to. A `schedule` is such as "6h" or "7:00".
        """
        times = None if schedule is None else timetable.parse(schedule)
        order = Order(name, target, lasting(situation, minutes), saved, tracks, times)
        return Published.of(self._press.publish(self._profile, order))

    def refresh(self, name: str) -> Published:
        return Published.of(self._press.refresh(self._profile, name))

    def refresh_due(self) -> list[Published]:
        """Those of every profile whose time has come. One that failed has its `trouble`."""
        return list(map(Published.of, self._press.refresh_where(Publication.is_due)))

    def stop(self, name: str, *, remove: bool = False) -> None:
        """The playlist stays as it is, unless told to `remove` it."""
        self._press.stop(self._profile, name, remove=remove)
