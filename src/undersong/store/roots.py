"""The remembered folders and exclusions.

One folder may lie inside another. A file then belongs to the innermost.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection


@dataclass(frozen=True, slots=True)
class Root:
    id: int
    path: Path
    reachable: bool
    holds_files: bool


def every(db: Connection) -> list[Root]:
    rows = db.execute(
        """SELECT id, path, reachable, EXISTS (SELECT 1 FROM files WHERE root = roots.id)
        FROM roots ORDER BY path"""
    )
    return [
        Root(number, Path(os.fsdecode(path)), bool(reachable), bool(holds_files))
        for number, path, reachable, holds_files in rows
    ]


def within(db: Connection, folders: tuple[Path, ...]) -> list[Root]:
    """The roots at or below these folders. No folders stands for all."""
    return [
        root for root in every(db) if not folders or any(map(root.path.is_relative_to, folders))
    ]


def listed(roots: Iterable[Root]) -> str:
    """Their ids, for the parentheses of an SQL `IN`."""
    return ", ".join(str(root.id) for root in roots)


def add(db: Connection, folder: Path) -> None:
    """Remember a folder, which takes its files over from any root around it."""
    around = [root for root in every(db) if folder.is_relative_to(root.path)]
    if around and around[-1].path == folder:
        return
    added = db.execute("INSERT INTO roots (path) VALUES (?)", [os.fsencode(folder)]).lastrowid
    for root in around:
        prefix = os.fsencode(folder.relative_to(root.path).as_posix()) + b"/"
        db.execute(
            """UPDATE files SET root = :added, path = substr(path, length(:prefix) + 1)
            WHERE root = :root AND substr(path, 1, length(:prefix)) = :prefix""",
            {"added": added, "root": root.id, "prefix": prefix},
        )


def remove(db: Connection, root: Root) -> None:
    """Drop the root and its files. Analyses and history stay."""
    db.execute("DELETE FROM roots WHERE id = ?", [root.id])


def set_reachable(db: Connection, root: Root, reachable: bool) -> None:
    db.execute(
        "UPDATE roots SET reachable = :now WHERE id = :id AND reachable != :now",
        {"now": reachable, "id": root.id},
    )


def exclusions(db: Connection) -> list[str]:
    return [os.fsdecode(p) for (p,) in db.execute("SELECT pattern FROM exclusions ORDER BY rowid")]


def add_exclusion(db: Connection, pattern: str) -> None:
    db.execute("INSERT OR IGNORE INTO exclusions VALUES (?)", [os.fsencode(pattern)])


def remove_exclusion(db: Connection, pattern: str) -> bool:
    """Whether there was one."""
    return (
        db.execute("DELETE FROM exclusions WHERE pattern = ?", [os.fsencode(pattern)]).rowcount > 0
    )
