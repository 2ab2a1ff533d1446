"""The paper's own method."""

import numpy as np
import pytest

from tests.guides.mood.journeys import NOW, best, fitted, heard, library, lived, trip
from undersong.domain.mood import EMOTIONS, Method
from undersong.guides.mood.music import Music, standardised
from undersong.guides.mood.plane import point
from undersong.guides.mood.response import NO_EVIDENCE, SITUNES

MUSIC = library()
CALM, ANGER, SADNESS = (EMOTIONS[name] for name in ("calm", "anger", "sadness"))


def paper(text, began, **changes):
    return trip(text, began, method=Method.PAPER, **changes)


def follows_the_music(felt, row):
    return MUSIC.valence[row], MUSIC.arousal[row]


def test_training_explores_at_random_and_returns_by_the_music_that_led_to_a_cell():
    on, music = paper("sad:calm", 1.0, training=True, tracks=30), Music(MUSIC)
    listens = lived(on, MUSIC, follows_the_music, 30)
    reasons = []
    for count in range(0, len(listens), 2):
        guide = fitted(on, MUSIC, listens[:count])
        wanted = str(guide.score(MUSIC, NOW).argmax())
        reasons.append(guide.explain(wanted, MUSIC, NOW).split()[0])
        if reasons[-1] == "Returning":
            assert wanted in {x.track for x in listens[:count]}
    assert reasons[:3] == ["Exploring"] * 3
    assert "Returning" in reasons
    assert music.features_of(x.track for x in listens)[:, :2].std(axis=0).min() > 0.5


def test_each_session_s_archive_starts_with_the_start_cell_alone():
    earlier = lived(paper("sad:calm", 1.0, training=True), MUSIC, follows_the_music, 10)
    on = paper("sad:calm", 2.0, training=True)
    assert (
        fitted(on, MUSIC, earlier).score(MUSIC, NOW) == fitted(on, MUSIC).score(MUSIC, NOW)
    ).all()


def test_each_target_s_policy_learns_from_its_own_training_alone():
    loud, soft = MUSIC.arousal.argsort()[[-1, 0]]
    listens = []
    for began in range(12):
        on = paper("sad:calm", began, training=True)
        listens += heard(on, soft, ANGER) + heard(on, soft, SADNESS) + heard(on, loud, CALM)

    to_calm, to_fun = paper("sad:calm", 20.0), paper("sad:fun", 20.0)
    assert MUSIC.arousal[best(to_calm, MUSIC)] < 0 < MUSIC.arousal[best(to_calm, MUSIC, listens)]
    scores = (fitted(to_fun, MUSIC, x).score(MUSIC, NOW) for x in ([], listens))
    assert np.array_equal(*scores)


@pytest.mark.parametrize(("target", "sign"), [("calm", -1), ("energy", 1)])
def test_training_that_bears_the_prior_out_does_not_spoil_its_policy(target, sign):
    prior, features = SITUNES.response(NO_EVIDENCE), standardised(MUSIC).T
    rng, listens = np.random.default_rng(0), []

    def like_most_people(felt, row):
        return rng.normal(prior.after(point(felt), features[row]), prior.noise)

    for began, start in enumerate(["sad", "anxious", "happy", "ok", "angry"]):
        listens += lived(
            paper(f"{start}:{target}", began, training=True), MUSIC, like_most_people, 10
        )
    usual_feelings = "ok", "0.4,0", "0.4,0.4", "0.4,-0.4", "0,0.4", "0,-0.4"
    firsts = [best(paper(f"{start}:{target}", 9.0), MUSIC, listens) for start in usual_feelings]
    assert (sign * MUSIC.arousal[firsts]).min() > 0.5
