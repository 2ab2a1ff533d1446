from dataclasses import replace

import numpy as np
import pytest

from tests import build
from undersong.domain.archetype import Archetype
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.situation import Situation
from undersong.domain.training import Training
from undersong.guides.activity.names import GROUPS
from undersong.guides.activity.pipeline.labels import labels_of
from undersong.guides.activity.pipeline.ratings import Band, by_confidence

CALM, VIBRANT, INTENSE = Archetype
CALMNESS = np.array([0.1, 0.2, 0.3, 0.5, 0.8, 0.9])
CATALOG = build.catalog(
    build.line(6), archetypes=np.column_stack([CALMNESS, 0 * CALMNESS, 1 - CALMNESS])
)


def said(track, suits=None, activity="sleeping"):
    outcome = Outcome.FILED if suits is None else Outcome.JUDGED
    return build.listen(track, outcome, suits=suits, situation=Situation(activity=activity))


def labels(*listens, catalog=CATALOG):
    return labels_of(History.of(listens), catalog)


def test_a_rating_can_remove_an_example_from_its_own_activity_but_never_makes_one():
    found = labels(said(0), said(1), said(1, activity="yoga"), said(1, False), said(2, True))
    assert found.playlists == {"sleeping": {"0"}, "yoga": {"1"}}
    assert found.ratings == {("sleeping", "1"): False, ("sleeping", "2"): True}


def test_the_last_word_holds():
    found = labels(said(0, False), said(0), said(1), said(1, False), said(1, True))
    assert found.playlists == {"sleeping": {"0", "1"}}
    assert found.ratings["sleeping", "1"]


def test_copies_are_one_song_and_plays_and_absent_tracks_are_no_examples():
    catalog = replace(CATALOG, row_of={**CATALOG.row_of, "copy": 0})
    played = build.listen(3, situation=Situation(activity="sleeping"))
    found = labels(said("copy"), said(0), said("gone"), played, catalog=catalog)
    assert found.playlists == {"sleeping": {"0"}}


def test_untrained_ratings_fall_into_thirds_of_the_shipped_confidence():
    ratings = {("sleeping", str(track)): track > 2 for track in range(6)}
    found = by_confidence(ratings | {("running", "0"): True}, GROUPS, CATALOG, None)
    assert list(found[CALM].bands.values()) == [Band(3, 0), Band(1, 1), Band(2, 2)]
    assert found[CALM].p == pytest.approx(1 / 20)  # One of the ways to choose three of six
    assert (found[INTENSE].bands["high"], found[INTENSE].p) == (Band(1, 1), None)


def test_the_forests_speak_only_of_their_own_activities_and_tracks():
    training = Training({"sleeping": VIBRANT}, ("0",), np.float32([[0, 1, 0]]))
    asked = ("sleeping", "0"), ("sleeping", "5"), ("running", "0"), ("forgotten", "0")
    found = by_confidence(dict.fromkeys(asked, True), GROUPS, CATALOG, training)
    assert [found[name].bands["high"].ratings for name in Archetype] == [1, 1, 1]
