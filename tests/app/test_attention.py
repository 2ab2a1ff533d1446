"""A session with real sensing, whose one source is a script."""

from contextlib import closing
from datetime import timedelta
from queue import Queue

import pytest

from tests.build import NOON
from tests.waiting import until
from undersong import Library, Session, Situation
from undersong.app import sensing
from undersong.app.sensing.folder import Folder
from undersong.domain.concentration import Aspect, Kind, Operation
from undersong.domain.listen import Concentration, Outcome
from undersong.domain.situation import System
from undersong.mix import events as e
from undersong.sense.source import Report
from undersong.store import sensing as store

SEEN = Aspect.INPUT | Aspect.WINDOWS | Aspect.PRESENCE
TYPING = [Operation(Kind.LETTER, age_s=age / 4) for age in range(19, -1, -1)]


class Desk:
    """Five seconds pass at each step, for the clock, the source and the music alike."""

    name, every_s = "script", 0

    def __init__(self, library, profile="default", system=System.DEFAULT):
        self.now, self._reports = NOON, Queue()
        self.sensing = sensing.Sensing(
            library.home, clock=lambda: self.now, sources=lambda _: [self]
        )
        self.sensing.turn_on("default")
        situation = Situation(focus=True, system=system)
        self.session = Session(
            library.database, profile, situation, clock=lambda: self.now, sensing=self.sensing
        )
        self.session.send(e.OutputClaimed("tab"))

    def watch(self):
        while (operations := self._reports.get()) is not None:
            yield Report(SEEN, operations)
            self._reports.task_done()

    def play(self, seconds, operations):
        entry, heard_s = self.session.state.now.id, self.session.state.heard_s
        for _ in range(seconds // 5):
            self.now, heard_s = self.now + timedelta(seconds=5), heard_s + 5
            self._reports.put(operations)
            self._reports.join()
            self.session.send(e.Progressed("tab", entry, 10, heard_s))
        return entry

    def finish(self):
        self.session.send(e.Ended("tab", self.session.state.now.id, self.session.state.heard_s))

    def close(self):
        self._reports.put(None)
        self.sensing.close()


@pytest.fixture
def library(scanned_home):
    with Library(scanned_home) as library:
        yield library


def test_a_skip_in_steady_work_is_journalled_as_made_while_concentrating(library):
    with closing(Desk(library)) as desk:
        entry = desk.play(120, TYPING)
        desk.session.send(e.Skipped(entry))
    (listen,) = library.listens()
    assert (listen.outcome, listen.concentration) == (Outcome.SKIPPED, Concentration.HIGH)
    assert [point.stretch for point in sensing.timeline(library.home, "default")] == [entry]


def test_music_in_an_empty_room_teaches_nothing(library):
    with closing(Desk(library)) as desk:
        desk.play(60, TYPING)
        desk.finish()
        for _ in range(6):
            desk.play(45, [])
            desk.finish()
    assert [listen.unattended for listen in library.listens()] == [False] + [True] * 6
    assert len(sensing.timeline(library.home, "default")) == 1


def test_changes_of_concentration_and_questions_never_plan_a_track_twice(library):
    flitting = [Operation(Kind.SWITCH, name, age_s) for age_s, name in enumerate("abc")][::-1]
    levels = set()
    with closing(Desk(library)) as desk:
        for operations in [TYPING, [*flitting, Operation(Kind.CLICK)]] * 4:
            desk.play(120, operations)
            levels.add(desk.session.state.concentration)
            assert len(desk.session.state.coming) == 1
            desk.finish()
            assert len(desk.session.state.coming) == 1
    assert levels == set(Concentration)


def test_second_thoughts_about_a_correction_leave_one_label_or_none(library):
    def labels_after(*levels):
        with closing(Desk(library)) as desk:
            desk.play(60, TYPING)
            for level in levels:
                desk.session.send(e.ConcentrationSet(level))
            desk.play(5, TYPING)
            assert desk.session.state.concentration is Concentration.HIGH
        with closing(store.open_at(Folder(library.home).database)) as file, file.read() as db:
            return [example.level for example in store.examples(db, "default")]

    assert labels_after(Concentration.LOW, None) == []
    assert labels_after(Concentration.LOW, Concentration.HIGH) == [4]


@pytest.mark.parametrize("who", [{"profile": "guest"}, {"system": System.FMR_3}])
def test_sensing_informs_only_its_own_profile_and_only_at_work(library, who):
    with closing(Desk(library, **who)) as desk:
        desk.play(120, TYPING)
        assert desk.session.state.concentration is None
        desk.finish()
    assert sensing.timeline(library.home, "default") == []


def test_an_answer_in_calibration_reaches_both_sensing_and_the_journal(library):
    with closing(Desk(library, system=System.CALIBRATION)) as desk:
        entry = desk.play(120, TYPING)
        desk.finish()
        desk.session.send(e.Answered(entry, concentration=2, preference=5))
        (point,) = until(lambda: [x for x in sensing.timeline(library.home, "default") if x.answer])
    assert (point.stretch, point.answer, library.listens()[-1].rating) == (entry, 2, 5)
