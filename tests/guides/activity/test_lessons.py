"""What a listener's skips, whole plays, verdicts and examples do to an activity."""

import numpy as np

from tests.build import listen
from tests.guides.music import library, listed, moment
from undersong.domain.guide import SCORE_LIMIT
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.situation import Situation
from undersong.guides.activity import lessons
from undersong.guides.activity.guide import ActivityGuide

MIDWAY = moment(done=20, done_s=4000)


def during(activity, outcome, *rows, **facts):
    return [listen(row, outcome, situation=Situation(activity=activity), **facts) for row in rows]


def taught(activity, tracks, listens):
    guide = ActivityGuide(activity, None)
    guide.fit(History.of(listens), tracks)
    return guide


def scores(activity, tracks, listens=()):
    return taught(activity, tracks, listens).score(tracks, MIDWAY)


def test_skips_turn_an_activity_from_that_sound_and_leave_the_others_alone():
    tracks, kinds = library("disco", "pop", "ballad", "piano")
    skips = during("drinking", Outcome.SKIPPED, 0, 1, 2)
    change = scores("drinking", tracks, skips) - scores("drinking", tracks)
    assert change[:3].mean() < change[3:12].mean() < -0.3
    assert change[kinds == "ballad"].mean() > 0
    assert (scores("dinner", tracks, skips) == scores("dinner", tracks)).all()


def test_skips_tell_against_the_artists_other_tracks():
    tracks, _ = library("pop", artist=np.arange(12) % 2)
    change = scores("driving", tracks, during("driving", Outcome.SKIPPED, 0, 2, 4))
    change = change - scores("driving", tracks)
    assert change[6::2].mean() < change[7::2].mean() - 0.2


def test_whole_plays_draw_an_activity_towards_them():
    tracks, _ = library("pop", "ballad")
    plays = during("lunch", Outcome.FINISHED, *range(6))
    assert (scores("lunch", tracks, plays) - scores("lunch", tracks))[6:12].min() > 0


def test_the_last_verdict_on_a_track_overrules_its_sound():
    tracks, _ = library("drone", "pop", each=30)
    good = during("sleeping", Outcome.JUDGED, 40, suits=True)
    bad = during("sleeping", Outcome.JUDGED, 0, 40, suits=False)
    assert scores("sleeping", tracks)[40] < -3 < 0 < scores("sleeping", tracks, bad + good)[40]
    assert (scores("sleeping", tracks, good + bad)[[0, 40]] == -SCORE_LIMIT).all()
    assert "not for sleeping" in taught("sleeping", tracks, bad).explain("0", tracks, MIDWAY)


def test_one_example_makes_an_activity_of_music_like_it():
    tracks, kinds = library()
    example = during("cooking", Outcome.FILED, 50)
    rows, choices = listed(tracks, ActivityGuide("cooking", None), listens=example)
    assert set(kinds[rows]) == {kinds[50]}
    assert choices[rows.tolist().index(50)].why == ("One that you chose for cooking.",)


def test_enough_examples_overturn_a_shipped_profile():
    tracks, kinds = library(each=50)
    metal = np.flatnonzero(kinds == "metal")
    found = scores("sleeping", tracks, during("sleeping", Outcome.FILED, *metal[:40]))
    assert found[metal[40:]].min() > found[kinds == "drone"].max()


def test_an_example_that_is_always_skipped_falls_behind_the_others():
    tracks, _ = library()
    examples = during("cooking", Outcome.FILED, 50, 51, 52)
    found = scores("cooking", tracks, examples + during("cooking", Outcome.SKIPPED, *[50] * 8))
    assert found[50] < found[51] - 1


def test_an_activity_whose_examples_are_gone_has_no_opinion_and_says_why():
    tracks, _ = library()
    guide = taught("cooking", tracks, during("cooking", Outcome.FILED, "gone"))
    assert not guide.score(tracks, MIDWAY).any()
    assert "activity add" in guide.requests("0", tracks, moment())[0].notice


def test_a_press_builds_no_model_and_teaches_what_a_list_would_learn(monkeypatch):
    tracks, _ = library("disco", "pop")
    (skip,) = during("drinking", Outcome.SKIPPED, 0)
    listing = ActivityGuide("drinking", None, learning=False)
    listing.fit(History.of([skip]), tracks)
    live = taught("drinking", tracks, [])
    monkeypatch.delattr(lessons, "Liking")
    live.observe(skip, tracks)
    assert np.allclose(live.score(tracks, MIDWAY), listing.score(tracks, MIDWAY), atol=1e-3)
    listing.fit(History.of([]), tracks)  # A list with nothing to learn from builds none either.
