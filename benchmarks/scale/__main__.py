"""How the time and the peak memory of each command, route and call grow with the library.

    python -m benchmarks.scale HOME... [--only PATTERN]

Each HOME comes from `benchmarks.generate`, the smallest first. It gains only snapshots: the
operations run on one copy of its store, with four years of made-up weather, in a folder beside it.
Allow for five times the store's size there. Each runs once, with the snapshots as a scan leaves
them, and memory is the highest resident size of the command or the server, with its workers.

It needs Linux, and the programs mpd and supysonic. Those, and all that decodes audio, work on
twenty synthesized pieces that join the library.
"""

import argparse
import re
import signal
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest

from benchmarks.scale import public
from benchmarks.scale.calls import CALLS
from benchmarks.scale.commands import COMMANDS, LAST
from benchmarks.scale.cost import Cost
from benchmarks.scale.operations import Operation, chains
from benchmarks.scale.routes import ROUTES
from benchmarks.scale.stage import Stage, cut_off, warm
from undersong import Library
from undersong.app.threads import keep_numpy_to_one_thread

CHAINS = chains((*COMMANDS, *CALLS, *ROUTES, *LAST))
MOST_GROWTH = 12
"""The target, for a library ten times as large."""

_SERVER = re.compile(r"GET |POST |undersong play\b")

Outcomes = Iterator[tuple[str, Cost | str]]
"""Each name, with its cost or why it failed."""


def perform(operation: Operation, stage: Stage) -> Outcomes:
    if operation.served:
        stage.serve()
    costs = [operation.run(stage) for _ in range(operation.times)]
    if operation.times == 1:
        yield operation.name, costs[0]
        return
    seconds, megabytes = zip(*map(astuple, costs), strict=True)
    for label, rank in {"median": 50, "95th percentile": 95}.items():
        yield f"{operation.name}, {label}", Cost(np.percentile(seconds, rank), max(megabytes))


def measure(stage: Stage, only: re.Pattern[str]) -> Outcomes:
    for chain in CHAINS:
        wanted = [x for x in chain if x.name and only.search(x.name)]
        stage.last = None  # Or a long list from the chain before would weigh on this one.
        for operation in chain if wanted else ():
            try:
                if operation is chain[0] and not any(x.served for x in chain):
                    stage.stop()
                    warm(stage.library)
                outcomes = list(perform(operation, stage))
            except (Exception, pytest.skip.Exception) as error:  # noqa: BLE001
                why = " ".join(f"{type(error).__name__}: {error}".split())
                yield operation.name or f"Preparing for {wanted[0].name}", why
            else:
                yield from outcomes if operation in wanted else ()


def growth(cost: Cost, before: Cost | None) -> list[float]:
    return [cost.seconds / before.seconds, cost.megabytes / before.megabytes] if before else []


def show(name: str, cost: Cost, before: Cost | None) -> None:
    grown = ", ".join(f"{x:.1f}" for x in growth(cost, before))
    print(f"| {name} | {1000 * cost.seconds:,.1f} | {cost.megabytes:,.0f} | {grown} |", flush=True)


def head(title: str) -> None:
    print(f"\n| {title} | ms | MB | Growth in time, and in memory |\n|---|---|---|---|")


def show_coverage() -> None:
    with tempfile.TemporaryDirectory() as home, Library(home) as library:
        missing = public.names(library) - {x.name.partition(",")[0] for c in CHAINS for x in c}
    print("\nNot timed:")
    for name in sorted(missing):
        print(f"- {name}: {public.EXEMPT.get(name, 'IT HAS NO ROW IN THE TABLES.')}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time every operation at several sizes.")
    parser.add_argument("homes", type=Path, nargs="+", metavar="HOME")
    parser.add_argument(
        "--only",
        type=re.compile,
        default="",
        metavar="PATTERN",
        help="a regular expression to find in names, such as '^GET' or 'next track'",
    )
    options, costs, failed = parser.parse_args(), {}, []
    if not any(x.name and options.only.search(x.name) for chain in CHAINS for x in chain):
        parser.error("No operation's name has that pattern.")
    if odd := [home for home in options.homes if not (home / "library.db").exists()]:
        parser.error(f"{odd[0]} has no library; `python -m benchmarks.generate` makes one.")
    keep_numpy_to_one_thread()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the copy is cleared away.
    for home in map(Path.resolve, options.homes):
        before, costs = costs, {}
        head(home.name)
        with (
            cut_off(),
            tempfile.TemporaryDirectory(prefix="scale-", dir=home.parent) as folder,
            Stage(home, Path(folder)) as stage,
        ):
            for name, outcome in measure(stage, options.only):
                if isinstance(outcome, str):
                    failed.append(f"{name} ({home.name})")
                    print(f"| {name} | failed | | {outcome} |", flush=True)
                else:
                    costs[name] = outcome
                    show(name, outcome, before.get(name))
        if served := [(x.megabytes, name) for name, x in costs.items() if _SERVER.match(name)]:
            print("\nThe server's peak, with its workers: {:,.0f} MB, in {}".format(*max(served)))
    show_coverage()
    if before:
        head(f"Grew over {MOST_GROWTH} times")
        worst = {name: max(growth(x, before.get(name)), default=0) for name, x in costs.items()}
        for name in sorted(worst, key=worst.get, reverse=True):
            if worst[name] > MOST_GROWTH:
                show(name, costs[name], before[name])
    if failed:
        sys.exit(f"\nFailed: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
