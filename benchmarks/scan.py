"""The scan and the commands, timed as a listener meets them: whole commands, by the wall clock.

    python -m benchmarks.scan DIR

DIR holds the music that `benchmarks/music.py` names. The large folder is 5,000 links to its songs
in 500 albums. Undersong has seen none of them, and starts with nothing compiled.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.music import music_files

UNDERSONG = Path(sys.executable).with_name("undersong")


def timed(home: Path, *arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run(
        [UNDERSONG, "--home", home, *map(str, arguments)], check=True, capture_output=True
    )
    return time.perf_counter() - start


def typical(home: Path, *arguments: object, runs: int = 9) -> float:
    return statistics.median(timed(home, *arguments) for _ in range(runs))


@contextmanager
def playing(home: Path, *arguments: object, **environment: str) -> Iterator[str]:
    """Runs `undersong play`, and gives its link."""
    command = [UNDERSONG, "--home", home, "play", *map(str, arguments), "--port=0", "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | environment
    ) as server:
        try:
            yield server.stdout.readline().decode().strip()
        finally:
            server.terminate()


def ask(link: str, route: str, body: object = None) -> bytes:
    address = urlsplit(link)
    connection = HTTPConnection(address.netloc)
    connection.request(
        "GET" if body is None else "POST",
        f"/api/{route}{'&' if '?' in route else '?'}{address.query}",
        None if body is None else json.dumps(body),
        {"Content-Type": "application/json", "Range": "bytes=0-65535"},
    )
    response = connection.getresponse()
    if response.status >= 400:
        raise RuntimeError(response.read())
    return response.read()


def await_sound(link: str) -> None:
    """Wait until there is a track, and the start of its audio has arrived."""
    while not (entry := json.loads(ask(link, "session"))["now"]):
        time.sleep(0.05)
    ask(link, f"tracks/{entry['track']['id']}/audio")


def link_songs(songs: list[Path], folder: Path, count: int) -> Path:
    for number, song in enumerate(islice(cycle(songs), count)):
        link = folder / f"album {number // 10}" / f"{number}{song.suffix}"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(song.resolve())
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the scan and the commands.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        home, large = scratch / "home", link_songs(music_files(folder), scratch / "large", 5000)

        start = time.perf_counter()
        with playing(home, large, NUMBA_CACHE_DIR=str(scratch / "numba")) as link:
            await_sound(link)
            print(f"First run, until a track can play  {time.perf_counter() - start:6.2f} s")

        timed(home, "analyze", music_files(folder)[0])  # From here on, all is compiled.
        one, two = (timed(scratch / str(n), "scan", folder, "--jobs", n) for n in (1, 2))
        print(
            f"Scan with one worker, and with two {one:6.2f} s {two:6.2f} s: {one / two:.2f} times"
        )

        timed(scratch / "empty", "tracks")
        full, empty = ((scratch / name / "library.db").stat().st_size for name in ("1", "empty"))
        stored = (full - empty) / len(music_files(folder))
        print(f"Stored for each track              {stored:6.0f} bytes")

        timed(home, "scan")
        print(f"Scan of 5,000 unchanged files      {typical(home, 'scan', runs=5):6.2f} s")
        print(f"undersong --help                   {typical(home, '--help'):6.2f} s")
        with playing(home) as link:
            await_sound(link)
            print(f"undersong skip                     {typical(home, 'skip'):6.2f} s")


if __name__ == "__main__":
    main()
