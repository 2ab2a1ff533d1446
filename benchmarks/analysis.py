"""CPU time of the whole analysis in five formats, beside decoding alone and beside bliss.

    python -m benchmarks.analysis DIR

DIR holds the music that `benchmarks/music.py` names, and bliss comes with the `peers` extra.
Where its wheel crashes for want of AVX-512, `bliss-audio==0.1.11` runs; say so beside the figures.
Each figure adds up the best of a few runs on each song. Only ratios carry over between machines.
"""

import argparse
import os
import tempfile
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from pathlib import Path

import av

from benchmarks.music import FORMATS, songs
from undersong.audio.describe import describe
from undersong.audio.traits import derive

Job = Callable[[Path], object]

SONG_S = 240


def undersong(path: Path) -> float:
    return derive(describe(path).descriptors).duration_s


def decoding(path: Path) -> None:
    with av.open(path) as container:
        container.streams.audio[0].codec_context.thread_count = 1
        deque(container.decode(audio=0), maxlen=0)


def bliss(path: Path) -> object:
    from bliss_audio import Song

    return Song(str(path)).analysis


def cpu_seconds(job: Job, path: Path) -> float:
    start = time.process_time()
    job(path)
    return time.process_time() - start


def new_worker() -> Executor:
    """A process of its own, with one BLAS thread as a scan's workers have."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    return ProcessPoolExecutor(1, get_context("spawn"))


def bliss_runs(path: Path) -> bool:
    with new_worker() as worker:
        try:
            worker.submit(cpu_seconds, bliss, path).result()
        except ImportError:
            print("bliss is not installed. It comes with the `peers` extra.")
        except BrokenProcessPool:
            print("bliss crashes here. Its Linux wheel needs a processor with AVX-512.")
        else:
            return True
    return False


def race(worker: Executor, jobs: list[Job], paths: list[Path], runs: int) -> dict[Job, float]:
    """Each job's CPU seconds for `SONG_S` of music. They take turns, so as to share any noise."""
    music_s = sum(worker.map(undersong, paths))
    totals = dict.fromkeys(jobs, 0.0)
    for path in paths:
        turns = list(worker.map(cpu_seconds, jobs * runs, [path] * len(jobs) * runs))
        for place, job in enumerate(jobs):
            totals[job] += min(turns[place :: len(jobs)]) * SONG_S / music_s
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the analysis beside bliss.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--songs", type=int, default=6)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path(tempfile.gettempdir(), "undersong-benchmark"),
        help="where to keep the transcoded songs",
    )
    arguments = parser.parse_args()
    music = {
        name: songs(arguments.folder, name, arguments.songs, arguments.cache) for name in FORMATS
    }
    jobs: list[Job] = [undersong, decoding, *([bliss] if bliss_runs(music["MP3"][0]) else [])]

    print(f"CPU seconds for {SONG_S} s of music")
    print("Format     Undersong  Decoding  Not decoding  bliss  Times as fast")
    with new_worker() as worker:
        for name, paths in music.items():
            seconds = race(worker, jobs, paths, arguments.runs)
            ours, floor = seconds[undersong], seconds[decoding]
            row = f"{name:9} {ours:10.3f} {floor:9.3f} {1 - floor / ours:13.0%}"
            if bliss in seconds:
                row += f" {seconds[bliss]:6.3f} {seconds[bliss] / ours:14.2f}"
            print(row)


if __name__ == "__main__":
    main()
