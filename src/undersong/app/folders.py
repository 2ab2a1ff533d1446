"""Which folders make up the library, and whether each can be reached."""

import os
from collections.abc import Iterable
from pathlib import Path

from undersong.connect import folders
from undersong.connect.patience import patiently
from undersong.domain.errors import UndersongError, cause
from undersong.store import roots
from undersong.store.database import Database
from undersong.store.roots import Root

Folder = str | os.PathLike[str]

_ANSWER_WITHIN_S = 3.0
_SPIN_UP_S = 30.0


def remember(database: Database, named: Iterable[Folder]) -> tuple[Path, ...]:
    """Add folders to the library, and give their absolute paths.

    A new one must hold music. A known one need not be there, since its drive may be back soon.
    """
    paths = tuple(dict.fromkeys(map(_resolve, named)))
    with database.read() as db:
        known = {root.path for root in roots.every(db)}
    new = [path for path in paths if path not in known]
    for path in new:
        _require_music(path)
    if new:
        with database.write() as db:
            for path in new:
                roots.add(db, path)
    return paths


def forget(database: Database, named: Iterable[Folder]) -> None:
    """Drop folders, and the remembered folders inside them. Their history stays."""
    paths = [_resolve(folder) for folder in named]
    with database.write() as db:
        for path in paths:
            if not (inside := roots.within(db, (path,))):
                raise UndersongError(
                    f"{path} is not a remembered folder; `undersong doctor` lists those, and "
                    "--exclude leaves out a part of one."
                )
            for root in inside:
                roots.remove(db, root)


def exclude(database: Database, patterns: Iterable[str]) -> None:
    with database.write() as db:
        for pattern in patterns:
            roots.add_exclusion(db, pattern)


def include_again(database: Database, patterns: Iterable[str]) -> None:
    with database.write() as db:
        for pattern in patterns:
            if not roots.remove_exclusion(db, pattern):
                raise UndersongError(
                    f"“{pattern}” is not a remembered exclusion; `undersong doctor` lists those."
                )


def check(database: Database, root: Root, *, patient: bool = False) -> str | None:
    """Look at a root, and take its tracks offline or bring them back. Gives any trouble."""
    try:
        empty = folders.is_empty(root.path, _SPIN_UP_S if patient else _ANSWER_WITHIN_S)
        trouble = "it is empty" if empty and root.holds_files else None
    except OSError as error:
        trouble = cause(error)
    if root.reachable != (trouble is None):
        with database.write(durable=False) as db:
            roots.set_reachable(db, root, trouble is None)
    return trouble and f"{root.path} is offline ({trouble}); its tracks come back when it does."


def check_all(database: Database) -> dict[Path, str]:
    """`check` every root, and give the trouble with each that has some."""
    with database.read() as db:
        every = roots.every(db)
    return {root.path: trouble for root in every if (trouble := check(database, root))}


def _resolve(folder: Folder) -> Path:
    path = Path(folder).expanduser().absolute()
    try:
        return patiently(lambda path: Path(os.path.realpath(path)), path, _SPIN_UP_S)
    except TimeoutError:
        return path


def _require_music(path: Path) -> None:
    problem = None
    for listing in folders.walk(path, ()):
        if listing.files or listing.excluded:
            return
        problem = problem or next(iter(listing.unreadable), None)
    match problem:
        case None:
            message = (
                f"{path} holds no music files; name a folder that does, or try `undersong demo`."
            )
        case FileNotFoundError():
            message = f"{path} does not exist; check the name, or plug in its drive."
        case NotADirectoryError():
            message = f"{path} is a file; name the folder that holds it."
        case _:
            message = (
                f"{problem.filename} cannot be read ({cause(problem)}); "
                "check its permissions and its drive."
            )
    raise UndersongError(message)
