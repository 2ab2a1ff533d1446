"""Comparing what a folder holds with what the store remembers of it."""

import time
from collections.abc import Collection, Iterator
from itertools import accumulate
from sqlite3 import Connection

from undersong.app.scan.agenda import Task
from undersong.connect.folders import Listing, folder_of, walk, ways_to
from undersong.store import files, roots
from undersong.store.database import Database
from undersong.store.files import File
from undersong.store.roots import Branch

# Writes stay short, and on a slow drive the first files are at work while the rest are listed.
_BATCH_S = 0.25
_BATCH_FILES = 2000


def survey(
    database: Database, branch: Branch, families: str, only: Collection[str] | None = None
) -> Iterator[tuple[list[Task], Listing]]:
    """Note what is new, changed, missing or back. Yields the work to do and what was seen.

    A file whose analysis has other descriptor `families` than these is work too. With `only`, it
    keeps to the files that are directly in those folders.
    """
    with database.read() as db:
        unseen = files.numbers(db, branch) if only is None else _directly_in(db, branch, only)
        patterns = roots.exclusions(db)
    root, excluded = branch.root, set[str]()
    if only is None:
        listings = walk(root.path, patterns, branch.prefix)
    else:
        listings = walk(root.path, patterns, enters=ways_to(only).__contains__)

    for batch in _batches(listings):
        excluded.update(batch.excluded)
        met = [x for x in batch.files if only is None or folder_of(x.path) in only]
        with database.read() as db:
            stored = files.at(db, root, [found.path for found in met])
        unseen.difference_update(file.id for file in stored.values())
        tasks, changed = [], []
        for found in met:
            stamp, known = (found.size, found.mtime_ns, found.sheets.stamp), stored.get(found.path)
            if not known or known.stamp != stamp:
                changed.append((found, stamp))
            elif not known.present or needs_work(known, families):
                tasks.append(Task(root, known, found.sheets))
        back = [task.file for task in tasks if not task.file.present]
        if changed or back:
            with database.write(durable=False) as db:
                if root.id not in (other.id for other in roots.every(db)):
                    return  # It was forgotten meanwhile.
                files.set_present(db, back, True)
                tasks += [Task(root, files.put(db, root, x.path, s), x.sheets) for x, s in changed]
        yield [task for task in tasks if needs_work(task.file, families)], batch

    with database.read() as db:
        left = files.numbered(db, unseen)
    unwanted = [x for x in left if not excluded.isdisjoint(with_folders(x.path))]
    missing = [x for x in left if x.present]
    if unwanted or missing:
        with database.write(durable=False) as db:
            files.set_present(db, missing, False)
            files.drop(db, unwanted)


def _directly_in(db: Connection, branch: Branch, folders: Collection[str]) -> set[int]:
    each = (files.numbers(db, Branch(branch.root, x), directly=True) for x in folders)
    return set().union(*each)


def needs_work(file: File, families: str) -> bool:
    return not file.settled or file.families not in (None, families)


def with_folders(path: str) -> Iterator[str]:
    return accumulate(path.split("/"), lambda above, name: f"{above}/{name}")


def _batches(listings: Iterator[Listing]) -> Iterator[Listing]:
    batch, since = Listing(), time.monotonic()
    for listing in listings:
        batch.excluded += listing.excluded
        batch.unreadable += listing.unreadable
        batch.sights |= listing.sights
        for file in listing.files:
            batch.files.append(file)
            if len(batch.files) >= _BATCH_FILES or time.monotonic() - since > _BATCH_S:
                yield batch
                batch, since = Listing(), time.monotonic()
    yield batch
