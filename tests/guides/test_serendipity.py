from dataclasses import replace

import numpy as np
import pytest

from tests.build import NOON, listen
from tests.guides.music import library, listed, moment
from undersong.domain.guide import Course, Moment
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.guides.activity.guide import ActivityGuide
from undersong.guides.serendipity import SerendipityGuide
from undersong.mix.choice import Mix


def scrobbles(rows):
    plays = [listen(row, Outcome.PLAYED, days_ago=30, heard_s=np.nan) for row in rows]
    return replace(History.of(plays), imported=np.ones(len(plays), bool))


@pytest.mark.parametrize("familiar", [0, 0.3, 0.5, 1])
def test_every_stretch_of_a_list_has_its_share_of_known_tracks_that_suit(familiar):
    tracks, kinds = library(each=50)
    guides = ActivityGuide("dinner", None), SerendipityGuide(familiar)
    rows, choices = listed(tracks, *guides, count=20, listens=scrobbles(range(0, 450, 2)))
    known = rows % 2 == 0
    assert np.abs(known.cumsum() - familiar * np.arange(1, 21)).max() <= 0.5
    assert set(kinds[rows]) == {"ballad"}
    assert [choice.why[1] == "One that you know." for choice in choices] == known.tolist()


def test_a_session_keeps_the_share_although_hearing_a_track_makes_it_known():
    tracks, _ = library(each=40)
    mix = Mix([SerendipityGuide(0.5)], tracks, scrobbles(range(0, 360, 2)), NOON)
    recent, rng = (), np.random.default_rng(0)
    for done in range(30):
        track = mix.choose(Moment(at=NOON, recent=recent, course=Course(done=done)), rng).track
        mix.observe(listen(track))
        recent += (track,)
    assert sum(int(track) % 2 == 0 for track in recent) == 15


def test_unheard_tracks_sound_like_what_was_only_scrobbled():
    tracks, kinds = library(each=20)
    played = np.flatnonzero(kinds == "reel")[:10]
    rows, choices = listed(tracks, SerendipityGuide(0), count=8, listens=scrobbles(played))
    assert set(kinds[rows]) == {"reel"}
    assert not set(rows) & set(played)
    assert choices[0].why == ("New to you, and like music that you play.",)


def test_a_track_that_was_skipped_at_once_is_not_called_new():
    tracks, _ = library("pop", artist=np.arange(12) // 2)
    guide = SerendipityGuide(0)
    guide.fit(History.of([listen(0, Outcome.SKIPPED), listen(2)]), tracks)
    assert guide.explain("0", tracks, moment()) == "One that you hardly know."
    assert guide.explain("3", tracks, moment()) == "New to you, by an artist that you know."


@pytest.mark.parametrize(("played", "lacking"), [((), "known to you"), (range(12), "new to you")])
def test_a_share_that_cannot_be_met_is_told_and_the_list_is_whole(played, lacking):
    tracks, _ = library("pop")
    rows, choices = listed(tracks, SerendipityGuide(0.5), listens=scrobbles(played))
    assert len(rows) == 10
    assert lacking in choices[0].requests[0].notice


@pytest.mark.parametrize(
    ("familiar", "notice"),
    [(1, "Too few tracks that you know suit"), (0, "Too few new tracks suit")],
)
def test_the_share_takes_passable_tracks_but_gives_way_to_poor_ones_and_says_so(familiar, notice):
    tracks, kinds = library("disco", "pop", "ballad", "piano", "drone", each=20)
    wanted = np.r_[0:3, 20:23, 80:100]
    played = wanted if familiar else np.setdiff1d(range(100), wanted)
    guides = ActivityGuide("partying", None), SerendipityGuide(familiar)
    rows, choices = listed(tracks, *guides, listens=scrobbles(played))
    assert set(rows[:6]) == set(wanted[:6])
    assert set(kinds[rows[6:]]) == {"disco"}
    assert [notice in str(choice.requests) for choice in choices] == 6 * [False] + 4 * [True]


def test_the_best_known_tracks_rest_for_hours_and_not_until_all_others_have_played():
    tracks, _ = library(each=40)
    once = [listen(row, days_ago=300) for row in range(100)]
    loved = [listen(row, Outcome.KEPT, days_ago=days) for days in (9, 8, 7) for row in range(5)]
    skipped = [listen(row, Outcome.SKIPPED, days_ago=200) for row in range(5, 100)]
    listens = [*once, *skipped, *loved, listen(0, days_ago=0.1)]
    rows, _ = listed(tracks, SerendipityGuide(1), count=4, listens=listens)
    assert set(rows) == {1, 2, 3, 4}
