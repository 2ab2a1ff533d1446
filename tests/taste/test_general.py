from datetime import timedelta

import pytest

from tests.build import NOON, catalog, line, listen
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.taste.general import Taste
from undersong.taste.reactions import Reaction, reactions

LIBRARY = catalog(line(8), artist=[0, 0, 0, 3, 4, 5, 6, 7], album=[0, 0, 2, 3, 4, 5, 6, 7])


def taste(*listens):
    found = Taste(LIBRARY, NOON)
    found.add(History.of(listens))
    return found


@pytest.mark.parametrize(
    ("heard", "reaction"),
    [
        (listen(0), Reaction.LET_PLAY),
        (listen(0, Outcome.KEPT), Reaction.KEPT),
        (listen(0, Outcome.SKIPPED), Reaction.SKIPPED),
        (listen(0, Outcome.SKIPPED, heard_s=195, left_s=5), Reaction.LET_PLAY),
        (listen(0, Outcome.SKIPPED, kept=True), Reaction.UNTOLD),
        (listen(0, kept=True), Reaction.UNTOLD),
        (listen(0, heard_s=2), Reaction.UNTOLD),
        (listen(0, Outcome.INTERRUPTED), Reaction.UNTOLD),
    ],
)
def test_a_listen_has_one_reading(heard, reaction):
    assert reactions(History.of([heard])).tolist() == [reaction]


def test_a_skip_counts_against_its_track_then_its_album_then_its_artist():
    track, album, artist, stranger = taste(listen(0, Outcome.SKIPPED), listen(7)).affinity[:4]
    assert track < album < artist < stranger == 0


def test_without_skips_there_is_no_opinion():
    assert not taste(listen(0), listen(0), listen(1, Outcome.KEPT)).affinity.any()


def test_an_old_skip_is_all_but_forgotten():
    affinity = taste(listen(3, Outcome.SKIPPED, days_ago=730), listen(4, Outcome.SKIPPED)).affinity
    assert affinity[4] < 50 * affinity[3] < 0


def test_the_penalty_for_being_heard_halves_each_day():
    heard = taste(listen(0), listen("not in the library"))
    assert heard.recency(NOON + timedelta(days=1))[0] == pytest.approx(heard.recency(NOON)[0] / 2)
    assert not heard.recency(NOON)[1:].any()
