"""What the server and Chromium hold over one long session. It fails unless all of that is flat.

    python -m benchmarks.endurance [--tracks 5000] [--library 10000] [--patience 120]
        [--chromium PROGRAM]

The library is generated, and its files are real. The player fetches, decodes and sounds each
track, and a simulated listener (`listener.js`) then moves its clock on, which the page takes for
listening. That listener also skips, keeps, pauses, seeks, opens panels and plays albums without
gaps. It needs Linux, and measures no time, so it may run beside other work.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.endurance import gauges
from benchmarks.endurance.devtools import DevTools, chromium
from benchmarks.endurance.tunes import LENGTH_S, Tunes
from benchmarks.generate import generate
from undersong import Library

_SAMPLES = 25
_MOST_STALLS = 10

Readings = dict[str, dict[int, float]]
"""By gauge, and then by track."""


@contextmanager
def served(home: Path) -> Iterator[tuple[str, int]]:
    """The player's link, and the server's process."""
    command = [sys.executable, "-m", "undersong", "--home", home, "play", "--focus"]
    command += "--port", "0", "--no-browser"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip(), server.pid
        finally:
            server.terminate()


def endure(
    page: DevTools, link: str, server: int, tracks: int, patience_s: float
) -> tuple[Readings, int]:
    """Also gives how often the music stalled, and had to be skipped."""
    listener = Path(__file__).with_name("listener.js").read_text()
    page.call("Page.enable")
    source = f"const LENGTH_S = {LENGTH_S};\n{listener}"
    page.call("Page.addScriptToEvaluateOnNewDocument", source=source)
    page.call("Page.navigate", url=link)
    readings: Readings = defaultdict(dict)
    stalls = 0
    for sample in range(1, _SAMPLES + 1):
        track = tracks * sample // _SAMPLES
        listen = {"expression": f"listenUntil({track}, {patience_s})", "awaitPromise": True}
        while stall := page.call("Runtime.evaluate", **listen)["result"].get("value"):
            print(stall, flush=True)
            if (stalls := stalls + 1) == _MOST_STALLS:
                sys.exit("The music keeps stalling.")
        read = gauges.of_page(page) | gauges.of_processes("Browser", page.process.pid)
        read |= gauges.of_processes("Server", server)
        if not readings:
            print("Tracks", *read, sep="  ")
        print(f"{track:6,}", *(f"{x:{len(k)},.0f}" for k, x in read.items()), sep="  ", flush=True)
        for gauge, value in read.items():
            readings[gauge][track] = value
    return readings, stalls


def main() -> None:
    parser = argparse.ArgumentParser(description="Watch for leaks over one long session.")
    parser.add_argument("--tracks", type=int, default=5000, help="to play")
    parser.add_argument("--library", type=int, default=10_000, help="its size, in tracks")
    parser.add_argument("--patience", type=float, default=120, help="seconds, for each track")
    parser.add_argument("--chromium", default=shutil.which("chromium"), metavar="PROGRAM")
    options = parser.parse_args()
    if not options.chromium:
        parser.error("there is no chromium on the PATH; install it, or name it with --chromium.")
    if options.tracks < _SAMPLES:
        parser.error(f"play at least {_SAMPLES} tracks, one for each reading.")
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        generate(home, options.library, listens=0, make=Tunes(Path(scratch)))
        with served(home) as (link, server), chromium(options.chromium) as page:
            readings, stalls = endure(page, link, server, options.tracks, options.patience)
        with Library(home) as library:
            listens = library.listens()

    outcomes = Counter(str(listen.outcome) for listen in listens).most_common()
    print(f"\nThe journal names {len({listen.track for listen in listens}):,} tracks: ", end="")
    print(", ".join(f"{count:,} {outcome}" for outcome, count in outcomes), end=".\n\n")
    trends = {gauge: gauges.trend(by_track) for gauge, by_track in readings.items()}
    for gauge, (level, slope) in trends.items():
        print(f"{gauge:18}{level:9,.1f}{slope:+9.2f} in 1,000 tracks")
    if growing := [gauge for gauge, trend in trends.items() if not trend.flat]:
        sys.exit(f"Growing by more than {gauges.FLAT:.0%} in 1,000 tracks: {', '.join(growing)}.")
    if stalls:
        sys.exit(f"Everything is flat, but the music stalled {stalls} times.")


if __name__ == "__main__":
    main()
