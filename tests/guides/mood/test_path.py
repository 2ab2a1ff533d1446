"""A first journey, with nothing learnt."""

from dataclasses import replace

import numpy as np
import pytest

from tests.guides.mood.journeys import NOW, best, fitted, heard, library, listed, trip
from undersong.domain.guide import SCORE_LIMIT, AskFeeling, Conclude, ShowPath, Tell
from undersong.domain.mood import EMOTIONS, Feeling, Method, journey

MUSIC = library()
CALM, ANGER = EMOTIONS["calm"], EMOTIONS["anger"]


def mood(row, music=MUSIC):
    return Feeling(float(music.valence[row]), float(music.arousal[row]))


def asked(kind, on, listens=(), music=MUSIC):
    return [x for x in fitted(on, music, listens).requests("0", music, NOW) if isinstance(x, kind)]


@pytest.mark.parametrize("text", ["anxious:calm", "sad:happy", "tired:energy", "fun:sad"])
@pytest.mark.parametrize("size", [400, 6000])
def test_a_list_starts_at_the_mood_and_moves_steadily_all_the_way(text, size):
    music, wanted = library(size), journey(text)
    moods = [mood(row, music) for row in listed(text, music)]
    assert moods[0].distance(wanted.start) < 0.3
    assert moods[-1].distance(wanted.target) < 0.35
    assert np.corrcoef(range(10), [x.distance(wanted.target) for x in moods])[0, 1] < -0.93


@pytest.mark.parametrize(("size", "tracks"), [(10, 10), (12, 10), (20, 10), (40, 25), (12, 25)])
@pytest.mark.parametrize("seed", range(3))
def test_a_small_library_keeps_its_best_tracks_for_the_end(size, tracks, seed):
    music = library(size, seed)
    rows = listed("anxious:calm", music, tracks)
    along = 0.85 * music.valence[rows] - 1.35 * music.arousal[rows]
    assert len(rows) == min(tracks, size)
    assert np.corrcoef(range(len(rows)), along)[0, 1] > 0.85


@pytest.mark.parametrize("minutes", [20, 40])
def test_a_timed_list_keeps_pace_though_the_tracks_on_its_way_are_long(minutes):
    on_the_way = abs(1.35 * MUSIC.valence + 0.85 * MUSIC.arousal) < 0.5
    music = replace(MUSIC, duration_s=np.where(on_the_way, 240, 30).astype(np.float32))
    rows = listed("anxious:calm", music, minutes=minutes)
    halfway = rows[np.searchsorted(music.duration_s[rows].cumsum(), 30 * minutes)]
    assert abs(music.arousal[halfway]) < 0.3
    assert music.arousal[rows[-1]] < -0.55


def test_a_long_first_track_does_not_make_a_timed_list_leap_to_its_target():
    music = replace(MUSIC, duration_s=np.where(MUSIC.arousal > 0.3, 420, 30).astype(np.float32))
    first, second, *_ = music.arousal[listed("anxious:calm", music, minutes=15)]
    assert first > 0.3 > abs(second)


def test_steps_in_sound_are_shorter_than_a_shuffle_s():
    steps = np.diff(MUSIC.embedding[listed("sad:happy", MUSIC, 20)], axis=0)
    assert np.square(steps).sum(axis=1).mean() < 0.4 * 2 * MUSIC.embedding.var(axis=0).sum()


def test_a_library_in_one_corner_still_makes_the_journey_and_says_what_it_lacks():
    cheerful = library(centre=0.6, reach=0.2)
    arousal = cheerful.arousal[listed("anxious:calm", cheerful)]
    assert (arousal[0], arousal[-1]) == pytest.approx((0.8, 0.4), abs=0.08)
    (told,) = asked(Tell, trip("anxious:calm"), music=cheerful)
    assert "calm" in told.notice
    assert not asked(Tell, trip("anxious:fun"), music=cheerful)


def test_one_mood_is_held():
    assert all(mood(row).distance(CALM) < 0.45 for row in listed("calm", MUSIC))


def test_with_no_answers_it_goes_on_and_then_holds_the_target():
    on = trip("sad:happy")
    after = [[x for n in range(count) for x in heard(on, n)] for count in (0, 5, 9, 30)]
    valence = [mood(best(on, MUSIC, listens)).valence for listens in after]
    assert valence[0] < -0.5 < valence[1] < 0.5 < min(valence[2:])
    assert fitted(on, MUSIC, after[-1]).explain("0", MUSIC, NOW) == "Holds the mood at happiness."


@pytest.mark.parametrize("said", [{"felt": CALM}, {"felt": Feeling(0, 0), "closeness": 10}])
def test_on_arrival_it_holds_the_mood(said):
    on = trip("anxious:calm")
    assert mood(best(on, MUSIC, heard(on, 0, **said))).distance(CALM) < 0.35


def test_the_path_bends_towards_an_answer_and_still_ends_at_the_target():
    on, felt = trip("anxious:calm"), Feeling(-0.9, -0.9)
    (straight,), (bent,) = (asked(ShowPath, on, heard(on, 0, x)) for x in (None, felt))
    assert bent.felt == (on.start, felt)
    assert (bent.planned[0], bent.planned[-1]) == (on.start, on.target)
    assert bent.planned[1].distance(felt) < straight.planned[1].distance(felt) - 0.3


def test_the_way_to_calm_never_leads_through_anger_whatever_is_answered():
    angry = np.array([mood(row).distance(ANGER) < 0.15 for row in range(len(MUSIC))])
    on = trip("anxious:calm")
    for listens in [], heard(on, 0, ANGER):
        assert (fitted(on, MUSIC, listens).score(MUSIC, NOW)[angry] == -SCORE_LIMIT).all()
    assert mood(best(trip("angry:calm"), MUSIC)).distance(ANGER) < 0.25


def test_only_training_waits_for_answers_and_ends():
    for training in (False, True):
        on = trip("sad:calm", training=training, tracks=3)
        assert asked(AskFeeling, on) == [AskFeeling(wait=training)]
        assert not asked(Conclude, on, heard(on, 0))
        assert len(asked(Conclude, on, heard(on, 0) + heard(on, 1))) == training


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("size", [0, 1, 30])
def test_unknown_traits_and_missing_tracks_break_nothing(method, training, size):
    music = library(size)
    unknown = np.where(np.arange(size) % 2, 0.3, np.nan).astype(np.float32)
    music = replace(music, valence=unknown, bpm=unknown, arousal=np.nan * unknown)
    on = trip("sad:calm", method=method, training=training, tracks=1 + size)
    guide = fitted(on, music, heard(on, "gone", ANGER) + heard(on, 0, Feeling(1, 1)))
    moment = replace(NOW, recent=("0", "gone"), unheard=("gone",))
    assert np.isfinite(guide.score(music, moment)).all()
    assert all(guide.requests(track, music, moment) for track in music.ids)
