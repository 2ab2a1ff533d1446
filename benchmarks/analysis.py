"""CPU time of the whole analysis in five formats, beside decoding alone, bliss and Essentia.

    python -m benchmarks.analysis DIR

DIR holds the music that `benchmarks/music.py` names, and the `studies` extra has the others.
Where bliss's wheel crashes for want of AVX-512, `bliss-audio==0.1.11` runs.
Each figure adds up the best of a few runs on each song. Only ratios carry over between machines.
"""

import argparse
import os
import tempfile
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from importlib.metadata import PackageNotFoundError, version
from multiprocessing import get_context
from pathlib import Path

import av

from benchmarks.music import FORMATS, songs
from benchmarks.peers import bliss, essentia
from undersong.audio.describe import describe
from undersong.audio.traits import derive

Job = Callable[[Path], object]

SONG_S = 240
PEERS: dict[Job, str] = {bliss: "bliss-audio", essentia: "essentia"}


def undersong(path: Path) -> float:
    return derive(describe(path).descriptors).duration_s


def decoding(path: Path) -> None:
    with av.open(path) as container:
        container.streams.audio[0].codec_context.thread_count = 1
        deque(container.decode(audio=0), maxlen=0)


def cpu_seconds(job: Job, path: Path) -> float:
    start = time.process_time()
    job(path)
    return time.process_time() - start


def new_worker() -> Executor:
    """A process of its own, with one BLAS thread as a scan's workers have."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    return ProcessPoolExecutor(1, get_context("spawn"))


def installed(peer: Job) -> bool:
    """Prints the peer's version, which belongs beside its figures."""
    try:
        print(PEERS[peer], version(PEERS[peer]))
    except PackageNotFoundError:
        print(f"{PEERS[peer]} is not installed. It comes with the `studies` extra.")
        return False
    return True


def survives(peer: Job, path: Path) -> bool:
    """Whether a peer can read such a file on this processor, tried in a process of its own."""
    with new_worker() as worker:
        try:
            worker.submit(cpu_seconds, peer, path).result()
        except RuntimeError:  # A crash is one too.
            return False
    return True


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
    parser = argparse.ArgumentParser(description="Time the analysis beside its peers.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--songs", type=int, default=4)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    by_name = {peer.__name__: peer for peer in PEERS}
    parser.add_argument("--peers", nargs="*", choices=by_name, default=by_name)
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path(tempfile.gettempdir(), "undersong-benchmark"),
        help="where to keep the transcoded songs",
    )
    given = parser.parse_args()
    music = {name: songs(given.folder, name, given.songs, given.cache) for name in given.formats}
    peers = [by_name[name] for name in given.peers if installed(by_name[name])]

    print(f"CPU seconds for {SONG_S} s of music, and how many times ours each peer takes")
    print("Format     Undersong  Decoding  Not decoding", *(f"{p.__name__:>15}" for p in peers))
    with new_worker() as worker:
        for name, paths in music.items():
            able = [peer for peer in peers if survives(peer, paths[0])]
            seconds = race(worker, [undersong, decoding, *able], paths, given.runs)
            ours, floor = seconds[undersong], seconds[decoding]
            cells = {peer: f"{seconds[peer]:8.3f} {seconds[peer] / ours:5.2f}x" for peer in able}
            print(
                f"{name:9} {ours:10.3f} {floor:9.3f} {1 - floor / ours:13.0%}",
                *(f"{cells.get(peer, 'fails'):>15}" for peer in peers),
            )


if __name__ == "__main__":
    main()
