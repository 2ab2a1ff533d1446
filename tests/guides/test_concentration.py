from dataclasses import replace

import pytest

from tests.sense.scripted import EVERYTHING, STEP_S, flitting, typing
from undersong.domain.concentration import Aspect, Example, Kind, Operation, concentration_of
from undersong.domain.listen import Concentration
from undersong.guides.focus.concentration.counts import count, without_web
from undersong.guides.focus.concentration.desk import Desk
from undersong.guides.focus.concentration.estimator import PAPER, Estimator
from undersong.guides.focus.concentration.tables import Score, cross_validate

HIGH, LOW = Concentration.HIGH, Concentration.LOW


class Sitting:
    def __init__(self, aspects=EVERYTHING):
        self.now = 1e9
        self.desk = Desk(self.now)
        self.desk.key = b"key"
        self.desk.watch(aspects)

    def jump(self, seconds):
        self.now += seconds
        self.desk.advance(self.now)

    def work(self, seconds, operations=()):
        for _ in range(seconds // STEP_S):
            self.jump(STEP_S)
            self.desk.add(operations)
        return self.desk.recent()


def counts_of(operations, seconds=60):
    return Sitting().work(seconds, operations)


def kinds_in(counts):
    return {kind for pair in counts.kinds for kind in pair}


def test_the_middle_level_counts_as_low():
    assert [concentration_of(level) for level in range(1, 6)] == [LOW, LOW, LOW, HIGH, HIGH]


def test_hashes_depend_on_the_place_and_the_key_and_kinds_on_neither():
    def counted(place, key):
        return count([[(Kind.LETTER, place)] * 3], 60, EVERYTHING, key)

    variants = counted("a", b"1"), counted("b", b"1"), counted("a", b"2")
    assert len({next(iter(counts.hashed)) for counts in variants}) == 3
    assert all(counts.kinds == {(Kind.LETTER, Kind.LETTER): 2} for counts in variants)


def test_web_operations_can_be_left_out_of_hashed_counts():
    offline = without_web(counts_of(flitting()))
    assert Kind.WEB not in kinds_in(offline)
    assert sum(offline.hashed.values()) == sum(offline.kinds.values()) > 0


def test_the_prior_favours_steady_input_over_switching_and_idling():
    read = Estimator().read
    sitting = Sitting()
    sitting.work(5, typing(keys=2))
    assert read(counts_of(typing())).concentration is HIGH
    assert read(counts_of(flitting())).concentration is LOW
    assert read(sitting.work(50)).concentration is LOW


def test_input_that_no_source_sees_is_not_taken_for_idling():
    staying = [Operation(Kind.SWITCH, "editor"), Operation(Kind.PRESENT)]
    counts = Sitting(Aspect.WINDOWS | Aspect.PRESENCE).work(60, staying)
    assert Estimator().read(counts).concentration is HIGH
    assert Sitting(Aspect.PRESENCE).work(60, staying[1:]) is None


def test_the_papers_method_starts_with_no_opinion():
    assert Estimator(method=PAPER).read(counts_of(typing())).confidence == 0


@pytest.mark.parametrize("options", [{}, {"method": PAPER}])
def test_it_learns_that_the_same_typing_means_otherwise_in_another_application(options):
    editor, chat = counts_of(typing("editor")), counts_of(typing("chat"))
    estimator = Estimator([Example(editor, 5), Example(chat, 2)] * 15, **options)
    assert (estimator.read(editor).level, estimator.read(chat).level) == (5, 2)


def test_answers_make_it_surer():
    counts = counts_of(typing(keys=3))
    assert Estimator([Example(counts, 4)] * 5).read(counts).confidence > (
        Estimator().read(counts).confidence
    )


@pytest.mark.parametrize("jump_s", [8 * 3600, 40, -3600])
def test_nothing_is_joined_across_sleep_or_a_change_of_the_clock(jump_s):
    sitting = Sitting()
    sitting.desk.begin()
    sitting.work(60, flitting())
    sitting.jump(jump_s)
    assert (sitting.desk.recent(), sitting.desk.away) == (None, False)
    sitting.work(30, typing())
    counts, unattended = sitting.desk.end()
    assert (counts.seconds, kinds_in(counts), unattended) == (30, {Kind.LETTER}, False)


def test_a_computer_that_wakes_by_itself_gives_no_reading():
    sitting = Sitting()
    sitting.work(60, typing())
    sitting.jump(3600)
    assert sitting.work(40) is None


def test_what_is_done_during_a_pause_is_not_the_tracks():
    sitting = Sitting()
    sitting.desk.begin()
    sitting.work(30, typing())
    sitting.desk.pause(True)
    sitting.work(60, flitting())
    sitting.work(5, typing())
    sitting.desk.pause(False)
    sitting.work(30, typing())
    counts, _ = sitting.desk.end()
    assert (counts.seconds, kinds_in(counts)) == (60, {Kind.LETTER})


def test_an_absence_is_not_held_against_the_work_after_it():
    sitting = Sitting()
    sitting.work(60, typing())
    assert sitting.work(90) is None
    assert not sitting.desk.away
    sitting.work(3600)
    assert sitting.desk.away
    assert kinds_in(sitting.work(30, typing())) == {Kind.LETTER}


def test_the_silence_of_a_dead_source_is_neither_idling_nor_absence():
    sitting = Sitting()
    sitting.work(60, typing())
    sitting.desk.watch(Aspect.NOTHING)
    assert (sitting.work(600), sitting.desk.away) == (None, False)
    sitting.desk.watch(EVERYTHING)
    assert kinds_in(sitting.work(30, typing())) == {Kind.LETTER}


def test_a_long_track_is_judged_by_its_last_quarter_hour():
    sitting = Sitting()
    sitting.desk.begin()
    sitting.work(1800, typing(keys=2))
    assert sitting.desk.end()[0].seconds == 900


def test_a_score_is_its_confusion_matrixs():
    score = Score.of([0, 0, 0, 1], [0, 0, 1, 1], 2)
    assert (score.confusion, score.accuracy) == (((2, 1), (0, 1)), 0.75)
    assert score.f1 == pytest.approx((4 / 5 + 2 / 3) / 2)


def test_cross_validation_shows_what_the_web_adds():
    def visiting(host):
        return counts_of([*typing(keys=2), Operation(Kind.WEB, host)])

    examples = [Example(visiting("docs.example"), 5), Example(visiting("feed.example"), 1)] * 30
    evaluation = cross_validate(examples, PAPER)
    assert evaluation.two.f1 == evaluation.five.accuracy == 1
    assert evaluation.two_without_web.f1 < 0.7  # Chance is a half.
    assert cross_validate([replace(example, exact=False) for example in examples]) is None
