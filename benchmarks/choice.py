"""How long fitting, choosing, learning and a whole press take, by the wall clock.

    python -m benchmarks.choice HOME [--system NAME]

HOME comes from `benchmarks.generate`, and gains the presses in its journal.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from undersong import Library
from undersong.app import shelf
from undersong.app.session import local_time
from undersong.domain.guide import Moment
from undersong.domain.listen import Concentration, Listen, Outcome
from undersong.domain.situation import Situation, System
from undersong.guides import guides_for
from undersong.mix import events as e
from undersong.mix.choice import Mix
from undersong.store import history as histories

ROUNDS = 120

_milliseconds: dict[str, list[float]] = defaultdict(list)


@contextmanager
def timing(what: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    _milliseconds[what].append(1000 * (time.perf_counter() - start))


def time_mix(library: Library, situation: Situation) -> None:
    with timing("Loading the catalog"):
        catalog = shelf.load_catalog(library.database)
    with timing("Loading the history"), library.database.read() as db:
        history = histories.load(db, library.profile)
    print(f"{len(catalog):,} tracks of {catalog.embedding.shape[1]} dimensions;", end=" ")
    print(f"{len(history):,} listens.")
    with timing("Fitting"):
        mix = Mix(guides_for(situation), catalog, history, local_time())

    rng, recent = np.random.default_rng(0), ()
    for n in range(ROUNDS):
        at, concentration = local_time(), (None, *Concentration)[n % 3]
        with timing("Choosing the next track"):
            choice = mix.choose(Moment(at=at, recent=recent, concentration=concentration), rng)
        recent = (*recent[-50:], choice.track)
        outcome = Outcome.FINISHED if n % 4 else Outcome.SKIPPED
        listen = Listen(
            track=choice.track, at=at, outcome=outcome, heard_s=30, left_s=30, situation=situation
        )
        with timing("Learning from a listen"):
            mix.observe(listen)


def time_presses(library: Library, situation: Situation) -> None:
    session = library.session(situation, seed=0)
    session.send(e.OutputClaimed("benchmark"))
    for n in range(ROUNDS):
        entry = session.state.now.id
        session.send(e.Progressed("benchmark", entry, 12, 12))
        if n % 2:
            session.send(e.Ended("benchmark", entry, 60))
            continue
        with timing("Skip: learning, two choices and the journal"):
            session.send(e.Skipped(entry))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the choice of a track.")
    parser.add_argument("home", type=Path, metavar="HOME")
    parser.add_argument("--system", type=System, default=System.DEFAULT)
    options = parser.parse_args()
    situation = Situation(focus=True, system=options.system)
    with Library(options.home) as library:
        time_mix(library, situation)
        time_presses(library, situation)
    print("| | Median, ms | 95th percentile, ms |\n|---|---|---|")
    for what, taken in _milliseconds.items():
        tail = f"{np.percentile(taken, 95):.1f}" if len(taken) > 1 else ""
        print(f"| {what} | {np.median(taken):,.1f} | {tail} |")


if __name__ == "__main__":
    main()
