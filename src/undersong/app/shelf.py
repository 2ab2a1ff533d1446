"""The catalog and the histories as whole columns, and the snapshots that keep them."""

import threading
from functools import lru_cache
from pathlib import Path

from undersong.app.home import Home
from undersong.audio import traits
from undersong.domain.catalog import Catalog
from undersong.domain.history import History
from undersong.store import catalog, drafts, erasures, history, stamps
from undersong.store.catalog import Folders, Stamped
from undersong.store.database import Database
from undersong.store.snapshots import CATALOG, INDEX, Snapshots


def revision(database: Database) -> stamps.Stamps:
    """Differs from before if a session should be fitted again."""
    with database.read() as db:
        return stamps.read(db)


def snapshots(database: Database) -> Snapshots:
    return Snapshots(Home(database.path.parent).cache)


def sweep(database: Database) -> None:
    """Clear away the drafts of processes that were killed."""
    for folder in database.path.parent, database.backups, snapshots(database).folder:
        drafts.sweep(folder)


def leave_no_trace(database: Database) -> None:
    """After erasing listens, of which the snapshots and the file's free pages hold copies."""
    sweep(database)
    snapshots(database).drop(but=(CATALOG, INDEX))
    erasures.scrub(database)
    # The scrub has waited for every earlier reader, any of which may have saved a snapshot.
    snapshots(database).drop(but=(CATALOG, INDEX))


def load_catalog(database: Database, within: Folders = ()) -> Catalog:
    """A snapshot in which the playable tracks are those in these folders, or in any."""
    return stamped_catalog(database, within)[1]


def stamped_catalog(database: Database, within: Folders) -> Stamped:
    with database.read() as db:
        return catalog.load(db, traits.VERSION, within, snapshots(database))


def saved_catalog(database: Database, within: Folders) -> Stamped | None:
    """The last that was saved, which may be behind."""
    with database.read() as db:
        return catalog.latest(db, traits.VERSION, within, snapshots(database))


def load_history(database: Database, profile: str) -> History:
    with _turn(database.path, profile), database.read() as db:
        return history.load(db, profile, snapshots(database))


def prepare(database: Database, profile: str) -> None:
    """Bring the snapshots up to date after a long job, so that the next command is instant."""
    load_catalog(database)
    load_history(database, profile)


@lru_cache
def _turn(store: Path, profile: str) -> threading.Lock:
    """Of two threads that want one history, the second waits for the snapshot of the first."""
    return threading.Lock()
