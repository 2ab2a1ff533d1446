"""What it costs to keep a library live, and how soon a new album can play.

    python -m benchmarks.watching HOME [--polling]

HOME is made by `benchmarks/generate.py`, and is changed: an album of one piece is put among its
music and taken out again. `--polling` treats the disk as a network mount, and takes two minutes.
"""

import argparse
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from undersong import Library
from undersong.app import shelf
from undersong.app.station.upkeep import Upkeep
from undersong.audio.families import VERSIONS
from undersong.audio.synth import Piece, render, write
from undersong.connect import changes
from undersong.connect.folders import walk
from undersong.store import analyses


def measure(what: str, finished: Callable[[], object]) -> None:
    began, spent = time.perf_counter(), time.process_time()
    while not finished():
        time.sleep(0.1)
    wall_s, cpu_s = time.perf_counter() - began, time.process_time() - spent
    print(f"{what:32}{wall_s:6.1f} s, with {cpu_s:.3f} s of this process's CPU", flush=True)


def cpu_s_in(seconds: float) -> float:
    spent = time.process_time()
    time.sleep(seconds)
    return time.process_time() - spent


def take_as_scanned(library: Library, root: Path) -> None:
    """The generated files are empty, so a scan must not be moved to read them."""
    found = [(x.size, x.mtime_ns, x.path.encode()) for each in walk(root, ()) for x in each.files]
    with library.database.write() as db:
        db.executemany(
            """UPDATE files SET size = ?, mtime_ns = ?, sheets = 0, settled = 1
            WHERE root = (SELECT min(id) FROM roots) AND path = ?""",
            found,
        )
        db.execute("UPDATE tracks SET families = ?", [analyses.signature(VERSIONS)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home", type=Path)
    parser.add_argument("--polling", action="store_true")
    options = parser.parse_args()
    if options.polling:
        changes.is_local = lambda _: False
    with Library(options.home) as library, tempfile.TemporaryDirectory() as scratch:
        root, upkeep = library.folders()[0], Upkeep(library)
        take_as_scanned(library, root)
        album, before = root / f"New {secrets.token_hex(4)}", shelf.revision(library.database)
        piece = render(Piece(bpm=100, seed=secrets.randbelow(10**6)))
        write(Path(scratch, "1.flac"), piece.samples, 44_100)

        def scanned_since(stamps: object) -> Callable[[], bool]:
            return lambda: shelf.revision(library.database) != stamps and upkeep.idle

        upkeep.start()
        upkeep.scan()
        measure("First scan, with no change", lambda: upkeep.idle and upkeep.means(root))
        measure("Catching up, once watched", lambda: cpu_s_in(2) < 0.002)
        measure(
            f"Idle, by {upkeep.means(root)}", lambda: cpu_s_in(30 if options.polling else 10) >= 0
        )
        print(f"The catalog stayed valid: {shelf.revision(library.database) == before}")
        shutil.copytree(scratch, album)
        measure("A new album, until analysed", scanned_since(before))
        print([str(track.status) for track in library.tracks(album.name)])
        before = shelf.revision(library.database)
        shutil.rmtree(album)
        measure("Its deletion", scanned_since(before))
        upkeep.close()


if __name__ == "__main__":
    main()
