"""Each feature through the command line, HTTP and Python, by the wall clock.

    python -m benchmarks.interfaces HOME...

Each HOME comes from `benchmarks.generate`, and gains lists, presses and four years of made-up
weather. A command is timed whole. Each figure is the median of three, after one run unmeasured.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from urllib.parse import quote

import numpy as np
import psutil

from benchmarks.scan import ask, await_sound, playing, timed
from undersong import Library, Situation
from undersong.app.threads import keep_numpy_to_one_thread
from undersong.domain.mood import journey

RUNS = 3
FOUR = {"focus": True, "activity": "studying", "weather": "rain", "mood": "anxious:calm"}
GUIDES = "focus", "activity", "mood", "weather"

Figures = dict[str, dict[str, float]]


def typical(act: Callable[[], object]) -> float:
    taken = []
    for _ in range(1 + RUNS):
        start = time.perf_counter()
        act()
        taken.append(time.perf_counter() - start)
    return statistics.median(taken[1:])


def options(wishes: dict) -> list[str]:
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in wishes.items()]


def situation(library: Library, wishes: dict) -> Situation:
    read = {"mood": journey, "like": library.find, "to": library.find}
    return Situation(**{name: read.get(name, lambda x: x)(x) for name, x in wishes.items()})


def import_weather(library: Library) -> None:
    rng, today = np.random.default_rng(0), date.today()  # noqa: DTZ011
    days = (today - timedelta(n) for n in range(4 * 365))
    rows = (f"{day},{rng.normal(12, 7):.1f},{max(rng.normal(-1, 4), 0):.1f}" for day in days)
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "weather.csv")
        table.write_text("\n".join(["date,temp_c,precip_mm", *rows]))
        timed(library.home.path, "import", table)


def time_features(library: Library, link: str, figures: Figures) -> None:
    command, route = partial(timed, library.home.path), partial(ask, link)

    def each(name: str, *acts: Callable[[], object] | None) -> None:
        for interface, act in zip(("Command", "HTTP", "Python"), acts, strict=True):
            if act:
                figures[name][interface] = typical(act)

    first, second = islice(library.tracks(), 0, 600, 300)
    lists = {guide: {guide: FOUR[guide]} for guide in GUIDES}
    lists |= {"a path": {"like": first.id, "to": second.id}, "all four guides": FOUR}
    for name, wishes in lists.items():
        wanted = situation(library, wishes)
        each(
            f"100 tracks for {name}",
            partial(command, "playlist", "--tracks=100", *options(wishes)),
            partial(route, "lists", {"situation": wanted.as_json(), "tracks": 100}),
            partial(library.playlist, wanted, tracks=100),
        )
    word = first.title.split()[0]
    each(
        "Search",
        partial(command, "tracks", word),
        partial(route, f"search?q={quote(word)}"),
        lambda: list(library.tracks(word)),
    )
    each("History", None, partial(route, "history"), library.history)
    each("Rules", partial(command, "rules"), partial(route, "rules"), lambda: list(library.rules))

    def skip_by_http() -> None:
        now = json.loads(route("session"))["now"]["id"]
        route("session/skip", {"entry": now})

    with library.session(situation(library, FOUR)) as session:
        each("Skip, with all four guides", partial(command, "skip"), skip_by_http, session.skip)
    for guide in GUIDES:
        each(
            f"The {guide} report",
            partial(command, guide, "report"),
            partial(route, f"{guide}/report"),
            partial(library.report, guide),
        )


def time_start(home: Path) -> float:
    start = time.perf_counter()
    with playing(home, *options(FOUR)) as link:
        await_sound(link)
        return time.perf_counter() - start


def measure(home: Path) -> tuple[Figures, float]:
    """The figures, and the server's resident megabytes at the end."""
    figures: Figures = defaultdict(dict)
    with Library(home) as library:
        import_weather(library)
        figures["An unchanged scan"]["Command"] = typical(partial(timed, home, "scan"))
        starts = [time_start(home) for _ in range(1 + RUNS)]
        figures["`play`, until a track can play"]["Command"] = statistics.median(starts[1:])
        with playing(home, *options(FOUR)) as link:
            while json.loads(ask(link, "session"))["library"]["scan"]:
                time.sleep(0.2)
            time_features(library, link, figures)
            servers = (x for x in psutil.Process().children() if "play" in x.cmdline())
            return figures, next(servers).memory_info().rss / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description="Time each feature through each interface.")
    parser.add_argument("homes", type=Path, nargs="+", metavar="HOME")
    keep_numpy_to_one_thread()
    for home in parser.parse_args().homes:
        figures, megabytes = measure(home)
        print(f"\n{home.name}: the server held {megabytes:.0f} MB.\n")
        print("| Milliseconds | Command | HTTP | Python |\n|---|---|---|---|")
        for name, seconds in figures.items():
            cells = (seconds.get(interface) for interface in ("Command", "HTTP", "Python"))
            print(
                f"| {name} | {' | '.join('' if x is None else f'{1000 * x:,.0f}' for x in cells)} |"
            )


if __name__ == "__main__":
    main()
