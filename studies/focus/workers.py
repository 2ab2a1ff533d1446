"""Simulated people at work: a hidden concentration, the operations it gives, and their answers.

Rates are real. Every simulated minute is one of a participant's working minutes in the SWELL-KW
data (Koldijk, Sappelli, Verberne, Neerincx and Kraaij, 2014), with its counts of keys, clicks,
scrolling and changes of application and tab. Those data have no concentration, no order of events
and no names of applications, so all of these are assumptions:

- Concentration is a standard normal AR(1) process that forgets in about a quarter of an hour.
- Each worker has a signature: weights on a minute's typing, switching, pointing and correcting.
  On average typing goes with concentration and switching against it, but for about one worker in
  five either sign is reversed. Minutes are ranked by signature, and a Gaussian copula ties the rank
  to concentration, so that over time the rates are exactly the participant's.
- Applications and sites have Zipf popularities, and each leans to high or low concentration.
- Within a minute, operations come in shuffled bursts of one kind. A tab change is a visit to a
  site. Only a minute with under ten operations has lulls.
- An answer is the track's mean concentration plus noise, cut at the worker's own thresholds.
"""

import csv
import gzip
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from undersong.domain.concentration import Aspect, Counts, Kind
from undersong.guides.focus.concentration.counts import Step, count

Minutes = NDArray[np.int64]
"""(minutes, len(_COLUMNS)): one participant's counts."""

_COLUMNS = {
    Kind.LETTER: ("SnChars", "SnSpaces"),
    Kind.BACKSPACE: ("SnErrorKeys",),
    Kind.ARROW: ("SnDirectionKeys",),
    Kind.SHORTCUT: ("SnShortcutKeys",),
    Kind.CLICK: ("SnLeftClicked", "SnRightClicked", "SnDoubleClicked"),
    Kind.SCROLL: ("SnWheel",),
    Kind.SWITCH: ("SnAppChange",),
    Kind.WEB: ("SnTabfocusChange",),
}
_BURST = {Kind.LETTER: 15, Kind.BACKSPACE: 3, Kind.ARROW: 4, Kind.CLICK: 2, Kind.SCROLL: 3}
_SIGNATURE = {Kind.LETTER: 0.6, Kind.SWITCH: -0.6, Kind.CLICK: 0.0, Kind.BACKSPACE: 0.0}
_SIGNATURE_SPREAD = 0.7
_MEMORY_MINUTES = 15
_ANSWER_NOISE = 0.5
_THRESHOLDS = np.array([-1.3, -0.5, 0.25, 1.1])
_APPLICATIONS, _SITES = 6, 20


def participants(table: Path) -> list[Minutes]:
    """The working minutes of each person in `swell-minutes.csv.gz`."""
    people = defaultdict(list)
    with gzip.open(table, "rt") as lines:
        for row in csv.DictReader(lines):
            counts = [sum(float(row[c] or "nan") for c in names) for names in _COLUMNS.values()]
            if row["Condition"] != "R" and np.isfinite(counts).all():
                people[row["PP"]].append(counts)
    return [np.array(minutes, np.int64) for minutes in people.values()]


@dataclass(frozen=True, slots=True)
class Work:
    counts: Counts
    concentration: float
    """The hidden truth, in standard deviations."""
    level: int
    """What the worker would answer, from 1 to 5."""


class Worker:
    def __init__(self, minutes: Minutes, rng: np.random.Generator) -> None:
        self._rng, self._key = rng, rng.bytes(32)
        columns = [list(_COLUMNS).index(kind) for kind in _SIGNATURE]
        logs = np.log1p(minutes[:, columns])
        signature = rng.normal(list(_SIGNATURE.values()), _SIGNATURE_SPREAD)
        rank = (logs - logs.mean(axis=0)) / np.maximum(logs.std(axis=0), 1e-9) @ signature
        self._minutes = minutes[np.argsort(rank)].tolist()
        self._coupling = rng.uniform(0.3, 0.8)
        self._thresholds = _THRESHOLDS + rng.normal(0, 0.3)
        self._leanings = {
            Kind.SWITCH: rng.normal(0, 0.7, _APPLICATIONS),
            Kind.WEB: rng.normal(0, 1.0, _SITES),
        }
        self._application = "0"
        self.rest()

    def rest(self) -> None:
        """A night or a break, after which concentration starts afresh."""
        self._concentration = self._rng.normal()

    def work(self, minutes: int) -> Work:
        steps, states = [], []
        for _ in range(minutes):
            self._concentration = self._blend(self._concentration, np.exp(-1 / _MEMORY_MINUTES))
            states.append(self._concentration)
            steps += self._minute()
        truth = sum(states) / minutes
        level = 1 + np.searchsorted(self._thresholds, self._rng.normal(truth, _ANSWER_NOISE))
        return Work(count([steps], 60.0 * minutes, ~Aspect.NOTHING, self._key), truth, int(level))

    def _blend(self, value: float, correlation: float) -> float:
        return correlation * value + (1 - correlation**2) ** 0.5 * self._rng.normal()

    def _minute(self) -> list[Step]:
        quantile = ndtr(self._blend(self._concentration, self._coupling))
        row = self._minutes[int(quantile * (len(self._minutes) - 1e-9))]
        bursts = [(Kind.IDLE, 1)] * (3 if not any(row) else sum(row) < 10)
        for kind, n in zip(_COLUMNS, row, strict=True):
            size = _BURST.get(kind, 1)
            bursts += [(kind, min(size, n - done)) for done in range(0, n, size)]
        self._rng.shuffle(bursts)
        steps = []
        for kind, n in bursts:
            if kind is Kind.SWITCH:
                self._application = self._place(kind, but=int(self._application))
            steps += [(kind, self._place(kind) if kind is Kind.WEB else self._application)] * n
        return steps

    def _place(self, kind: Kind, but: int | None = None) -> str:
        leanings = self._leanings[kind]
        appeal = leanings * self._concentration - np.log(np.arange(1, len(leanings) + 1))
        if but is not None:
            appeal[but] = -np.inf
        return str((appeal + self._rng.gumbel(size=len(appeal))).argmax())
