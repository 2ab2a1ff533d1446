"""The last minutes at the computer, held in memory: what was done, and whether anyone was there.

Times are seconds on the caller's clock, which may jump.
"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import itemgetter

from undersong.domain.concentration import Aspect, Counts, Kind, Operation, perhaps_left
from undersong.guides.focus.concentration.counts import Step, count

Span = tuple[float, float]

LULL_S = 20.0
"""Each so many seconds without input are one idle operation. ActivityWatch can lag by 15."""

# ActivityWatch's default for "away from keyboard".
_AWAY_S = 180.0
# After this long without input, someone thinking cannot be told from someone who has left.
_SILENT_S = 60.0
_WINDOW_S = 120.0
_LEAST_S = 20.0
_MEMORY_S = 900.0
_MOST_OPERATIONS = 10_000
# Sources report every few seconds, so a longer step is sleep or a change of the clock.
_JUMP_S = 30.0

_time = itemgetter(0)


class Desk:
    def __init__(self, now: float) -> None:
        self.key: bytes | None = None
        self._now = now
        self._aspects = Aspect.NOTHING
        self._operations: list[tuple[float, Kind, str]] = []
        self._fronts: list[tuple[float, str]] = []
        self._inputs: list[float] = []
        self._latest: dict[Aspect, float] = {}
        self._since = now
        """From when the record is unbroken."""
        self._unknown_before = now
        """From when input would have been noticed."""
        self._sounded: list[Span] = []
        self._sounding_since: float | None = None

    def advance(self, now: float) -> None:
        """Move the present. Nothing from before a jump is joined to what follows it."""
        jumped = not -1 < now - self._now < _JUMP_S
        self._now = now if jumped else max(now, self._now)
        if jumped:
            self._forget()
        oldest = self._now - _MEMORY_S
        if len(self._operations) > _MOST_OPERATIONS:
            oldest = max(oldest, self._operations[-_MOST_OPERATIONS][0])
        self._since = max(self._since, oldest)
        del self._operations[: bisect_left(self._operations, oldest, key=_time)]
        # The last of each from before still says what was in front, and how long a lull has run.
        del self._fronts[: max(bisect_left(self._fronts, oldest, key=_time) - 1, 0)]
        del self._inputs[: max(bisect_left(self._inputs, oldest) - 1, 0)]

    def watch(self, aspects: Aspect) -> None:
        """Say what the sources now see. The silence of a dead source is not idling."""
        if (aspects ^ self._aspects) & ~Aspect.WEB:
            self._since = self._now
        if not self._sees_input:
            self._inputs.clear()
            self._unknown_before = self._now
        self._aspects = aspects

    def add(self, operations: Iterable[Operation]) -> None:
        for kind, place, age_s in operations:
            at = self._now - max(age_s, 0)
            # A report that waited its turn must not put its operations out of order.
            at = self._latest[kind.aspect] = max(at, self._latest.get(kind.aspect, at))
            if kind is Kind.SWITCH:
                self._bring_forward(at, place)
            elif kind is not Kind.PRESENT:
                insort(self._operations, (at, kind, place), key=_time)
            # One a second is enough to find the lulls.
            if kind.aspect in Aspect.INPUT | Aspect.PRESENCE and (
                not self._inputs or at >= self._inputs[-1] + 1
            ):
                self._inputs.append(at)

    @property
    def away(self) -> bool:
        return self.lull_s >= _AWAY_S

    @property
    def silent(self) -> bool:
        return self.lull_s >= _SILENT_S

    def recent(self) -> Counts | None:
        """The last two minutes, or None if they say too little."""
        return None if self.silent else self._count([(self._now - _WINDOW_S, self._now)])

    def begin(self) -> None:
        self._sounded, self._sounding_since = [], self._now

    def pause(self, paused: bool) -> None:
        if paused and self._sounding_since is not None:
            self._sounded.append((self._sounding_since, self._now))
            self._sounding_since = None
        elif not paused and self._sounding_since is None:
            self._sounding_since = self._now

    def end(self) -> tuple[Counts | None, bool]:
        """The counts of the time since `begin` that music sounded, and if it was mostly unheard."""
        self.pause(True)
        watched = self._watched(self._sounded)
        total = _length(watched)
        unattended = _length(self._attended(watched)) < total / 2 if total else self.away
        return self._count(watched), unattended or perhaps_left(self.lull_s, total)

    def _forget(self) -> None:
        self._since = self._unknown_before = self._now
        self._operations, self._fronts, self._inputs, self._sounded = [], [], [], []
        self._latest = {}
        if self._sounding_since is not None:
            self._sounding_since = self._now

    def _bring_forward(self, at: float, application: str) -> None:
        if self._fronts:
            if application == self._fronts[-1][1]:
                return
            insort(self._operations, (at, Kind.SWITCH, application), key=_time)
        self._fronts.append((at, application))

    @property
    def _sees_input(self) -> bool:
        return bool(self._aspects & (Aspect.INPUT | Aspect.PRESENCE))

    @property
    def lull_s(self) -> float:
        last = self._inputs[-1] if self._inputs else self._unknown_before
        return self._now - last if self._sees_input else 0.0

    def _lulls(self, least_s: float) -> list[Span]:
        if not self._sees_input:
            return []
        first = [] if self._inputs and self._inputs[0] < self._since else [self._unknown_before]
        marks = [*first, *self._inputs, self._now]
        return [(start, end) for start, end in pairwise(marks) if end - start >= least_s]

    def _watched(self, spans: Iterable[Span]) -> list[Span]:
        return [(max(start, self._since), end) for start, end in spans if end > self._since]

    def _attended(self, spans: list[Span]) -> list[Span]:
        for left, returned in self._lulls(_AWAY_S):
            parts = [((start, min(end, left)), (max(start, returned), end)) for start, end in spans]
            spans = [(start, end) for both in parts for start, end in both if start < end]
        return spans

    def _count(self, spans: list[Span]) -> Counts | None:
        spans = self._attended(self._watched(spans))
        seconds = _length(spans)
        if seconds < _LEAST_S or not self._aspects & ~Aspect.PRESENCE:
            return None
        if self._sees_input and self.lull_s >= self._now - self._since:
            return None  # A computer can wake with nobody at it.
        idle = [
            (start + LULL_S * n, Kind.IDLE, "")
            for start, end in self._lulls(LULL_S)
            for n in range(1, int(min(end - start, _AWAY_S) / LULL_S) + 1)
        ]
        operations = sorted(self._operations + idle, key=_time)
        runs = [list(self._steps(operations, span)) for span in spans]
        counts = count(runs, seconds, self._aspects, self.key)
        return counts if counts.kinds or self._sees_input else None

    def _steps(self, operations: list[tuple[float, Kind, str]], span: Span) -> Iterator[Step]:
        first, last = (bisect_right(operations, edge, key=_time) for edge in span)
        front = bisect_right(self._fronts, span[0], key=_time)
        application = self._fronts[max(front - 1, 0)][1] if self._fronts else ""
        for _, kind, place in operations[first:last]:
            if kind is Kind.SWITCH:
                application = place
            yield kind, place or application


def _length(spans: Iterable[Span]) -> float:
    return sum(end - start for start, end in spans)
