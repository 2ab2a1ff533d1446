from dataclasses import replace

import numpy as np
import pytest

from tests.build import NOON, catalog, cloud, line, listen
from undersong.domain.guide import Moment
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Outcome
from undersong.domain.situation import System
from undersong.guides.focus import focus_guide
from undersong.guides.focus.levels import LEVEL_DISTANCES, UNKNOWN, Level, levels

HIGH, LOW = Concentration.HIGH, Concentration.LOW
REVEALING = {
    Level.NEUTRAL: (Outcome.FINISHED, HIGH),
    Level.LIKE: (Outcome.KEPT, LOW),
    Level.DISLIKE: (Outcome.SKIPPED, LOW),
    Level.LIKE_VERY_MUCH: (Outcome.KEPT, HIGH),
    Level.DISLIKE_VERY_MUCH: (Outcome.SKIPPED, HIGH),
}


def scores(library, listens=(), system=System.FMR_2, **moment):
    guide = focus_guide(system)
    guide.fit(History.of(listens), library)
    return guide.score(library, Moment(at=NOON, **moment))


@pytest.mark.parametrize(
    ("level", "outcome", "concentration"),
    [
        *((level, *press) for level, press in REVEALING.items()),
        (Level.LIKE, Outcome.KEPT, None),
        (Level.DISLIKE, Outcome.SKIPPED, None),
        (UNKNOWN, Outcome.INTERRUPTED, HIGH),
    ],
)
def test_a_press_and_concentration_give_the_level(level, outcome, concentration):
    assert levels(History.of([listen(0, outcome, concentration=concentration)])).tolist() == [level]


def test_the_mild_levels_are_nearer_to_each_other_than_to_the_strong():
    assert LEVEL_DISTANCES[Level.LIKE].tolist() == [4, 2, 2, 0, 4]


def unplayed_by_level(system, **moment):
    """(levels, 5) scores, where each level has a sound of its own and three tracks heard."""
    centres = 3 * np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1]])
    library = catalog(np.repeat(centres, 8, axis=0) + 0.3 * cloud(40))
    listens = [
        listen(8 * level + n, outcome, concentration=concentration)
        for level, (outcome, concentration) in REVEALING.items()
        for n in range(3)
    ]
    return scores(library, listens, system, recent=("39", "38"), **moment).reshape(5, 8)[:, 3:]


@pytest.mark.parametrize(
    ("system", "order"), [(System.FMR_2, [2, 3, 1, 4, 0]), (System.FMR_3, [4, 3, 2, 1, 0])]
)
def test_unplayed_tracks_are_ranked_in_the_papers_order_of_levels(system, order):
    unplayed = unplayed_by_level(system)[order]
    assert (unplayed.min(axis=1)[:-1] > unplayed.max(axis=1)[1:]).all()


def test_fmr_1_has_three_levels_and_no_favourite_within_one():
    unplayed = unplayed_by_level(System.FMR_1, concentration=LOW)
    hated, disliked, neutral, liked, loved = np.median(unplayed, axis=1)
    assert neutral > loved == liked > disliked == hated
    assert len(np.unique(unplayed)) == 3


def test_two_copies_of_a_recording_are_one_track():
    library = replace(catalog(np.zeros((2, 3))), row_of={"0": 0, "1": 1, "copy": 0})
    skipped = [listen("copy", Outcome.SKIPPED), listen(0, Outcome.SKIPPED), listen(1, Outcome.KEPT)]
    first, second = scores(library, [*skipped, listen("copy")])
    assert first > second


def test_the_latest_reaction_to_a_track_outranks_any_estimate():
    library = catalog(np.zeros((3, 3)))
    skipped = [listen(0, Outcome.SKIPPED), listen(1, Outcome.SKIPPED)]
    first, second, _ = scores(library, [*skipped, listen(0)])
    assert first > second


def test_the_first_two_tracks_are_free():
    assert not scores(catalog(line(9)), recent=("4",)).any()


@pytest.mark.parametrize("concentration", [HIGH, None])
def test_the_next_track_is_the_nearest_unless_concentration_is_low(concentration):
    score = scores(catalog(line(9)), recent=("0", "8"), concentration=concentration)
    assert score.argsort().tolist() == list(range(9))


def test_low_concentration_gets_the_track_furthest_from_the_last_two():
    library = catalog([(-2, 0, 0), (2, 0, 0), (-2.5, 0, 0), (0, 3, 0)])
    # Track 2 is furthest from the last alone, and would bring the first one's sound back.
    assert scores(library, recent=("0", "1"), concentration=LOW).argmax() == 3


def test_a_skipped_track_is_not_followed_by_its_like():
    score = scores(catalog(line(9)), recent=("1", "0", "8"), skipped=frozenset("8"))
    assert score.argmax() == 0
