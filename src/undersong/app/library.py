"""The library in one data folder: the way in for programs, the command line and the server."""

import os
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from undersong.app import folders, playlist, saved, shelf
from undersong.app.analyses import refresh_traits
from undersong.app.home import DEFAULT_PROFILE, Folder, Home
from undersong.app.session import Clock, Session, local_time
from undersong.app.situation import settle
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Listen
from undersong.domain.situation import Reference, Situation, check_number
from undersong.domain.track import Track
from undersong.guides.weather.kinds import NOW
from undersong.store import journal, roots, tracks
from undersong.store.database import Database

# What starts workers is imported when it is needed, which a playlist should not wait for.
if TYPE_CHECKING:
    from undersong.app.scan import Progress, Report


class Library:
    """Opens the data folder, creating it if need be. Failures are `UndersongError`."""

    def __init__(self, home: Folder | None = None, profile: str = DEFAULT_PROFILE) -> None:
        self.home = Home.at(home)
        self.profile = profile
        self.home.create()
        self.database = Database(self.home.database)

    def as_heard_by(self, profile: str) -> Self:
        """The same library, open for another listener. Closing either closes both."""
        other = copy(self)
        other.profile = profile
        return other

    def folders(self) -> list[Path]:
        with self.database.read() as db:
            return [root.path for root in roots.every(db)]

    def scan(
        self,
        *named: Folder,
        exclude: str | Iterable[str] = (),
        jobs: int | None = None,
        on_progress: "Callable[[Progress], object] | None" = None,
    ) -> "Report":
        """Remember the folders and exclusions, and scan those folders, or else all, to the end."""
        from undersong.app.scan import Scan

        within = folders.remember(self.database, named)
        folders.exclude(self.database, _several(exclude))
        if not self.folders():
            raise UndersongError(
                "No folder is known yet; name one, as in `undersong scan ~/Music`."
            )
        scan = Scan(self.database, self.home.scan_lock, within, jobs)
        scan.run(on_progress)
        shelf.prepare(self.database, self.profile)
        return scan.report()

    def forget(self, *named: Folder, exclude: str | Iterable[str] = ()) -> None:
        """Drop remembered folders and exclusions. History and analyses stay."""
        folders.forget(self.database, named)
        folders.include_again(self.database, _several(exclude))

    def tracks(self, query: str = "") -> Iterator[Track]:
        """Every track whatever its status, or those with all these words in their tags or path."""
        self._look_around()
        with self.database.read() as db:
            yield from tracks.search(db, query)

    def find(self, track: Folder) -> Reference:
        """The track with this path, id or search words, for `Situation(like=...)`."""
        from undersong.app import reference

        return reference.find(self.database, os.fspath(track))

    def playlist(
        self,
        situation: Situation | None = None,
        *,
        within: Folder | Iterable[Folder] = (),
        tracks: int | None = None,
        minutes: float | None = None,
        seed: int | None = None,
        remember: bool = True,
    ) -> playlist.Playlist:
        """Tracks for the situation, each once, so the list is shorter if the library is.

        Unless told not to `remember` it, later lists take this one as heard.
        """
        situation = situation if situation is not None else Situation()
        situation = situation if minutes is None else replace(situation, minutes=minutes)
        if tracks is not None and minutes is not None:
            raise UndersongError("A playlist has one length; give either tracks or minutes.")
        check_number("tracks", tracks)
        at = local_time()
        situation = settle(self.database, self.profile, situation, at)
        if tracks is not None:
            situation = replace(situation, minutes=None)
        paths, offline = folders.remember(self.database, _several(within)), self._look_around()
        fallen_back = None
        if situation.weather == NOW:
            from undersong.app.weather import supply

            fallen_back = supply.refresh(self.database, self.profile, at, past=False)
        listed = playlist.make(
            self.database, self.profile, situation, paths, tracks=tracks, at=at, seed=seed
        )
        if listed.picks:
            if remember:
                playlist.remember(self.database, self.profile, listed, at)
            return replace(listed, notices=(fallen_back,)) if fallen_back else listed
        raise UndersongError(
            next(iter(offline.values()), None)
            or (
                "Your rules leave no track; `undersong rules` lists them."
                if listed.ruled_out
                else None
            )
            or "No track is playable; `undersong scan FOLDER` adds music, or says why it cannot."
        )

    def situation(self, name: str) -> Situation:
        """The situation that was saved under this name."""
        return saved.find(self.database, self.profile, name).situation

    def save_situation(
        self, name: str, situation: Situation, *, when: str | Iterable[str] = ()
    ) -> saved.Saved:
        """`when` are the times at which it plays unasked, such as "mon-fri 9:00-12:00"."""
        if not situation:
            raise UndersongError("There is nothing to save; give a situation, such as --focus.")
        at = local_time()
        settled = settle(self.database, self.profile, situation, at)
        return saved.save(self.database, self.profile, name, settled, _several(when), at)

    def session(
        self,
        situation: Situation | None = None,
        *,
        clock: Clock = local_time,
        seed: int | None = None,
    ) -> Session:
        """A session for a player of your own to drive."""
        self._look_around()
        return Session(self.database, self.profile, situation, clock=clock, seed=seed)

    def listens(self) -> list[Listen]:
        """The profile's presses and endings, oldest first."""
        with self.database.read() as db:
            return journal.listens(db, self.profile)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _look_around(self) -> dict[Path, str]:
        """Catch up with an upgrade, and with drives that came or went. Gives those now gone."""
        refresh_traits(self.database)
        return folders.check_all(self.database)


def _several(given: Folder | Iterable[Folder]) -> list[str]:
    """One name is not a list of its letters."""
    return [os.fspath(x) for x in ([given] if isinstance(given, str | os.PathLike) else given)]
