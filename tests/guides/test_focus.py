import numpy as np
import pytest

from tests.build import NOON, catalog, cloud, line, listen
from undersong.domain.guide import EndEarly, Moment
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Outcome
from undersong.guides.focus import FocusGuide
from undersong.guides.focus.levels import LEVEL_DISTANCES, UNKNOWN, Level, levels

HIGH, LOW = Concentration.HIGH, Concentration.LOW
REVEALING = {
    Level.NEUTRAL: (Outcome.FINISHED, HIGH),
    Level.LIKE: (Outcome.KEPT, LOW),
    Level.DISLIKE: (Outcome.SKIPPED, LOW),
    Level.LIKE_VERY_MUCH: (Outcome.KEPT, HIGH),
    Level.DISLIKE_VERY_MUCH: (Outcome.SKIPPED, HIGH),
}


def scores(library, listens=(), **moment):
    guide = FocusGuide()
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
    assert LEVEL_DISTANCES[Level.LIKE].tolist() == [2, 0, 2, 4, 4]


def test_unplayed_tracks_are_ranked_in_the_papers_order_of_levels():
    centres = 3 * np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1]])
    library = catalog(np.repeat(centres, 8, axis=0) + 0.3 * cloud(40))
    listens = [
        listen(8 * level + n, outcome, concentration=concentration)
        for level, (outcome, concentration) in REVEALING.items()
        for n in range(3)
    ]
    unplayed = scores(library, listens, recent=("39", "38")).reshape(5, 8)[:, 3:]
    assert (unplayed.min(axis=1)[:-1] > unplayed.max(axis=1)[1:]).all()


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


@pytest.mark.parametrize(
    ("audible", "chorus_end_s", "requests"),
    [
        ((0, 200), 72.5, [EndEarly(72.5)]),
        ((0, 200), 18, [EndEarly(30)]),
        ((5, 200), 18, [EndEarly(35)]),
        ((0, 200), np.nan, []),
        ((0, 60), 55, []),
        ((0, 25), 12, []),
    ],
)
def test_a_track_ends_with_its_first_chorus_but_not_within_30_s(audible, chorus_end_s, requests):
    library = catalog(line(1), audible=[audible], first_chorus_end_s=[chorus_end_s])
    assert FocusGuide().requests("0", library, Moment(at=NOON)) == requests
