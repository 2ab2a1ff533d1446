"""What each activity chooses before the listener has shown anything, and what it says."""

from dataclasses import replace

import numpy as np
import pytest

from tests.guides.music import TRAITS, library, listed, moment
from undersong.domain.archetype import Archetype
from undersong.domain.guide import Tell
from undersong.domain.history import History
from undersong.domain.training import Training
from undersong.guides.activity.guide import ActivityGuide
from undersong.guides.activity.names import ACTIVITIES

MIDWAY = moment(done=20, done_s=4000)


def fitted(activity, tracks, training=None):
    guide = ActivityGuide(activity, training)
    guide.fit(History.of([]), tracks)
    return guide


def scores(activity, tracks, training=None):
    return fitted(activity, tracks, training).score(tracks, MIDWAY)


def chosen(activity, tracks, count=10):
    return listed(tracks, ActivityGuide(activity, None), count=count)


@pytest.mark.parametrize(
    ("activity", "kind"),
    [
        ("sleeping", "drone"),
        ("relaxing", "piano"),
        ("studying", "piano"),
        ("dinner", "ballad"),
        ("driving", "pop"),
        ("partying", "disco"),
    ],
)
def test_each_activity_has_its_kind_of_music(activity, kind):
    tracks, kinds = library()
    assert kinds[scores(activity, tracks).argmax()] == kind


def test_running_wants_speed_where_partying_wants_a_dance():
    tracks, kinds = library("disco", "punk")
    assert kinds[scores("running", tracks).argmax()] == "punk"
    assert kinds[scores("partying", tracks).argmax()] == "disco"


def test_no_two_activities_score_alike():
    tracks, _ = library()
    assert len({scores(name, tracks).round(1).tobytes() for name in ACTIVITIES}) == len(ACTIVITIES)


@pytest.mark.parametrize("activity", ["sleeping", "relaxing"])
def test_a_loud_sung_lullaby_is_calmer_than_a_quiet_instrumental_dance(activity):
    tracks, kinds = library("lullaby", "reel", loudness_lufs=np.repeat([-6.0, -30.0], 12))
    assert set(kinds[chosen(activity, tracks)[0]]) == {"lullaby"}


def test_a_profile_outweighs_the_archetype_which_settles_a_tie():
    tracks, kinds = library("piano", "pop", archetypes=np.repeat(np.eye(3)[:2], 12, axis=0))
    assert set(kinds[chosen("studying", tracks)[0]]) == {"piano"}
    tracks, _ = library("pop", archetypes=np.tile(np.eye(3)[:2], (6, 1)))
    assert (chosen("commuting", tracks, 5)[0] % 2 == 1).all()


def test_training_speaks_only_for_its_own_activities():
    tracks, _ = library("pop")
    training = Training({"driving": Archetype.CALM}, ("3", "gone"), np.eye(3, dtype="f")[:2])
    assert scores("driving", tracks, training).argmax() == 3 != scores("driving", tracks).argmax()
    assert (scores("lunch", tracks, training) == scores("lunch", tracks)).all()


def test_a_library_of_one_kind_still_tells_activities_apart():
    tracks, _ = library("piano", each=60, arousal=np.linspace(-0.85, 0.2, 60, dtype="f"))
    asleep, dining, moving = (
        np.median(chosen(activity, tracks)[0]) for activity in ("sleeping", "dinner", "exercising")
    )
    assert asleep + 10 < dining < moving


def test_a_sudden_loud_passage_keeps_a_track_from_sleep_and_is_named():
    tracks, _ = library("drone", "piano", surge_lu=np.tile(np.float32([2, 14]), 12))
    rows, choices = chosen("sleeping", tracks, 6)
    assert (rows % 2 == 0).all()
    assert all(x.why[0].endswith("with no sudden loud passage.") for x in choices)
    assert "has a sudden loud" in fitted("sleeping", tracks).explain("1", tracks, MIDWAY)


def test_even_the_calmest_track_comes_after_even_ones_if_it_would_wake_a_sleeper():
    tracks, kinds = library("drone", "piano", "pop", surge_lu=np.repeat(np.float32([9, 2, 2]), 12))
    assert set(kinds[chosen("sleeping", tracks)[0]]) == {"piano"}


def test_angry_music_is_for_the_gym_and_not_for_guests():
    tracks, kinds = library("pop", "metal")
    assert kinds[scores("exercising", tracks).argmax()] == "metal"
    assert kinds[scores("partying", tracks).argmax()] == "pop"
    assert "harsh for partying" in fitted("partying", tracks).explain("20", tracks, MIDWAY)


def test_a_library_with_nothing_suitable_says_so_once_and_of_every_track():
    _, (first, *later) = chosen("sleeping", library("metal")[0])
    assert first.requests == (
        Tell("Nothing here is typical of sleeping, so these are the nearest."),
    )
    assert not any(choice.requests for choice in later)
    assert {choice.why for choice in later} == {("Livelier than is usual for sleeping.",)}


def test_a_shortage_is_counted_against_the_length_asked_for():
    tracks, _ = library("disco", "drone")
    assert not chosen("partying", tracks, 12)[1][0].requests
    assert "Only 12 tracks" in chosen("partying", tracks, 13)[1][0].requests[0].notice


def test_reasons_are_true_of_the_track():
    tracks, _ = library("disco", "lullaby")
    assert fitted("partying", tracks).explain("0", tracks, MIDWAY) == (
        "Full of energy and electric, with a strong beat."
    )
    assert fitted("exercising", tracks).explain("12", tracks, MIDWAY) == (
        "Calmer than is usual for exercising."
    )


def test_an_excellent_fit_is_not_called_too_calm():
    tracks, _ = library("piano", arousal=np.full(12, -0.62, "f"), bpm=np.full(12, 75, "f"))
    _, choices = chosen("relaxing", tracks)
    assert not any(choice.requests or "than is usual" in choice.why[0] for choice in choices)


@pytest.mark.parametrize("activity", ["sleeping", "running", "dinner"])
def test_unknown_traits_are_average_and_admitted(activity):
    tracks, _ = library()
    for name in (*TRAITS, "surge_lu", "archetypes"):
        getattr(tracks, name)[0] = np.nan
    assert np.isfinite(scores(activity, tracks)).all()
    assert "Too little is known" in fitted(activity, tracks).explain("0", tracks, MIDWAY)
    assert np.isfinite(scores(activity, replace(tracks, playable=~tracks.playable))).all()
