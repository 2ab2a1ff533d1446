"""How the roots stand: how many files each has, and which of them scans have left open."""

import os
from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection


def size(db: Connection, root: int) -> int:
    """The number of its files."""
    query = "SELECT count(*) FROM files WHERE root = ? AND present"
    return int(db.execute(query, [root]).fetchone()[0])


def loose_ends(db: Connection) -> Iterator[tuple[Path, str]]:
    """The local files that are missing or not read to the end: each root, and the path from it."""
    rows = db.execute(
        """SELECT roots.path, files.path FROM files JOIN roots ON root = roots.id
        WHERE source = 'local' AND reachable AND NOT (present AND settled)"""
    )
    return ((Path(os.fsdecode(root)), os.fsdecode(path)) for root, path in rows)
