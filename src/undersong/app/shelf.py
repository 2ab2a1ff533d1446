"""The tracks that can be chosen from, and the files behind them."""

from pathlib import Path

from undersong.app import folders
from undersong.app.home import Home
from undersong.audio import traits
from undersong.connect.patience import patiently
from undersong.domain.catalog import Catalog
from undersong.domain.history import History
from undersong.domain.remote import server_of
from undersong.domain.track import Status, Track
from undersong.store import catalog, drafts, erasures, files, history, roots, stamps, tracks
from undersong.store.catalog import Folders, Stamped
from undersong.store.database import Database
from undersong.store.snapshots import Snapshots

_ANSWER_WITHIN_S = 10.0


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
    snapshots(database).drop()
    erasures.scrub(database)
    # The scrub has waited for every earlier reader, any of which may have saved a snapshot.
    snapshots(database).drop()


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
    with database.read() as db:
        return history.load(db, profile, snapshots(database))


def prepare(database: Database, profile: str) -> None:
    """Bring the snapshots up to date after a long job, so that the next command is instant."""
    load_catalog(database)
    load_history(database, profile)


def copies(database: Database, track: str, within: tuple[Path, ...] = ()) -> list[Track]:
    """The track at each location that is not known to be offline, the nearest first.

    That is one in the folders, and then one on this machine.
    """
    with database.read() as db:
        found = [copy for copy in tracks.copies(db, track) if copy.status is not Status.OFFLINE]
    return sorted(found, key=lambda copy: not any(map(Path(copy.path).is_relative_to, within)))


def encodings(database: Database, track: str) -> list[Track]:
    """Every track of this one's recording, at each of its locations."""
    with database.read() as db:
        return tracks.encodings(db, track)


def encoding_in(database: Database, track: str, folders: tuple[Path, ...]) -> str:
    """The track, unless it is only another encoding of its recording that these folders hold."""
    found = [x for x in encodings(database, track) if x.status is Status.PLAYABLE]
    held = [x.id for x in found if x.id and any(map(Path(x.path).is_relative_to, folders))]
    return track if track in held or not held else held[0]


def reach(database: Database, track: str, within: tuple[Path, ...] = ()) -> Track | None:
    """The first of the track's `copies` whose file is really there. The missing go offline."""
    for copy in copies(database, track, within):
        if server_of(copy.path):
            return copy  # A call for every track would be slow, so its root speaks for it.
        try:
            patiently(lambda path: path.open("rb").close(), Path(copy.path), _ANSWER_WITHIN_S)
        except (FileNotFoundError, NotADirectoryError):
            _miss(database, track, Path(copy.path))
        except OSError:
            continue
        else:
            return copy
    return None


def _miss(database: Database, track: str, path: Path) -> None:
    """Blame the file only if its drive is there, since a drive is seen to come back."""
    with database.read() as db:
        around = [root for root in roots.every(db) if path.is_relative_to(root.path)]
    if not any(folders.check(database, root) for root in around):
        with database.write(durable=False) as db:
            files.set_missing(db, track, str(path))
