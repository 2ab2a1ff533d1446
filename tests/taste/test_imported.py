from dataclasses import replace

import numpy as np
import pytest

from tests.build import NOON, catalog, cloud, line, listen
from undersong.domain.guide import Moment
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.situation import Situation, System
from undersong.guides.focus.abridging import StandardMode
from undersong.guides.focus.systems import focus_guide
from undersong.taste.evidence import EDGES
from undersong.taste.familiarity import Familiarity
from undersong.taste.general import Taste
from undersong.taste.liking import Liking
from undersong.taste.past import Past
from undersong.taste.window import WINDOW

FINISHED, SKIPPED, PLAYED, KEPT = Outcome.FINISHED, Outcome.SKIPPED, Outcome.PLAYED, Outcome.KEPT
LIBRARY = catalog(cloud(40))
AT_WORK = {"situation": Situation(focus=True), "abridged": True}


def elsewhere(track, outcome, times=1, *, heard_s=None, days_ago=30):
    played = listen(track, outcome, heard_s=heard_s, left_s=None, days_ago=days_ago)
    return replace(History.of([played] * times), imported=np.ones(times, bool))


def here(track, outcome=FINISHED, **facts):
    return History.of([listen(track, outcome, **facts)])


def taste(*parts):
    found = Taste(LIBRARY, NOON)
    found.add(History.joined(parts))
    return found


def scores(system, *parts):
    guide = focus_guide(system)
    guide.fit(History.joined(parts), LIBRARY)
    return guide.score(LIBRARY, Moment(at=NOON))


RECORD = (
    elsewhere(0, SKIPPED, 3, heard_s=5),
    elsewhere(1, FINISHED, 60),
    *(elsewhere(track, FINISHED, 2) for track in range(2, 10)),
)


@pytest.mark.parametrize("system", [System.DEFAULT, System.FMR_2])
def test_work_avoids_what_was_skipped_and_what_was_played_to_death(system):
    skipped, favourite, mild = scores(system, *RECORD)[:3]
    assert max(skipped, favourite) < mild - 1


def test_leisure_brings_out_the_imported_favourite():
    skipped, favourite, mild = scores(System.FMR_3, *RECORD)[:3]
    assert skipped < mild < favourite


def test_imported_skips_tell_of_tracks_that_sound_alike():
    skips = [elsewhere(track, SKIPPED, heard_s=5) for track in (0, 2, 4, 6)]
    mean = Liking(catalog(line(40)), History.joined(skips)).mean
    assert mean[3] < mean[39] - 0.5


@pytest.mark.parametrize(
    ("outcome", "heard_s", "sign"),
    [(SKIPPED, 5, -1), (SKIPPED, 120, 0), (SKIPPED, 195, 1), (PLAYED, 195, 1), (PLAYED, 90, 0)],
)
def test_the_time_heard_is_weighed_against_the_tracks_length(outcome, heard_s, sign):
    assert np.sign(Past.of(elsewhere(0, outcome, heard_s=heard_s), LIBRARY).liking[0]) == sign


def test_where_everything_is_played_often_nothing_is_a_favourite():
    history = History.joined([elsewhere(n, FINISHED, 100 if n == 7 else 20) for n in range(40)])
    assert np.flatnonzero(Past.of(history, LIBRARY).liking > EDGES[-1]).tolist() == [7]


def test_scrobbles_give_affinity_that_fades_and_no_liking():
    scrobbles = [elsewhere(0, PLAYED, 20, days_ago=3000), elsewhere(1, PLAYED, 20)]
    old, recent, never = taste(*scrobbles).affinity[:3]
    assert recent > old > never == 0
    assert not Liking(LIBRARY, History.joined(scrobbles)).mean.any()


def test_imported_skips_lower_affinity_for_every_guide():
    skipped, favourite, mild = taste(*RECORD).affinity[:3]
    assert skipped < 0 < mild < favourite


@pytest.mark.parametrize("outcome", [PLAYED, FINISHED])
def test_one_press_outweighs_a_thousand_imported_plays(outcome):
    plays = [elsewhere(track, outcome, 1000) for track in (0, 2)]
    presses = here(0, SKIPPED, **AT_WORK), here(1, KEPT, **AT_WORK)
    skipped, kept, played, stranger = taste(*plays, *presses).affinity[:4]
    assert skipped < stranger
    assert kept == pytest.approx(played)
    assert Liking(LIBRARY, History.joined([*plays, *presses])).mean[0] < -0.4


def test_a_keep_outweighs_any_number_of_imported_skips():
    history = History.joined([elsewhere(0, SKIPPED, 500, heard_s=5), here(0, KEPT, **AT_WORK)])
    assert Liking(LIBRARY, history).mean[0] > 0
    assert taste(history).affinity[0] >= taste(history).affinity[1]


def test_imports_are_no_work_and_take_no_place_in_a_window_or_a_rest():
    count = WINDOW + 10
    library = catalog(cloud(count))
    plays = [listen(track, heard_s=200, left_s=None) for track in range(1, count)]
    later = replace(History.of(plays), imported=np.ones(count - 1, bool))
    history, mode = History.joined([here(0, SKIPPED, **AT_WORK), later]), StandardMode()
    mode.add(history)
    assert not mode.on
    assert Liking(library, history).window.tolist() == [0]
    assert np.flatnonzero(taste(history).last_listen >= 0).tolist() == [0]


@pytest.mark.parametrize("system", [System.DEFAULT, System.FMR_1, System.FMR_2])
def test_observing_after_an_import_is_fitting_again(system):
    listens = [listen(1), listen(0, KEPT, **AT_WORK), listen(2, SKIPPED), listen(20, **AT_WORK)]
    guide, general = focus_guide(system), taste(*RECORD)
    guide.fit(History.joined(RECORD), LIBRARY)
    for heard in listens:
        guide.observe(heard, LIBRARY)
        general.add(History.of([heard]))
    everything = *RECORD, History.of(listens)
    # Both are sums in float32.
    assert general.affinity == pytest.approx(taste(*everything).affinity, abs=1e-5)
    score = guide.score(LIBRARY, Moment(at=NOON))
    assert score == pytest.approx(scores(system, *everything), abs=1e-3)


@pytest.mark.parametrize(
    ("outcome", "is_hearing", "affinity"),
    [
        (Outcome.FILED, False, 1),
        (Outcome.LISTED, True, 0),
        (Outcome.FELT, False, 0),
        (Outcome.JUDGED, False, 0),
        (Outcome.DISCARDED, True, -1),
    ],
)
def test_each_outcome_has_its_part_in_rest_and_affinity(outcome, is_hearing, affinity):
    found = taste(here(0, outcome))
    assert (found.last_listen[0] >= 0, found.recency(NOON)[0] < 0) == (is_hearing, is_hearing)
    assert np.sign(found.affinity[0]) == affinity


def test_a_skip_at_the_gym_weighs_a_quarter():
    gym, discard = here(0, SKIPPED, situation=Situation(activity="gym")), here(1, Outcome.DISCARDED)
    history = History.joined([gym, discard, here(2, SKIPPED)])
    precision, affinity = Liking(LIBRARY, history).precision, taste(history).affinity
    assert precision[:2] == pytest.approx([precision[2] / 4, 0])
    assert affinity[2] / 3 < affinity[0] == affinity[1] < 0


def test_a_track_is_known_once_heard_or_filed_and_is_forgotten_in_years():
    familiarity = Familiarity(LIBRARY, NOON.timestamp())
    known = (
        here(0),
        elsewhere(1, PLAYED),
        here(2, Outcome.FILED),
        elsewhere(3, PLAYED, 30, days_ago=3000),
    )
    unknown = here(4, SKIPPED), elsewhere(5, PLAYED, days_ago=3000), here(6, unattended=True)
    familiarity.add(History.joined([*known, *unknown, here("not in the library")]))
    assert np.flatnonzero(familiarity.known).tolist() == [0, 1, 2, 3]


def test_a_servers_stars_and_counts_order_its_tracks_and_rest_none():
    def rated(track, rating):
        return replace(elsewhere(track, Outcome.RATED), rating=np.array([rating], float))

    history = History.joined([rated(0, 5), elsewhere(1, Outcome.COUNTED, 9), rated(3, 1)])
    taste, familiarity = Taste(LIBRARY, NOON), Familiarity(LIBRARY, NOON.timestamp())
    taste.add(history)
    familiarity.add(history)
    assert (np.diff(taste.affinity[:4]) < 0).all()
    assert np.flatnonzero(familiarity.known).tolist() == [0, 1, 3]
    assert not taste.recency(NOON).any()


def test_a_play_that_a_server_counts_and_last_fm_has_too_counts_once():
    history = History.joined(
        [
            *(elsewhere(track, Outcome.COUNTED, 5) for track in (3, 2, 1, 0)),
            elsewhere(1, PLAYED, 3),
            elsewhere(2, PLAYED, 8),
            elsewhere(3, PLAYED, 2, days_ago=28),  # After the server's last.
            elsewhere("not in the library", PLAYED, 9),
        ]
    )
    familiarity = Familiarity(LIBRARY, NOON.timestamp())
    familiarity.add(history)
    # Two days fade a play by 0.2%.
    assert 5 * familiarity.plays[:4] / familiarity.plays[0] == pytest.approx([5, 5, 8, 7], abs=0.01)
    alone, doubled, more, _ = taste(history).affinity[:4]
    assert doubled == pytest.approx(alone, abs=1e-6)
    assert more > alone
