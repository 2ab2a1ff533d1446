"""Sensing while it is on: the sources' threads on one side, the session's calls on the other."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from sqlite3 import Connection

from undersong.app.sensing.folder import Folder
from undersong.app.sensing.memory import Memory
from undersong.app.sensing.notices import Notices
from undersong.app.sensing.sources import follow
from undersong.domain.concentration import (
    CORRECTION_HOLDS_S,
    Aspect,
    Reading,
    SourceStatus,
    Status,
    Stretch,
)
from undersong.domain.listen import Concentration
from undersong.guides.focus.concentration.desk import Desk
from undersong.sense.source import Report, Source
from undersong.store import sensing as store

# A correction that is changed or withdrawn so soon was a slip, or a step on the way to another.
_SECOND_THOUGHTS = timedelta(seconds=30)
_CORRECTED_LEVEL: dict[Concentration | None, int] = {Concentration.HIGH: 4, Concentration.LOW: 2}
_CLOSE_S = 3.0
# The session asks every second, in which two minutes of work hardly change.
_ESTIMATE_LASTS = timedelta(seconds=10)


class Watch:
    def __init__(
        self,
        folder: Folder,
        profile: str,
        proxy_port: int | None,
        sources: Sequence[Source],
        clock: Callable[[], datetime],
        *,
        resumed: bool,
    ) -> None:
        self.stopped = threading.Event()
        self._profile, self._proxy_port, self._clock = profile, proxy_port, clock
        self._lock = threading.Lock()
        self._desk = Desk(clock().timestamp())
        self._notices = Notices()
        self._statuses = {s.name: SourceStatus(s.name, False, "Starting.") for s in sources}
        # What is missing was reported when sensing was turned on, and is no news at each start.
        self._expected = set() if resumed else set(self._statuses)
        self._aspects = dict.fromkeys(self._statuses, Aspect.NOTHING)
        self._stretch: str | None = None
        self._correction: tuple[datetime, Reading] | None = None
        self._memory = Memory(folder, profile, self._complain, self.stopped)
        self._estimated = clock(), self._memory.estimator, Reading()
        self._threads = [
            threading.Thread(target=self._follow, args=(source,), name=source.name, daemon=True)
            for source in sources
        ]
        self._memory.start()
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self.stopped.set()
        self._memory.close()
        for thread in self._threads:
            thread.join(_CLOSE_S)

    @property
    def status(self) -> Status:
        with self._present() as now:
            sources = tuple(self._statuses.values())
            return Status(self._profile, self._proxy_port, sources, self._notices.current(now))

    def begin(self, stretch: str) -> None:
        with self._present():
            self._stretch = stretch
            self._desk.begin()

    def pause(self, paused: bool) -> None:
        with self._present():
            if self._stretch is not None:
                self._desk.pause(paused)

    def reading(self) -> Reading:
        with self._present() as now:
            if self._desk.away:
                reading = Reading(away=True)
            elif corrected := self._corrected(now):
                reading = corrected
            else:
                reading = self._estimate(now)
            return replace(reading, idle_s=self._desk.lull_s)

    def end(self) -> Stretch | None:
        with self._present() as now:
            stretch, self._stretch = self._stretch, None
            if stretch is None:
                return None
            counts, unattended = self._desk.end()
            if counts is None or unattended:
                return Stretch(stretch, Reading(away=self._desk.away), unattended, ask=False)
            estimator, asked = self._memory.estimator, self._memory.asked
            reading = self._corrected(now) or estimator.read(counts)
            ask = False
            if asked is not None and not self._desk.silent and estimator.asks(reading, now, asked):
                ask = True
                asked.append(now)
            self._memory.write(
                lambda db: store.add(
                    db, self._profile, stretch, now, counts, level=reading.level, asked=ask
                )
            )
            return Stretch(stretch, reading, unattended=False, ask=ask)

    def answer(self, stretch: str, level: int) -> None:
        change = partial(store.answer, profile=self._profile, stretch=stretch, level=level)
        self._memory.write(change, teaches=True)

    def correct(self, concentration: Concentration | None) -> None:
        level = _CORRECTED_LEVEL.get(concentration)
        with self._present() as now:
            counts = self._desk.recent()
            self._correction = (
                (now, Reading(concentration, level, confidence=1.0)) if level else None
            )

        def change(db: Connection) -> None:
            store.retract(db, self._profile, since=now - _SECOND_THOUGHTS)
            if level and counts:
                store.add(db, self._profile, None, now, counts, answer=level)

        self._memory.write(change, teaches=True)

    @contextmanager
    def _present(self) -> Iterator[datetime]:
        with self._lock:
            now = self._clock()
            self._desk.key = self._memory.key
            self._desk.advance(now.timestamp())
            yield now

    def _estimate(self, now: datetime) -> Reading:
        estimator, (at, by, reading) = self._memory.estimator, self._estimated
        if (
            by is not estimator
            or not reading.level
            or not timedelta(0) <= now - at < _ESTIMATE_LASTS
        ):
            counts = self._desk.recent()
            reading = estimator.read(counts) if counts else Reading()
            self._estimated = now, estimator, reading
        return reading

    def _corrected(self, now: datetime) -> Reading | None:
        if (
            self._correction
            and 0 <= (now - self._correction[0]).total_seconds() < CORRECTION_HOLDS_S
        ):
            return self._correction[1]
        return None

    def _follow(self, source: Source) -> None:
        follow(source, self._take, self.stopped)

    def _take(self, status: SourceStatus, report: Report | None) -> None:
        name, report = status.name, report or Report(Aspect.NOTHING)
        with self._present() as now:
            self._statuses[name], self._aspects[name] = status, report.aspects
            if status.working:
                self._notices.mended(name)
                self._expected.add(name)
            elif name in self._expected:
                self._notices.fault(name, f"Sensing goes on without {name}. {status.detail}", now)
            seen = own = Aspect.NOTHING
            for other, aspects in self._aspects.items():
                if other == name:
                    own = aspects & ~seen
                seen |= aspects
            self._desk.watch(seen)
            self._desk.add(op for op in report.operations if op.kind.aspect in own)

    def _complain(self, sentence: str) -> None:
        with self._present() as now:
            self._notices.fault(sentence, sentence, now)
