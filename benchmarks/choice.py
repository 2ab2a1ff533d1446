"""How long fitting, choosing, learning and a whole press take, with some rules in force.

    python -m benchmarks.choice HOME [--cpu] [SITUATION]

SITUATION is given as to `undersong play`, and is all four guides if left out. HOME comes from
`benchmarks.generate`. It gains the presses in its journal, and has the rules only meanwhile.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from undersong import Library
from undersong.app import rules, shelf
from undersong.app.situation import begin, brief, settle
from undersong.cli.common import Context, add_commands
from undersong.cli.situation import Wishes
from undersong.domain.clock import local_time
from undersong.domain.guide import Course, Moment
from undersong.domain.listen import Concentration, Listen, Outcome
from undersong.domain.mood import Feeling
from undersong.domain.rules import Rule, Subject
from undersong.domain.situation import Situation
from undersong.guides import guides_for
from undersong.mix import events as e
from undersong.mix.choice import Mix
from undersong.store.rules import load

ROUNDS = 120
ALL_FOUR = Wishes(focus=True, activity="studying", weather="rain", mood="anxious:calm")


class Timings:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._milliseconds: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def of(self, what: str) -> Iterator[None]:
        start = self._clock()
        yield
        self._milliseconds[what].append(1000 * (self._clock() - start))

    def show(self) -> None:
        print("| | Median, ms | 95th percentile, ms |\n|---|---|---|")
        for what, taken in self._milliseconds.items():
            tail = f"{np.percentile(taken, 95):.1f}" if len(taken) > 1 else ""
            print(f"| {what} | {np.median(taken):,.1f} | {tail} |")


@contextmanager
def ruled(library: Library) -> Iterator[None]:
    """A ban of each kind, a snooze, and two limits."""
    one, two, three, four = islice((x for x in library.tracks() if x.genre), 0, 400, 100)
    wanted = [
        (Rule(subject=Subject.TRACK, track=one.id), False, None),
        (Rule(subject=Subject.ARTIST, name=one.artist), False, None),
        (Rule(subject=Subject.ALBUM, name=two.album), False, 7),
        (Rule(subject=Subject.GENRE, name=three.genre), False, None),
        (Rule(subject=Subject.FOLDER, name=str(Path(four.path).parent)), False, None),
        (Rule(subject=Subject.YEAR, least=1965), True, None),
        (Rule(subject=Subject.LENGTH, least=120, most=600), True, None),
    ]
    added = [rules.add(library, rule, only=only, days=days) for rule, only, days in wanted]
    try:
        yield
    finally:
        for rule in added:
            rules.lift(library, rule.id)


def time_mix(library: Library, situation: Situation, timings: Timings) -> None:
    database, profile, at = library.database, library.profile, local_time()
    situation = begin(settle(database, profile, situation, at), at)
    with timings.of("Loading the catalog"):
        catalog = shelf.load_catalog(database)
    with timings.of("Loading the history"):
        history = shelf.load_history(database, profile)
    with timings.of("Fitting"), database.read() as db:
        guides = guides_for(situation, brief(database, profile, situation))
        mix = Mix(guides, catalog, history, at, rulebook=load(db, profile, at))
    print(f"{situation.title}: {len(catalog):,} tracks, of which the rules allow", end=" ")
    print(f"{mix.catalog.playable.sum():,}; {len(history):,} listens.")

    rng, recent, skipped, done = np.random.default_rng(0), (), frozenset(), 0
    for n in range(ROUNDS):
        moment = Moment(
            at=local_time(),
            recent=recent,
            skipped=skipped,
            course=Course(done=done),
            concentration=(None, *Concentration)[n % 3],
        )
        with timings.of("Choosing the next track"):
            track = mix.choose(moment, rng).track
        recent, outcome = (*recent[-49:], track), Outcome.FINISHED if n % 4 else Outcome.SKIPPED
        done, skipped = (done + 1, skipped) if n % 4 else (done, skipped | {track})
        listen = Listen(
            track=track, at=moment.at, outcome=outcome, heard_s=30, left_s=30, situation=situation
        )
        with timings.of("Learning from a listen"):
            mix.observe(listen)


def time_presses(library: Library, situation: Situation, timings: Timings) -> None:
    with timings.of("A new session, until a track can play"):
        session = library.session(situation, seed=0)
    session.send(e.OutputClaimed("benchmark"))
    rng = np.random.default_rng(0)
    for n in range(ROUNDS):
        entry = session.state.now.id
        session.send(e.Progressed("benchmark", entry, 12, 12))
        if n % 2:
            if asked := session.send(e.Ended("benchmark", entry, 20)).feeling_asked:
                felt = e.Felt(asked.entry, Feeling(*rng.uniform(-1, 1, 2).tolist()))
                with timings.of("An answer on a journey, until the next track is chosen"):
                    session.send(felt)
            continue
        with timings.of("Skip: learning, two choices and the journal"):
            session.send(e.Skipped(entry))


def main(
    context: Context,
    generated: Annotated[Path, typer.Argument(metavar="HOME")],
    wishes: Wishes,
    cpu: Annotated[bool, typer.Option("--cpu", help="Processor time, on a busy machine.")] = False,
) -> None:
    """Time the choice of a track."""
    timings = Timings(time.process_time if cpu else time.perf_counter)
    with Library(generated, context.profile) as library, ruled(library):
        situation = wishes.situation(library) or ALL_FOUR.situation(library)
        shelf.prepare(library.database, library.profile)
        time_mix(library, situation, timings)
        time_presses(library, situation, timings)
        with timings.of("A list of 100 tracks, with loading and fitting"):
            library.playlist(situation, tracks=100, seed=0, remember=False)
    timings.show()


if __name__ == "__main__":
    add_commands(app := typer.Typer(add_completion=False), main)
    app()
