"""Which folders make up the library, and whether each can be reached."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from undersong.app.home import Folder, absolute
from undersong.connect import folders
from undersong.connect.patience import patiently
from undersong.connect.real_paths import real_path
from undersong.domain.errors import UndersongError, cause
from undersong.domain.remote import server_of
from undersong.store import roots
from undersong.store.database import Database
from undersong.store.roots import Root

# The player looks again and again, so it need not wait. A command looks once, and the disk may be
# asleep.
GLANCE_S, SPIN_UP_S = 3.0, 15.0


def remember(database: Database, named: Iterable[Folder]) -> tuple[Path, ...]:
    """Add folders to the library, unless they are inside it, and give their absolute paths.

    Each must hold music, except that a root need not be there: its drive may be back soon.
    """
    paths = tuple(dict.fromkeys(resolve(database, folder) for folder in named))
    with database.read() as db:
        known = {root.path for root in roots.every(db)}
    for name in filter(None, map(server_of, paths)):
        from undersong.app import servers

        servers.find(database, name)
    new = [path for path in paths if path not in known and not server_of(path)]
    for path in new:
        _require_music(path)
    if new:
        with database.write() as db:
            for path in new:
                roots.add(db, path)
    return paths


def forget(database: Database, named: Iterable[Folder]) -> None:
    """Drop the roots at or inside these folders. Their history stays."""
    paths = [resolve(database, folder) for folder in named]
    if name := next(filter(None, map(server_of, paths)), None):
        raise UndersongError(f"That is on a server; `undersong server remove {name}` drops it.")
    with database.write() as db:
        for path in paths:
            if not (held := [r for r in roots.every(db) if r.path.is_relative_to(path)]):
                raise UndersongError(
                    f"{path} is not a remembered folder; `undersong doctor` lists those, and "
                    "--exclude leaves out a part of one."
                )
            for root in held:
                roots.remove(db, root)


def inside(database: Database, folder: Folder) -> Path:
    """The absolute path of a folder that must be in the library."""
    path = resolve(database, folder)
    with database.read() as db:
        if not roots.branches(db, (path,)):
            raise UndersongError(f"{path} is not in the library; add it first.")
    return path


def exclude(database: Database, patterns: Iterable[str]) -> None:
    spelt = [_as_pattern(database, pattern) for pattern in patterns]
    with database.write() as db:
        for pattern in spelt:
            roots.add_exclusion(db, pattern)


def include_again(database: Database, patterns: Iterable[str]) -> None:
    spelt = {pattern: _as_pattern(database, pattern) for pattern in patterns}
    with database.write() as db:
        for pattern, path in spelt.items():
            if not (roots.remove_exclusion(db, pattern) or roots.remove_exclusion(db, path)):
                raise UndersongError(
                    f"“{pattern}” is not a remembered exclusion; `undersong doctor` lists those."
                )


def check(
    database: Database, root: Root, within_s: float = GLANCE_S, *, hurried: bool = False
) -> str | None:
    """Look at a root, and take its tracks offline or bring them back. Gives any trouble."""
    if root.server:
        from undersong.app import servers

        return str(error) if (error := servers.check(database, root.id, hurried=hurried)) else None
    try:
        empty = folders.is_empty(root.path, within_s)
        trouble = "it is empty" if empty and root.holds_files else None
    except OSError as error:
        trouble = cause(error)
    if root.reachable != (trouble is None):
        with database.write(durable=False) as db:
            roots.set_reachable(db, root, trouble is None)
    return trouble and f"{root.path} is offline ({trouble}); its tracks come back when it does."


def check_all(
    database: Database,
    within_s: float = SPIN_UP_S,
    *,
    only: Callable[[Root], bool] = lambda _: True,
    hurried: bool = False,
) -> dict[Path, str]:
    """`check` the roots, and give the trouble with each that has some.

    If `hurried`, a server that was offline is hardly waited for.
    """
    with database.read() as db:
        wanted = list(filter(only, roots.every(db)))
    troubles = {root.path: check(database, root, within_s, hurried=hurried) for root in wanted}
    return {path: trouble for path, trouble in troubles.items() if trouble}


def resolve(database: Database, folder: Folder) -> Path:
    """Without links, except for those inside a root, which a scan follows under their own names."""
    if server_of(folder):
        return Path(folder)
    path = absolute(folder)

    def spellings(path: Path) -> list[Path]:
        ways = (path, *path.parents)
        return [real_path(above) / path.relative_to(above) for above in ways]

    try:
        found = patiently(spellings, path, SPIN_UP_S)
    except TimeoutError:
        return path
    with database.read() as db:
        known = (x for x in found if ".." not in x.parts and roots.branches(db, (x,)))
        return next(known, found[0])


def _as_pattern(database: Database, pattern: str) -> str:
    """A path as the shell completes it stands for that very place."""
    if not pattern.strip():
        raise UndersongError("An exclusion cannot be empty; give a name or a pattern.")
    is_path = "/" in pattern or os.sep in pattern
    if server_of(pattern) or not (is_path and os.path.exists(absolute(pattern))):  # noqa: PTH110
        return pattern
    path = resolve(database, pattern)
    with database.read() as db:
        return str(path) if roots.branches(db, (path,)) else pattern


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
