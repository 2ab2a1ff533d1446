import numpy as np
import pytest

from tests.build import catalog, cloud, line, listen
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Outcome
from undersong.domain.situation import Situation
from undersong.taste.liking import Liking
from undersong.taste.window import WINDOW

SKIPPED, KEPT = Outcome.SKIPPED, Outcome.KEPT


def at_work(track, outcome=Outcome.FINISHED, **facts):
    return listen(track, outcome, **{"situation": Situation(focus=True), "abridged": True} | facts)


def liking(library, *listens):
    return Liking(library, History.of(listens))


def test_a_skip_tells_of_its_track_then_its_album_its_artist_and_its_genre():
    groups = {"album": [0, 0, 2, 3, 4], "artist": [0, 0, 0, 3, 4], "genre": [0, 0, 0, 0, 4]}
    belief = liking(catalog(np.zeros((5, 3)), **groups), at_work(0, SKIPPED))
    assert (np.diff(belief.mean) > 0).all()
    assert (np.diff(belief.variance) > 0).all()


def test_liking_follows_the_sound_even_when_the_middle_is_what_is_liked():
    ends = [at_work(n, SKIPPED) for n in (0, 2, 4, 36, 38, 40)]
    mean = liking(catalog(line(41)), *ends, *(at_work(n, KEPT) for n in (18, 20, 22))).mean
    assert max(mean[1], mean[39]) < 0 < mean[19]


def test_a_rating_says_most_and_a_listen_outside_focus_least():
    heard = [
        at_work(0, Outcome.RATED, rating=1),
        at_work(0, SKIPPED, concentration=Concentration.HIGH),
        at_work(0, SKIPPED),
        listen(0, SKIPPED),
        at_work(0, unattended=True),
    ]
    means = [liking(catalog(line(2)), x).mean[0] for x in heard]
    assert (np.diff(means) > 0).all()
    assert means[-1] == 0


def test_a_track_that_is_only_ever_left_playing_is_not_taken_for_a_favourite():
    assert abs(liking(catalog(line(2)), *[listen(0)] * 500).mean[0]) < 0.3


def test_a_change_of_heart_about_a_track_outweighs_any_past():
    listens = [at_work(0, KEPT)] * 100 + [at_work(0, SKIPPED)] * 3
    assert liking(catalog(line(2)), *listens).mean[0] < -0.4


def test_the_window_forgets_a_sound_but_not_the_track_itself():
    count = WINDOW + 40
    library = catalog(0.1 * cloud(count) + 3 * (np.arange(count) < 20)[:, None])
    skips, since = [at_work(n, SKIPPED) for n in range(10)], [*map(at_work, range(20, count))]
    sliding = liking(library, *skips)
    assert sliding.mean[15] < -1

    for heard in since:
        sliding.add(History.of([heard]))
    assert sliding.mean[15] == pytest.approx(0, abs=0.01)
    assert sliding.mean[5] < -0.5
    afresh = liking(library, *skips, *since)
    # A thousand updates in float32.
    assert sliding.mean == pytest.approx(afresh.mean, abs=1e-3)
    assert sliding.variance == pytest.approx(afresh.variance, abs=1e-3)
