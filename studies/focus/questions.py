"""How many questions active learning needs to match asking after each of 100 tracks.

    python -m studies.focus.questions swell-minutes.csv.gz [--listeners 200] [--tuning]

Each simulated listener hears 30 tracks a day for 20 days. Every way of asking is scored by the
two-class F1 (the mean of both classes') on 100 tracks of other days, against the answers that the
listener would give. Intervals are 95%, from resampling listeners. The estimator's constants were
chosen with `--tuning`, which has other seeds and other SWELL participants.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from studies.focus.workers import Minutes, Worker, participants
from undersong.domain.concentration import Example, concentration_of
from undersong.domain.listen import Concentration
from undersong.guides.focus.concentration.estimator import (
    OURS,
    PAPER,
    Estimator,
    Method,
    within_budget,
)
from undersong.guides.focus.concentration.features import SIZE
from undersong.guides.focus.concentration.tables import Score

DAYS, TRACKS_A_DAY, HELD_OUT, MOST = 20, 30, 100, 100
_TUNING_PARTICIPANTS = 8

Asker = Callable[[Estimator, Example, datetime, list[datetime]], bool]


def always(*_: object) -> bool:
    return True


def when_unsure(estimator: Estimator, heard: Example, now: datetime, asked: list[datetime]) -> bool:
    return within_budget(now, asked) and estimator.asks(estimator.read(heard.counts), now, asked)


def blindly(_estimator: Estimator, _heard: Example, now: datetime, asked: list[datetime]) -> bool:
    """Whenever the budget allows, which as to the work done is at random."""
    return within_budget(now, asked)


WAYS = {
    "ours, after every track": (OURS, always),
    "ours, when unsure": (OURS, when_unsure),
    "ours, at random": (OURS, blindly),
    "ours with no prior, when unsure": (replace(OURS, prior=0.0), when_unsure),
    "the paper's, after every track": (PAPER, always),
}


@dataclass(frozen=True, slots=True)
class Listener:
    heard: list[tuple[datetime, Example]]
    held_out: list[Example]


def listeners(people: list[Minutes], n: int, *, tuning: bool) -> Iterator[Listener]:
    people = people[:_TUNING_PARTICIPANTS] if tuning else people[_TUNING_PARTICIPANTS:]
    for i in range(n):
        rng = np.random.default_rng([tuning, i])
        worker = Worker(people[i % len(people)], rng)
        heard = [track for day in range(DAYS) for track in _day(worker, rng, day, TRACKS_A_DAY)]
        # Short days, so that the held-out tracks cover more states of mind.
        held_out = [x for day in range(HELD_OUT // 4) for _, x in _day(worker, rng, day, 4)]
        yield Listener(heard, held_out)


def curve(listener: Listener, method: Method, asks: Asker) -> tuple[NDArray[np.float64], int]:
    """(MOST + 1,) held-out F1 after each answer, level once asking stops; and their number."""
    vectors = [method.describe(example.counts) for example in listener.held_out]
    used = np.unique(np.concatenate([x.indices for x in vectors]))
    column = np.zeros(SIZE, int)
    column[used] = np.arange(len(used))
    matrix = np.zeros((len(vectors), len(used)))
    for row, x in zip(matrix, vectors, strict=True):
        row[column[x.indices]] = x.values
    truth = [concentration_of(x.level) is Concentration.HIGH for x in listener.held_out]
    estimator, asked, weights = Estimator(method=method), [], []
    weights.append(estimator.weights[used])
    for now, example in listener.heard:
        if len(asked) < MOST and asks(estimator, example, now, asked[-10:]):
            asked.append(now)
            estimator.learn(example)
            weights.append(estimator.weights[used])
    f1 = [Score.of(truth, high, 2).f1 for high in np.array(weights) @ matrix.T > 0]
    return np.pad(f1, (0, MOST - len(asked)), mode="edge"), len(asked)


def needed(curves: NDArray[np.float64], goal: NDArray[np.float64]) -> float:
    """Answers after which the mean of (listeners, MOST + 1) curves reaches the goal's mean."""
    reached = np.flatnonzero(curves.mean(axis=0) >= goal.mean())
    return float(reached[0]) if len(reached) else np.inf


def _day(
    worker: Worker, rng: np.random.Generator, day: int, tracks: int
) -> Iterator[tuple[datetime, Example]]:
    worker.rest()
    now = datetime(2026, 1, 1, 9, tzinfo=UTC) + timedelta(days=day)
    # From an abridged track to a whole one.
    for minutes in rng.integers(1, 5, tracks).tolist():
        work = worker.work(minutes)
        now += timedelta(minutes=minutes)
        yield now, Example(work.counts, work.level)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--listeners", type=int, default=200)
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    results = {name: [] for name in WAYS}
    for listener in listeners(
        participants(options.table), options.listeners, tuning=options.tuning
    ):
        for name, way in WAYS.items():
            results[name].append(curve(listener, *way))
    curves = {name: np.array([f1 for f1, _ in rows]) for name, rows in results.items()}
    draws = np.random.default_rng(0).integers(options.listeners, size=(2000, options.listeners))

    def interval(whole: float, resampled: object, digits: int) -> str:
        low, high = np.quantile(resampled, [0.025, 0.975], method="nearest")
        return f"{whole:.{digits}f} [{low:.{digits}f}, {high:.{digits}f}]"

    gain = (curves["ours, when unsure"] - curves["ours, at random"])[:, MOST // 2]
    print(f"unsure less random, after 50: {interval(gain.mean(), gain[draws].mean(axis=1), 3)}")
    for name, f1 in curves.items():
        print(f"{name} ({np.mean([n for _, n in results[name]]):.0f} questions on average)")
        for n in 0, 10, 25, 50, MOST:
            print(f"  F1 after {n}: {interval(f1[:, n].mean(), f1[draws, n].mean(axis=1), 3)}")
        for other in (other for other, (_, asks) in WAYS.items() if asks is always):
            goal = curves[other][:, MOST]
            counts = interval(needed(f1, goal), [needed(f1[d], goal[d]) for d in draws], 0)
            print(f"  questions to match {MOST} of {other}: {counts}")


if __name__ == "__main__":
    main()
