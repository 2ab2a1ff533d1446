"""Checking that all is well, and saying what to do where it is not."""

import shutil
import sys
import tempfile
import webbrowser
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from undersong.app import folders, sensing
from undersong.app.analyze import analyze_all
from undersong.app.home import Home
from undersong.app.keeping import restoring
from undersong.audio.synth import Piece, write_piece
from undersong.domain.errors import UndersongError
from undersong.domain.track import Status
from undersong.store import backups, roots, servers, tracks
from undersong.store.database import Database

STORE = "store"
"""The subject whose problem a restore mends."""

_LOW_SPACE = 200 * 2**20


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    ok: bool
    detail: str


def examine(home: Home) -> Iterator[Finding]:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("av", "numpy", "numba"))
    python = sys.version.split()[0]
    yield Finding(
        "version", True, f"Undersong {version('undersong')}, Python {python}, {libraries}."
    )
    try:
        home.create()
        yield _space(home)
        yield from _store(home)
        home.check_disk()  # It may have been moved there.
    except UndersongError as error:
        yield Finding("data folder", False, str(error))
    yield _analysis()
    address = home.address() if home.is_served() else None
    yield Finding("player", True, f"Running on port {address.port}." if address else "Not running.")
    yield _browser()
    # Focus works without any of them, so one that is missing is no problem.
    for source in sensing.diagnose():
        verdict = "working" if source.working else "not available"
        yield Finding("sensing", True, f"{source.name}: {verdict}. {source.detail}")


def _space(home: Home) -> Finding:
    free = shutil.disk_usage(home.path).free
    advice = "" if free > _LOW_SPACE else "; free some space, or listens cannot be saved"
    return Finding(
        "data folder", not advice, f"{home.path} has {free / 2**30:.1f} GB free{advice}."
    )


def _store(home: Home) -> Iterator[Finding]:
    backup = backups.best(home.database)
    if trouble := restoring.trouble(home, backup):
        source = f"{backup.name} and " if backup else ""
        cure = f"`undersong doctor --restore` rebuilds it from {source}what can still be read"
        yield Finding(STORE, False, f"{home.database} {trouble}; {cure}.")
        return
    yield Finding(STORE, True, "SQLite finds no damage.")
    yield Finding("backup", True, f"{backup} is sound." if backup else "None has been made yet.")
    database = Database(home.database)
    try:
        offline = folders.check_all(database)
        with database.read() as db:
            for root in roots.every(db):
                counts = ", ".join(
                    f"{n:,} {x}" for x, n in tracks.count(db, [roots.Branch(root)]).items()
                )
                detail = offline.get(root.path, f"{root.path}: {counts or 'no tracks'}.")
                yield Finding(
                    "server" if root.server else "folder", root.path not in offline, detail
                )
            for server in servers.every(db):
                told = "is told what" if server.scrobbled is not None else "is not told what"
                exposed = ", and its login travels unencrypted" * server.is_exposed
                detail = f"{server.name} is {server.url}. It {told} you hear{exposed}."
                yield Finding("server", True, detail)
            for pattern in roots.exclusions(db):
                yield Finding("excluded", True, pattern)
    finally:
        database.close()


def _analysis() -> Finding:
    """Run the real thing, worker and all, on a piece whose answer is known."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.flac")
        write_piece(Piece(), path)
        (track,) = (result.track for result in analyze_all([path], workers=1))
    if track.status is Status.PLAYABLE:
        return Finding("analysis", True, "A worker decoded and analysed a test piece.")
    return Finding("analysis", False, f"A test piece failed ({track.reason}); reinstall Undersong.")


def _browser() -> Finding:
    try:
        webbrowser.get()
    except webbrowser.Error:
        return Finding("browser", True, "None found; open the link that `undersong play` prints.")
    return Finding("browser", True, "The player will open by itself.")
