"""The files behind a track, and which of them is the one to play."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from undersong.app.folders import check
from undersong.connect.patience import patiently
from undersong.domain.remote import server_of
from undersong.domain.rules import Rule, Rulebook
from undersong.domain.track import Status, Track
from undersong.mix.rules import forbids
from undersong.names.labels import album_label
from undersong.store import files, roots, tracks
from undersong.store.catalog import Folders
from undersong.store.database import Database

_ANSWER_WITHIN_S = 10.0


def every(database: Database, track: str, within: Folders = ()) -> list[Track]:
    """The track at each location that is not known to be offline, the nearest first.

    That is one in the folders, and then one on this machine.
    """
    with database.read() as db:
        found = [copy for copy in tracks.copies(db, track) if copy.status is not Status.OFFLINE]
    return sorted(found, key=lambda copy: not inside(copy, within))


def nearest(database: Database, track: str) -> Track | None:
    return next(iter(every(database, track)), None)


def encodings(database: Database, track: str) -> list[Track]:
    """Every track of this one's recording at each of its locations, with its own first."""
    with database.read() as db:
        return sorted(tracks.encodings(db, track), key=lambda copy: copy.id != track)


def reach(database: Database, track: str, within: Folders = ()) -> Track | None:
    """The first of `every` copy whose file is really there. The missing go offline."""
    for copy in every(database, track, within):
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


def wanted(
    database: Database, track: str, within: Folders, rulebook: Rulebook
) -> tuple[str, Folders]:
    """The encoding to play, and the folders to take it from.

    A catalog names its best copy `within` its folders, and knows nothing of a listener's limits.
    """
    among = folders(within, rulebook)
    return _encoding_in(database, track, among) if rulebook.folders else track, among


def folders(within: Folders, rulebook: Rulebook) -> Folders:
    """Those that both a session's own folders and the listener's limits allow, or none for any."""
    limits = rulebook.folders
    sides = (within, limits), (limits, within)
    return tuple(x for own, other in sides for x in own if _lies_in(x, other))


def forbidden(database: Database, track: str, rules: Sequence[Rule], at: datetime) -> bool:
    """By the store, since a catalog knows nothing of what was added, moved or tagged after it."""
    found = encodings(database, track) if rules else []
    return bool(found) and forbids(rules, found, at)


def on_album(found: Iterable[Track], album: str | None) -> Track | None:
    """The copy that was shown on this album, or else the first."""

    def elsewhere(copy: Track) -> bool:
        return album is not None and album_label(copy.album or "", None) != album_label(album, None)

    return min(found, key=elsewhere, default=None)


def inside(copy: Track, among: Folders) -> bool:
    """With no folders, any copy is."""
    return _lies_in(Path(copy.path), among)


def _encoding_in(database: Database, track: str, among: Folders) -> str:
    """The track, unless it is only another encoding of its recording that these folders hold."""
    found = (x for x in encodings(database, track) if x.status is Status.PLAYABLE)
    return next((x.id for x in found if x.id and among and inside(x, among)), track)


def _miss(database: Database, track: str, path: Path) -> None:
    """Blame the file only if its drive is there, since a drive is seen to come back."""
    with database.read() as db:
        around = [root for root in roots.every(db) if path.is_relative_to(root.path)]
    if not any(check(database, root) for root in around):
        with database.write(durable=False) as db:
            files.set_missing(db, track, str(path))


def _lies_in(path: Path, among: Folders) -> bool:
    return not among or any(map(path.is_relative_to, among))
