"""What the focus systems ask of the session: cuts, standard mode, ratings and breaks."""

from itertools import pairwise

import numpy as np
import pytest

from tests.build import NOON, catalog, line, listen
from undersong.domain.guide import AskRating, EndEarly, Moment, OfferBreak, PlayWhole, Work
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Outcome
from undersong.domain.situation import Situation, System
from undersong.guides.focus import focus_guide

HIGH, LOW = Concentration.HIGH, Concentration.LOW
LIBRARY, CUT = catalog(line(1)), EndEarly(50)
AT_WORK = [System.DEFAULT, System.FMR_1, System.FMR_2]


def requests(listens=(), system=System.DEFAULT, library=LIBRARY, **moment):
    guide = focus_guide(system)
    guide.fit(History.of(listens), library)
    return guide.requests("0", library, Moment(at=NOON, **moment))


def in_focus(skips, **facts):
    outcomes = (Outcome.SKIPPED if skipped else Outcome.FINISHED for skipped in skips)
    return [listen("gone", x, situation=Situation(focus=True), **facts) for x in outcomes]


def whole_after_each(skips):
    guide, whole = focus_guide(System.DEFAULT), []
    guide.fit(History.of([]), LIBRARY)
    for heard in in_focus(skips):
        guide.observe(heard, LIBRARY)
        whole.append(PlayWhole() in guide.requests("0", LIBRARY, Moment(at=NOON)))
    return whole


@pytest.mark.parametrize(
    ("audible", "chorus_end_s", "asked"),
    [
        ((0, 200), 72.5, [EndEarly(72.5)]),
        ((0, 200), 18, [EndEarly(30)]),
        ((5, 200), 18, [EndEarly(35)]),
        ((0, 200), np.nan, []),
        ((0, 60), 55, []),
        ((0, 25), 12, []),
    ],
)
def test_a_track_ends_with_its_first_chorus_but_not_within_30_s(audible, chorus_end_s, asked):
    library = catalog(line(1), audible=[audible], first_chorus_end_s=[chorus_end_s])
    assert requests(library=library) == asked


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_tracks_play_whole_within_30_however_many_are_skipped(share):
    assert whole_after_each(np.random.default_rng(0).random(29) < share).index(True) > 10


@pytest.mark.parametrize("system", AT_WORK)
def test_standard_mode_survives_a_restart_and_leaves_the_cut_to_a_listener_who_pins_it(system):
    assert requests(in_focus([False] * 20), system) == [CUT, PlayWhole()]


def test_listens_that_teach_focus_nothing_do_not_end_abridging():
    assert requests([listen(0)] * 40 + in_focus([False] * 40, unattended=True)) == [CUT]


def test_abridging_returns_when_skips_rise_and_stays_for_a_while():
    whole = whole_after_each([False] * 40 + [True] * 5 + [False] * 30)
    assert all(whole[20:42])
    assert not any(whole[44:55])
    assert whole[-1]


@pytest.mark.parametrize("share", [0.1, 0.3])
def test_a_steady_share_of_skips_does_not_make_the_mode_flap(share):
    whole = whole_after_each(np.random.default_rng(0).random(1000) < share)
    assert sum(before and not after for before, after in pairwise(whole)) <= 3


def test_favourites_play_whole_and_calibration_asks_and_neither_offers_a_break():
    tired = {"concentration": LOW, "work": Work(worked_s=9000, low_s=9000, timer_s=1500)}
    assert requests([], System.FMR_3, **tired) == [CUT, PlayWhole()]
    assert requests(in_focus([False] * 40), System.CALIBRATION, **tired) == [CUT, AskRating()]


@pytest.mark.parametrize(
    ("concentration", "work", "reason"),
    [
        (LOW, Work(worked_s=3000, low_s=300), None),
        (LOW, Work(worked_s=3000, low_s=1000), "Concentration has seemed low for 16 minutes."),
        (None, Work(worked_s=3000, low_s=1000), None),
        (LOW, Work(worked_s=3000, low_s=3000, offered_at_s=1000), None),
        (
            LOW,
            Work(worked_s=4000, low_s=960, offered_at_s=1000),
            "Concentration has seemed low for 16 minutes.",
        ),
        (None, Work(worked_s=1400, timer_s=1500), None),
        (None, Work(worked_s=1600, timer_s=1500), "You have been working for 26 minutes."),
        (HIGH, Work(worked_s=9000, timer_s=1500), None),
        (None, Work(worked_s=3000, timer_s=1500, offered_at_s=1600), None),
        (
            None,
            Work(worked_s=3200, timer_s=1500, offered_at_s=1600),
            "You have been working for 53 minutes.",
        ),
    ],
)
def test_a_break_is_offered_when_due_and_not_again_soon(concentration, work, reason):
    offers = [OfferBreak(reason)] if reason else []
    assert requests(concentration=concentration, work=work) == [CUT, *offers]


@pytest.mark.parametrize("system", AT_WORK)
def test_in_a_break_tracks_play_whole(system):
    assert requests([], system, work=Work(break_s=0)) == [CUT, PlayWhole()]
