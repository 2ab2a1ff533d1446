"""The part of an export that lists the files, so that a new data folder can play them at once."""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from math import inf
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from undersong.connect.folders import statuses
from undersong.domain.tags import Tags
from undersong.store import analyses, files, roots
from undersong.store.database import Database

_BATCH = 1000


def lines(db: Connection) -> Iterator[str]:
    rows = db.execute(
        f"""SELECT roots.path, files.path, size, mtime_ns, sheets, opening, spoken, note,
            track, start_s, end_s, {", ".join(files.TAG_COLUMNS)}
        FROM roots JOIN files ON root = roots.id JOIN locations ON file = files.id
        WHERE source = 'local' AND settled AND track NOTNULL ORDER BY root, files.path, start_s"""
    )
    for (folder, path, *stamp, opening, spoken, note), held in groupby(rows, lambda x: x[:8]):
        tracks = [
            {"id": x[8], "start_s": x[9], "end_s": x[10], "tags": _named(x[11:])} for x in held
        ]
        where = {"folder": os.fsdecode(folder), "path": os.fsdecode(path), "stamp": stamp}
        facts = {"opening": opening, "spoken": bool(spoken), "note": note, "tracks": tracks}
        yield json.dumps(where | facts)


def take_in(database: Database, given: Iterable[str]) -> list[Path]:
    """Add the folders that are here too, with their files that are unchanged. Gives the folders."""
    adopted = []
    for name, records in groupby(map(json.loads, given), lambda x: x["folder"]):
        if not ((folder := Path(name)).is_absolute() and folder.is_dir()):
            continue
        while some := list(islice(records, _BATCH)):
            found = zip(some, statuses(folder, [x["path"] for x in some]), strict=True)
            same = [
                x for x, now in found if now and [now.st_size, now.st_mtime_ns] == x["stamp"][:2]
            ]
            with database.write(durable=False) as db:
                if folder not in adopted:
                    roots.add(db, folder)
                    adopted.append(folder)
                (branch,) = roots.branches(db, (folder,))
                for record in same:
                    _put(db, branch, record)
    return adopted


def _put(db: Connection, branch: roots.Branch, record: dict[str, Any]) -> None:
    tracks = record["tracks"]
    if ".." in Path(record["path"]).parts or Path(record["path"]).anchor:
        raise ValueError(f"{record['path']} lies outside its folder")
    if all(analyses.families(db, x["id"]) is not None for x in tracks):
        file = files.put(db, branch.root, branch.prefix + record["path"], tuple(record["stamp"]))
        file.opening = record["opening"]
        parts = {(x["start_s"], x["end_s"] or inf): _known(x["tags"]) for x in tracks}
        files.label(db, file, parts, spoken=record["spoken"], note=record["note"])
        files.settle(db, file, [x["id"] for x in tracks])


def _known(tags: dict[str, Any]) -> Tags:
    """A later Undersong may read more tags, and the file itself still has them."""
    return Tags(**{name: tags.get(name) for name in files.TAG_COLUMNS})


def _named(tags: Iterable[Any]) -> dict[str, Any]:
    return dict(zip(files.TAG_COLUMNS, tags, strict=True))
