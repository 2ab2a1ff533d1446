"""The catalogs behind a server: shared by all sessions, and rebuilt where nobody waits."""

import threading
from collections.abc import Collection
from functools import partial

from undersong.app import shelf
from undersong.app.builder import Builder
from undersong.domain.catalog import Catalog
from undersong.store import roots
from undersong.store.catalog import Folders, Stamped
from undersong.store.database import Database


class Catalogs:
    """A catalog that is large enough to have a snapshot may be behind, until it is refreshed."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: dict[Folders, Stamped] = {}
        self._loading = threading.Lock()
        self._builder = Builder(database)

    def __call__(self, within: Folders) -> Stamped:
        """For a session, whose catalog is then held and refreshed."""
        if held := self._held.get(within):
            return held
        with self._loading:
            if saved := self._saved(within):
                return self._held.setdefault(within, saved)
            return self._fresh(within)

    def at_hand(self, within: Folders = ()) -> Catalog:
        """For a list or a report: a session's, or else one that is up to date."""
        wanted = self._branches(within)
        for folders, (_, held) in self._held.copy().items():
            if self._branches(folders) == wanted:
                return held
        if (saved := self._saved(within)) and saved[0] != shelf.revision(self._database).library:
            saved = self._built_apart(within)
        return (saved or self._fresh(within))[1]

    def stamp(self, within: Folders) -> int | None:
        """That of the catalog that is held, or None if it is built whenever it is asked for."""
        return held[0] if (held := self._held.get(within)) else None

    def refresh(self, within: Folders) -> None:
        self._held[within] = self._built_apart(within) or self._fresh(within)

    def keep_only(self, wanted: Collection[Folders]) -> None:
        for within in self._held.copy().keys() - wanted:
            del self._held[within]

    def close(self) -> None:
        self._builder.close()

    def _built_apart(self, within: Folders) -> Stamped | None:
        """None if the worker fails or leaves no snapshot, as on a full disk."""
        while True:
            among = self._branches(within)
            stamp = self._builder.run(partial(_build, within))
            if (saved := self._saved(within)) and saved[0] == stamp:
                return saved
            # One that was made while a folder came or went is of no use, and no failure.
            if self._branches(within) == among:
                return None

    def _branches(self, within: Folders) -> list[roots.Branch]:
        with self._database.read() as db:
            return roots.branches(db, within)

    def _fresh(self, within: Folders) -> Stamped:
        return shelf.stamped_catalog(self._database, within)

    def _saved(self, within: Folders) -> Stamped | None:
        return shelf.saved_catalog(self._database, within)


def _build(within: Folders, database: Database) -> int:
    return shelf.stamped_catalog(database, within)[0]
