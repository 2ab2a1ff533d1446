"""Importing a long history: the whole command's time and memory, and how long a press waits.

    python -m benchmarks.generate HOME --listens 0
    python -m benchmarks.importing HOME EXPORTS [LAYOUT...] [--plays N]

HOME is copied, never changed. EXPORTS keeps the made-up files between runs. They all record the
same plays, so each layout after the first is also checked against those before it. A fifth of
the songs are not in the library, and a fifth are spelt with a guest or an edition.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.scan import UNDERSONG
from undersong import Library
from undersong.app import shelf
from undersong.store import imports, journal

Play = tuple[datetime, str, str, int]
"""When it ended, the artist, the title, and the milliseconds heard."""

_SPELLINGS = ["{}"] * 6 + ["{} - 2011 Remaster", "{} (feat. Ada)", "{} (Live)", "{} Again"]
_APART_S, _SKIPS = 600, 0.25
_IN_A_FILE = 16_000
# The fields that Undersong does not read, so that the files are as large as real ones.
_UNREAD = {
    "platform": "android",
    "conn_country": "ZZ",
    "ip_addr": "192.0.2.1",
    "master_metadata_album_album_name": "An Album of Ordinary Length",
    "spotify_track_uri": "spotify:track:" + "0" * 22,
    "reason_start": "trackdone",
    **dict.fromkeys(("episode_name", "episode_show_name", "spotify_episode_uri")),
    **dict.fromkeys(f"audiobook_{x}" for x in ("title", "uri", "chapter_uri", "chapter_title")),
    **dict.fromkeys(("shuffle", "offline", "incognito_mode"), False),
    "offline_timestamp": 1_700_000_000,
}


def plays(home: Path, count: int) -> Iterator[Play]:
    with Library(home) as library, library.database.read() as db:
        songs = sorted(imports.owned_songs(db))
    rng = np.random.default_rng(0)
    chances = 1 / (rng.permutation(len(songs)) + 200)
    rows = rng.choice(len(songs), count, p=chances / chances.sum()).tolist()
    heard = np.where(rng.random(count) < _SKIPS, 1000, 120_000) + rng.integers(20_000, size=count)
    for place, (row, heard_ms) in enumerate(zip(rows, heard.tolist(), strict=True)):
        at = datetime.fromtimestamp(1_400_000_000 + place * _APART_S + row % 60, UTC)
        artist, title = songs[row]
        yield at, artist, _SPELLINGS[row % len(_SPELLINGS)].format(title), heard_ms


def write_spotify(path: Path, played: Iterator[Play]) -> None:
    records = (
        _UNREAD
        | {
            "ts": f"{at:%Y-%m-%dT%H:%M:%SZ}",
            "ms_played": heard_ms,
            "master_metadata_track_name": title,
            "master_metadata_album_artist_name": artist,
            "reason_end": "fwdbtn" if heard_ms < 30_000 else "trackdone",
            "skipped": None,
        }
        for at, artist, title, heard_ms in played
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        while some := list(islice(records, _IN_A_FILE)):
            text = json.dumps(some, ensure_ascii=False, separators=(",\n    ", ": "))
            archive.writestr(f"Streaming_History_Audio_{len(archive.namelist())}.json", text)


def write_lastfm(path: Path, played: Iterator[Play]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows, mbid = csv.writer(file, quoting=csv.QUOTE_ALL), "0" * 36
        file.write("uts,utc_time,artist,artist_mbid,album,album_mbid,track,track_mbid\n")
        for at, artist, title, heard_ms in played:
            when = int(at.timestamp()) - heard_ms // 1000, f"{at:%d %b %Y, %H:%M}"
            rows.writerow([*when, artist, mbid, "An Album", mbid, title, mbid])


LAYOUTS = {"spotify.zip": write_spotify, "lastfm.csv": write_lastfm}


def measure(home: Path, export: Path) -> str:
    """Meanwhile, this process writes to the journal ten times a second, as presses would."""
    command = [UNDERSONG, "--home", home, "--json", "import", export]
    start, longest_s = time.perf_counter(), 0.0
    with Library(home) as library, subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            pressed = time.perf_counter()
            with library.database.write() as db:
                journal.add_setting(db, library.profile, datetime.now(UTC), "benchmark", True)
            longest_s = max(longest_s, time.perf_counter() - pressed)
            time.sleep(0.1)
        took_s, result = time.perf_counter() - start, json.load(process.stdout)
    return (
        f"{export.name}: {took_s:.1f} s, {ended[2].ru_maxrss / 1024:.0f} MiB at the peak, "
        f"a press waited at most {longest_s:.2f} s; "
        f"{result['matched']:,} matched, {result['missed']:,} missed, {result['new']:,} new"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the import of a long history.")
    parser.add_argument("home", type=Path, metavar="HOME", help="from benchmarks.generate")
    parser.add_argument("exports", type=Path, metavar="EXPORTS", help="a folder for the files")
    parser.add_argument("layouts", nargs="*", metavar="LAYOUT", help=" or ".join(LAYOUTS))
    parser.add_argument("--plays", type=int, default=500_000)
    options = parser.parse_args()
    options.exports.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.exports) as home:
        shutil.copy(options.home / "library.db", home)
        with Library(home) as library:
            shelf.prepare(library.database, library.profile)  # As the scan would have.
        for layout in options.layouts or LAYOUTS:
            export = options.exports / f"{options.plays}-{layout}"
            if not export.exists():
                LAYOUTS[layout](export, plays(Path(home), options.plays))
            print(measure(Path(home), export), flush=True)


if __name__ == "__main__":
    main()
