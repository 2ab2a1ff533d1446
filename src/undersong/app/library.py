"""The library in one data folder: the way in for programs, the command line and the server."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from undersong.app import folders, playlist, saved, shelf
from undersong.app.analyses import refresh_traits
from undersong.app.browsing import forgiving
from undersong.app.front.arguments import check_count, checked, lasting, several
from undersong.app.home import DEFAULT_PROFILE, Folder, Home, absolute
from undersong.app.playlist import Playlist
from undersong.app.situation import settle
from undersong.domain.catalog import Catalog
from undersong.domain.clock import Clock, local_time
from undersong.domain.erasure import Erasure, Kind
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Listen
from undersong.domain.situation import Reference, Situation
from undersong.domain.track import Track
from undersong.store import journal, roots
from undersong.store.database import Database

# All else is imported when it is needed, which a playlist should not wait for.
if TYPE_CHECKING:
    from undersong.app import past, report
    from undersong.app.exporting.device import Delivery
    from undersong.app.front.activities import Activities
    from undersong.app.front.imports import Imports
    from undersong.app.front.publications import Publications
    from undersong.app.front.rules import Rules
    from undersong.app.front.session import Session
    from undersong.app.front.weather import Weather
    from undersong.app.scan import Progress, Report


@checked
class Library:
    """Opens the data folder, creating it if need be.

    Failures are `UndersongError`, and an argument of the wrong type is a `TypeError`.
    """

    def __init__(self, home: Folder | None = None, profile: str = DEFAULT_PROFILE) -> None:
        self.home = Home.at(home)
        self.profile = profile
        self.home.create()
        self.database = Database(self.home.database)
        shelf.sweep(self.database)
        self.catalog: Callable[..., Catalog] = partial(shelf.load_catalog, self.database)
        """Of some folders, or of all."""

    def as_heard_by(self, profile: str) -> Self:
        """The same library, open for another listener. Closing either closes both."""
        other = copy(self)
        other.profile = profile
        return other

    def drawing_on(self, catalogs: Callable[..., Catalog]) -> Self:
        """The same library, with the catalogs that a server holds. Closing either closes both."""
        other = copy(self)
        other.catalog = catalogs
        return other

    @property
    def rules(self) -> "Rules":
        from undersong.app.front.rules import Rules

        return Rules(self)

    @property
    def activities(self) -> "Activities":
        from undersong.app.front.activities import Activities

        return Activities(self)

    @property
    def imports(self) -> "Imports":
        from undersong.app.front.imports import Imports

        return Imports(self)

    @property
    def weather(self) -> "Weather":
        from undersong.app.front.weather import Weather

        return Weather(self)

    @property
    def publications(self) -> "Publications":
        from undersong.app.front.publications import Publications

        return Publications(self)

    def folders(self) -> list[Path]:
        with self.database.read() as db:
            return [root.path for root in roots.every(db)]

    def scan(
        self,
        *named: Folder,
        exclude: str | Iterable[str] = (),
        jobs: int | None = None,
        cluster: str | None = None,
        on_progress: "Callable[[Progress], object] | None" = None,
    ) -> "Report":
        """Remember the folders and exclusions, and scan those folders, or else all, to the end.

        With `cluster`, the address of a Dask scheduler, its workers do the analysis.
        """
        from undersong.app.front.scanning import scan

        patterns = several(exclude)
        return scan(self, named, patterns, jobs=jobs, cluster=cluster, on_progress=on_progress)

    def forget(self, *named: Folder, exclude: str | Iterable[str] = ()) -> None:
        """Drop remembered folders and exclusions. History and analyses stay."""
        folders.forget(self.database, named)
        folders.include_again(self.database, several(exclude))

    def tracks(self, query: str = "") -> Iterator[Track]:
        """Every track whatever its status, or those with all these words in their tags or path."""
        self._look_around()
        yield from forgiving.matching(self.database, query)

    def find(self, track: Folder | Track) -> Reference:
        """The track with this path, id or search words, for `Situation(like=...)`."""
        from undersong.app import reference

        words = (track.id or track.path) if isinstance(track, Track) else os.fspath(track)
        return reference.find(self.database, words)

    def playlist(
        self,
        situation: Situation | None = None,
        *,
        within: Folder | Iterable[Folder] = (),
        tracks: int | None = None,
        minutes: float | None = None,
        seed: int | None = None,
        remember: bool = True,
    ) -> Playlist:
        """Tracks for the situation, each once, so the list is shorter if the library is.

        Unless told not to `remember` it, later lists take this one as heard.
        """
        playlist.check_length(tracks, minutes)
        check_count("seed", seed, 0)
        database, wanted = self.database, lasting(situation, minutes)
        occasion = playlist.prepare(database, self.profile, wanted, tracks, local_time())
        paths = folders.remember(database, several(within))
        offline = self._look_around(paths)
        listed = playlist.make(database, occasion, self.catalog(paths), within=paths, seed=seed)
        if not listed.picks:
            raise UndersongError(next(iter(offline.values()), playlist.why_empty(listed)))
        if remember:
            playlist.remember(database, self.profile, listed, occasion.at)
        return listed

    def write(
        self,
        listed: Playlist,
        path: Folder,
        *,
        relative: bool = False,
        prefixes: Mapping[str, str] | None = None,
    ) -> None:
        """As M3U8, PLS, XSPF or CSV, by the ending. `prefixes` rename folders in its paths."""
        from undersong.app.exporting.lists import write_playlist

        title, renamed = listed.situation.title, (prefixes or {}).items()
        write_playlist(path, listed.tracks, title=title, relative=relative, prefixes=renamed)

    def copy(self, listed: Playlist, folder: Folder, *, transcode: str | None = None) -> "Delivery":
        """Put the list and its tracks on a device, perhaps as "mp3" or "opus"."""
        from undersong.app.exporting.device import copy_to

        title = listed.situation.title
        return copy_to(self, folder, listed.tracks, title=title, transcode=transcode)

    def situations(self) -> list[saved.Saved]:
        return saved.every(self.database, self.profile)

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
        return saved.save(self.database, self.profile, name, settled, several(when), at)

    def forget_situation(self, name: str) -> None:
        saved.forget(self.database, self.profile, name, local_time())

    def session(
        self,
        situation: Situation | None = None,
        *,
        clock: Clock = local_time,
        seed: int | None = None,
    ) -> "Session":
        """A session for a player of your own to drive."""
        from undersong.app.front.session import Session

        check_count("seed", seed, 0)
        self._look_around()
        return Session(self.database, self.profile, situation, clock=clock, seed=seed)

    def listens(self) -> list[Listen]:
        """The profile's presses and endings, oldest first."""
        with self.database.read() as db:
            return journal.listens(db, self.profile)

    def history(self, limit: int = 50, *, before: str | None = None) -> "list[past.Noted]":
        """A page of the same, newest first. `before` is the id of the last on the page before."""
        from undersong.app import past

        check_count("limit", limit, 1)
        return past.page(self, before=before, limit=limit)

    def undo(self, listen: str) -> None:
        """Take back the press with this id in the `history`."""
        from undersong.app import past

        past.undo(self, listen)

    def report(self, guide: Literal["focus", "activity", "mood", "weather"]) -> "report.Report":
        """What a guide has learnt: as figures in `found`, and as words and tables in `parts`."""
        from undersong.app import report

        return report.report(self, guide, local_time())

    def export(self, path: Folder, *, analysis: bool = True) -> None:
        """Write all that is known of the listener to a ZIP, which `imports.add` merges."""
        from undersong.app.keeping.export import export

        export(self, absolute(path), analysis=analysis)

    def erase(self, *kinds: Kind, first: date | None = None, last: date | None = None) -> int:
        """Erase these kinds of record, or what was heard on these days, for good. Counts them."""
        from undersong.app.keeping.erasing import erase

        return erase(self, Erasure(kinds, first, last))

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _look_around(self, within: tuple[Path, ...] = ()) -> dict[Path, str]:
        """Catch up with an upgrade, and with drives that came or went. Gives those now gone."""
        refresh_traits(self.database)
        with self.database.read() as db:
            wanted = {branch.root.id for branch in roots.branches(db, within)}
        return folders.check_all(self.database, only=lambda root: root.id in wanted, hurried=True)
