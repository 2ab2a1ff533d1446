"""What answers and discards teach."""

from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest

from tests.build import listen
from tests.guides.mood.journeys import NOW, best, fitted, heard, library, listed, lived, trip
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.mood import EMOTIONS, Feeling, Method
from undersong.domain.situation import Situation
from undersong.guides.mood.music import Music
from undersong.guides.mood.policy import Cells
from undersong.guides.mood.response import NO_EVIDENCE, SITUNES
from undersong.guides.mood.trips import REMEMBERED, Logbook, remembered

MUSIC = library()
CALM, FUN = EMOTIONS["calm"], EMOTIONS["fun"]


def roused_by_acoustic(felt, row):
    return 0.5 * felt.valence, 0.5 * felt.arousal + 0.8 * (MUSIC.acousticness[row] - 0.5)


def calmed_by_energy(felt, row):
    return 0.5 * felt.valence + 0.2, 0.5 * felt.arousal - 0.4 * MUSIC.arousal[row]


def trips(listens):
    logbook = Logbook()
    logbook.add(History.of(listens))
    return logbook.told()


def test_training_for_one_target_serves_every_other():
    listens = lived(trip("sad:happy", training=True, tracks=20), MUSIC, roused_by_acoustic, 20)
    to_calm, to_energy = (listed(x, MUSIC, listens=listens)[-3:] for x in ("fun:calm", "ok:energy"))
    assert MUSIC.acousticness[to_calm].max() < 0.3
    assert MUSIC.acousticness[to_energy].min() > 0.7


def test_the_prior_gives_way_to_a_listener_who_is_unlike_most():
    listens = lived(trip("sad:happy", training=True, tracks=20), MUSIC, calmed_by_energy, 20)
    on = trip("calm", began=2.0)
    row = best(on, MUSIC, listens)
    assert MUSIC.arousal[best(on, MUSIC)] < -0.5 < 0.3 < MUSIC.arousal[row]
    assert "your" in fitted(on, MUSIC, listens).explain(str(row), MUSIC, NOW)


def test_an_answer_credits_the_unanswered_tracks_before_it():
    rng, slopes = np.random.default_rng(0), np.zeros((2, 8))
    slopes[1, 3] = 0.3
    runs, before = list(rng.normal(size=(150, 3, 8))), rng.uniform(-1, 1, (150, 2))
    after = before
    for features in np.transpose(runs, (1, 0, 2)):
        after = SITUNES.drift + SITUNES.persistence * after + features @ slopes.T
    found = SITUNES.response(SITUNES.evidence(before, runs, after))
    # The prior still holds back some 6% of so large a slope.
    assert found.slopes == pytest.approx(slopes, abs=0.025)
    assert SITUNES.response(NO_EVIDENCE).weights == pytest.approx(SITUNES.mean)


def test_contradictory_answers_cancel_out():
    on = trip("sad:calm")
    # Each track is followed by each corner of the plane equally often.
    said = list(product((0, 1), (-0.9, 0.9), (-0.9, 0.9))) * 5
    Random(0).shuffle(said)
    listens = [x for track, *felt in said for x in heard(on, track, Feeling(*felt))]
    assert MUSIC.arousal[listed("anxious:calm", MUSIC, listens=listens)[-1]] < -0.4


def test_a_second_answer_on_one_hearing_replaces_the_first():
    on = trip("sad:calm")
    (told,) = trips([*heard(on, 0), *heard(on, 1, CALM), heard(on, 1, FUN)[1]])
    assert [(x.tracks, x.felt) for x in told.answers] == [(("0", "1"), FUN)]


def test_a_skipped_track_is_a_step_only_if_it_was_answered_on():
    on = trip("sad:calm")
    skips = [listen(n, Outcome.SKIPPED, situation=Situation(mood=on)) for n in (0, 1)]
    (told,) = trips([*skips, heard(on, 1, FUN)[1]])
    assert told.heard == ["1"]


def test_a_discard_counts_against_like_music_and_most_on_the_same_journey():
    on = trip("calm")
    row, plain = best(on, MUSIC), fitted(on, MUSIC).score(MUSIC, NOW)
    twin = np.argsort(Music(MUSIC).unlike(Music(MUSIC).features_of([str(row)])[0]))[1]
    losses = []
    for where in on, trip("calm", began=0.0), trip("anger", began=0.0):
        discard = listen(row, Outcome.DISCARDED, situation=Situation(mood=where))
        losses.append((plain - fitted(on, MUSIC, [discard]).score(MUSIC, NOW))[[row, twin]])
    assert (np.diff(losses, axis=0) < 0).all()
    assert (losses[0] > (2, 0.2)).all()


def test_the_best_way_so_far_is_offered_again():
    earlier, on = trip("sad:fun", began=0.0), trip("anxious:calm")
    guide = fitted(on, MUSIC, heard(earlier, 7, CALM) + heard(earlier, 8, FUN))
    assert [("best way" in guide.explain(track, MUSIC, NOW)) for track in "78"] == [True, False]


def test_a_cell_keeps_the_mean_of_what_led_there_and_the_scores_given_in_it():
    on, music = trip("sad:calm"), Music(MUSIC)
    told = trips(heard(on, 3, FUN, closeness=10) + heard(on, 4, FUN))
    cells = Cells.of(told, CALM, music)
    (cell,) = np.flatnonzero(cells.visits)
    assert cells.features[cell] / 2 == pytest.approx(music.features_of("34").mean(axis=0))
    assert cells.preference()[cell] > 0.3
    assert not Cells.of(told, FUN, music).preference().any()


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("training", [False, True])
def test_a_restart_at_any_point_goes_on_as_if_there_had_been_none(method, training):
    abandoned = lived(trip("sad:calm", 0.0, training=True), MUSIC, calmed_by_energy, 4)
    on = trip("anxious:calm", method=method, training=training)
    listens, running = (
        lived(on, MUSIC, calmed_by_energy, 8, abandoned),
        fitted(on, MUSIC, abandoned),
    )
    for count, new in enumerate(listens, 1):
        running.observe(new, MUSIC)
        restarted = fitted(on, MUSIC, abandoned + listens[:count])
        assert restarted.score(MUSIC, NOW) == pytest.approx(running.score(MUSIC, NOW))
        assert restarted.requests("0", MUSIC, NOW) == running.requests("0", MUSIC, NOW)


def test_unanswered_journeys_push_no_answers_out_of_memory():
    on = trip("sad:calm")
    answered = [x for n in range(REMEMBERED + 1) for x in heard(replace(on, began=n), 0, FUN)]
    silent = [x for n in range(200, 400) for x in heard(replace(on, began=n), 0)]
    kept = remembered(History.of(answered + silent), also=300.0)
    assert np.unique(kept.journey).tolist() == [*range(1, REMEMBERED + 1), 300]
