"""Erasing a period, a kind of record or a whole profile, with every copy that we have made."""

from contextlib import closing
from typing import TYPE_CHECKING

from undersong.app import shelf
from undersong.app.publishing import outlets
from undersong.app.sensing.folder import Folder
from undersong.domain.erasure import Erasure
from undersong.store import erasable, erasures, publications, sensing
from undersong.store.weather import cache, places

if TYPE_CHECKING:
    from undersong.app.library import Library


def count(library: "Library", erasure: Erasure) -> int:
    """How many records `erase` would take."""
    with library.database.read() as db:
        return erasable.count(db, library.profile, erasure)


def erase(library: "Library", erasure: Erasure) -> int:
    erased = delete(library, erasure)
    shelf.leave_no_trace(library.database)
    return erased


def delete(library: "Library", erasure: Erasure) -> int:
    """Their traces in the file and its backups remain, until the store is next looked after."""
    condition, counts = erasable.condition(erasure), Folder(library.home).database
    # First, since only the journal's part is finished after a crash.
    if erasure.covers("listens") and counts.exists():
        with closing(sensing.open_at(counts)) as database:
            with database.write() as db:
                sensing.erase(db, library.profile, *erasable.days(erasure))
            erasures.rewrite(database)
    with library.database.write() as db:
        erased = erasures.erase(db, library.profile, *condition)
        if erasure.covers("places") and not erasure.dated:
            cache.keep_only(db, places.in_use(db))
        if erasure.covers("moods") and not erasure.dated:
            erased += publications.erase_moods(db, library.profile)
        if "everything" in erasure.kinds and not erasure.dated:
            erasures.drop_profile(db, library.profile)
    outlets.release(library.database)
    return erased
