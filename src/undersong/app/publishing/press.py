"""Publishing, refreshing and stopping. One runs at a time in a data folder, and others wait."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from filelock import FileLock

from undersong.app.library import Library
from undersong.app.playlist import check_length
from undersong.app.publishing import choosing, outlets
from undersong.domain.clock import Clock, local_time
from undersong.domain.errors import UndersongError, cause
from undersong.domain.publication import Edition, Order, Publication, Trouble
from undersong.names import one_line
from undersong.store import publications

# As many as `playlist` keeps clear of.
_EDITIONS_KEPT = 3
# MPD makes a file of the name, which may have 255 bytes, and a character takes up to four.
_LONGEST_NAME = 60
_OWN_FAULT = "Undersong met an error of its own; `undersong publish NAME` shows it."


class Press:
    def __init__(self, library: Library, clock: Clock = local_time) -> None:
        self._library, self._database, self._clock = library, library.database, clock

    def every(self, profile: str | None = None) -> list[Publication]:
        """The profile's, or everybody's."""
        with self._database.read() as db:
            return [x for x in publications.every(db) if profile in (None, x.profile)]

    def known(self, profile: str, name: str) -> Publication | None:
        with self._database.read() as db:
            return publications.find(db, profile, name)

    def find(self, profile: str, name: str) -> Publication:
        if found := self.known(profile, name):
            return found
        names = ", ".join(x.order.name for x in self.every(profile))
        cure = f"choose from {names}, or give" if names else "give"
        raise UndersongError(f"Nothing is published as “{name}”; {cure} -o, --server or --mpd.")

    def publish(self, profile: str, order: Order) -> Publication:
        """At once. It takes the place of any order of that name, but only if it succeeds."""
        with self._turn():
            before = self.known(profile, order.name)
            order = self._settled(profile, order, before)
            if before and order == before.order:
                return self._refresh(before, self._clock())
            published = self._issue(profile, order, before, self._clock())
            with self._database.write() as db:
                publications.save(db, published)
            outlets.release(self._database)
            return published

    def refresh(self, profile: str, name: str) -> Publication:
        with self._turn():
            return self._refresh(self.find(profile, name), self._clock())

    def refresh_where(self, wanted: Callable[[Publication, float], bool]) -> Iterator[Publication]:
        """Each that is wanted at this instant, with its `trouble` if it failed."""
        # They all count from one instant, so that those which fall due together stay together.
        at = self._clock()
        for seen in self.every():
            if not wanted(seen, at.timestamp()):
                continue
            with self._turn():
                # While we waited, another program may have refreshed or stopped it.
                found = self.known(seen.profile, seen.order.name)
                if found is None or found.editions != seen.editions:
                    continue
                try:
                    found = self._refresh(found, at)
                except UndersongError as error:
                    found = _troubled(found, str(error), at)
            yield found

    def stop(self, profile: str, name: str, *, remove: bool = False) -> bool:
        """Forget the order, and say whether the playlist was removed. If not, it stays ours."""
        with self._turn():
            order, removed = self.find(profile, name).order, False
            if remove:
                with _explained(order), outlets.opened(self._database, order) as target:
                    removed = target.remove()
            with self._database.write() as db:
                publications.drop(db, profile, name)
            outlets.release(self._database)
        return removed

    def _turn(self) -> FileLock:
        return FileLock(self._database.path.with_suffix(".publish.lock"))

    def _settled(self, profile: str, order: Order, before: Publication | None) -> Order:
        """With the name as it was first spelt, since that is the playlist's."""
        name = before.order.name if before else one_line(order.name).strip()
        if not 0 < len(name) <= _LONGEST_NAME:
            raise UndersongError(f"Give the playlist a name of up to {_LONGEST_NAME} characters.")
        check_length(order.tracks, order.situation.minutes)
        with _explained(order):
            order = replace(order, name=name, target=outlets.settled(self._database, order.target))
        for other in self.every():
            is_itself = (other.profile, other.order.name) == (profile, name)
            if not is_itself and outlets.place_of(other.order) == outlets.place_of(order):
                whose = "" if other.profile == profile else f" by {other.profile}"
                raise UndersongError(
                    f"“{other.order.name}” is published {order.target}{whose} already; "
                    "stop that first, or choose another name."
                )
        return order

    def _refresh(self, before: Publication, at: datetime) -> Publication:
        try:
            return self._note(self._issue(before.profile, before.order, before, at))
        except Exception as error:
            reason = str(error) if isinstance(error, UndersongError) else _OWN_FAULT
            self._note(_troubled(before, reason, self._clock()))
            raise

    def _issue(
        self, profile: str, order: Order, before: Publication | None, at: datetime
    ) -> Publication:
        earlier = before.editions if before else ()
        prepared = choosing.prepare(self._library, profile, order, at)
        with _explained(order), outlets.opened(self._database, order) as target:
            listed = choosing.choose(self._database, prepared, target, earlier)
            target.put(listed.tracks)
        ids = tuple(track.id for track in listed.tracks if track.id)
        made = Edition(at.timestamp(), ids, listed.length_s, listed.notices)
        return Publication(profile, order, (*earlier, made)[-_EDITIONS_KEPT:])

    def _note(self, publication: Publication) -> Publication:
        """Unless it has been erased meanwhile, since an erasure waits for no turn."""
        with self._database.write() as db:
            if publications.find(db, publication.profile, publication.order.name):
                publications.save(db, publication)
        return publication


def _troubled(publication: Publication, reason: str, at: datetime) -> Publication:
    tries = publication.trouble.tries if publication.trouble else 0
    return replace(publication, trouble=Trouble(at.timestamp(), reason, tries + 1))


@contextmanager
def _explained(order: Order) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UndersongError(
            f"“{order.name}” cannot be kept {order.target} ({cause(error)}); "
            "check the drive, its free space and the permissions."
        ) from error
