"""A person at a computer whose clock the test moves, for sensing without a desktop."""

import threading
from datetime import UTC, datetime, timedelta
from queue import Empty, SimpleQueue

from undersong.domain.concentration import Aspect, Kind, Operation
from undersong.sense.source import Report

EVERYTHING = ~Aspect.NOTHING
STEP_S = 5


def typing(application="editor", keys=15):
    """One step of steady work."""
    strokes = [Operation(Kind.LETTER, age_s=(STEP_S - 1) * n / keys) for n in range(keys)]
    return [Operation(Kind.SWITCH, application, STEP_S - 0.5), *reversed(strokes)]


def flitting():
    """One step of going to and fro."""
    return [
        Operation(Kind.SWITCH, "chat", 4),
        Operation(Kind.CLICK, age_s=3),
        Operation(Kind.SWITCH, "browser", 2),
        Operation(Kind.WEB, "news.example", 1),
    ]


class Clock:
    def __init__(self):
        self.now = datetime(2026, 3, 2, 9, tzinfo=UTC)

    def __call__(self):
        return self.now

    def move(self, seconds):
        self.now += timedelta(seconds=seconds)


class Scripted:
    """A source that reports what it is handed."""

    every_s = 0

    def __init__(self, name="script", aspects=EVERYTHING):
        self.name, self.aspects = name, aspects
        self._script = SimpleQueue()

    def send(self, operations=()):
        """Returns once they have been taken. An exception is raised in the source instead."""
        taken = threading.Event()
        self._script.put((operations, taken))
        assert taken.wait(30)

    def watch(self):
        while True:
            try:
                operations, taken = self._script.get(timeout=0.01)
            except Empty:
                operations, taken = (), threading.Event()
            try:
                if isinstance(operations, Exception):
                    raise operations
                yield Report(self.aspects, operations)
            finally:
                taken.set()


def work(clock, source, seconds, operations=()):
    """Let time pass, with these operations in each step."""
    source.send()
    for _ in range(seconds // STEP_S):
        clock.move(STEP_S)
        source.send(operations)
