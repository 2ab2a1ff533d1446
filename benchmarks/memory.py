"""A fresh worker's peak memory on a three-hour file, and its time to the first track.

    python -m benchmarks.memory DIR

DIR holds the music that `benchmarks/music.py` names. Each worker starts with nothing compiled,
as on a first run, which takes the most memory and the most time.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from math import ceil
from pathlib import Path

from benchmarks.music import seconds, songs
from undersong.audio.listening.chorus import LONGEST_SONG_S
from undersong.audio.traits import LONGEST_S

WORKER = """
import sys
from pathlib import Path
from undersong.audio.describe import describe
from undersong.audio.traits import derive
print(derive(describe(Path(sys.argv[1])).descriptors).duration_s)
"""


def measure(label: str, path: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache, "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-c", WORKER, path]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as worker:
            minutes = float(worker.stdout.read()) / 60
            usage = os.wait4(worker.pid, 0)[2]
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    cpu_s = usage.ru_utime + usage.ru_stime
    print(f"{label:36} {minutes:6.1f} min {megabytes:5.0f} MB {cpu_s:6.1f} CPU s")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a fresh worker's memory and time.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        (song,) = songs(folder, "MP3", 1, Path(scratch))
        for label, repeats in {
            "One song": 1,
            "The longest searched for choruses": int(LONGEST_SONG_S / seconds(song)),
            "Just under an hour": int(LONGEST_S / seconds(song)),
            "Three hours": ceil(3 * 3600 / seconds(song)),
        }.items():
            joined = Path(scratch, "joined.mp3")
            with joined.open("wb") as file:  # MP3 files can be joined end to end.
                file.writelines([song.read_bytes()] * repeats)
            measure(label, joined)


if __name__ == "__main__":
    main()
