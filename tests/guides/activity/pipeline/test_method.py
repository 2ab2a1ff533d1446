import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from tests.songs import QUICK, describe, songs
from undersong.domain.archetype import Archetype
from undersong.domain.errors import UndersongError
from undersong.guides.activity.pipeline import features, grouping, method
from undersong.guides.activity.pipeline.features import Choice
from undersong.guides.activity.pipeline.songs import MOST, gather

CALM, VIBRANT, INTENSE = Archetype
PLAYLISTS = {
    "sleeping": songs("still", 20),
    "dinner": songs("easy", 20),
    "running": songs("wild", 20),
    # The paper has it among the intense, and this listener does not.
    "office": songs("still", 9, start=20) + songs("wild", 3, start=20),
}
UNSEEN = ["still-90", "easy-90", "wild-90"]

# Of so few trees, all may have seen a song.
pytestmark = pytest.mark.filterwarnings("ignore:Some inputs do not have OOB scores")


def grouped(playlists, points=grouping.on_traits):
    gathered = gather(playlists, describe)
    return gathered, grouping.group(gathered, points(gathered))


@pytest.fixture(scope="module")
def trained():
    library = [*UNSEEN, "pending-0", "wild-0"]
    return method.run(PLAYLISTS, library, describe, replace(QUICK, splits=2, trees=7))


def test_the_papers_sets_have_its_sizes():
    row = features.features_of([describe("easy-0")])
    assert features.dimensions(row).shape == (1, 1508)
    sizes = [features.chosen(row, choice).size for choice in tuple(Choice)[:-1]]
    assert sizes == [60, 1440, 1, 1, 1, 3600, 4, 7, 5107]


@pytest.mark.parametrize("points", [grouping.on_descriptors, grouping.on_traits])
def test_an_activity_joins_the_cluster_of_most_of_its_songs_and_takes_the_rest_along(points):
    gathered, found = grouped(PLAYLISTS, points)
    placed = {x.activity: x for x in found.study.groups}
    groups = {"sleeping": CALM, "office": CALM, "dinner": VIBRANT, "running": INTENSE}
    assert {activity: x.group for activity, x in placed.items()} == groups
    assert placed["office"].shares == {CALM: 0.75, VIBRANT: 0, INTENSE: 0.25}
    assert found.groups[CALM][gathered.ids.index("wild-20")]
    assert found.study.elbow == 3


def test_the_figures_show_what_was_built_in(trained):
    study, _ = trained
    loudness = study.contrasts["loudness"]
    medians = [loudness.groups[name].quantiles[2] for name in Archetype]
    assert medians == pytest.approx([-24, -16, -8], abs=0.5)
    assert loudness.p < 0.001 < study.contrasts["tempo"].p
    assert {name: sum(keys.values()) for name, keys in study.keys.items()} == {
        name: len(points) for name, points in study.components.items()
    }
    assert study.explained > 0.9
    json.dumps(asdict(study), allow_nan=False)


def test_the_ablation_tells_the_descriptors_that_differ_from_those_that_are_noise(trained):
    study, _ = trained

    def accuracy(choice):
        return np.mean([scores[choice].accuracy for scores in study.ablation.values()])

    # Three wild songs are labelled calm, and a guess is within 0.2 of a half on some 90 songs.
    assert min(map(accuracy, (Choice.HISTOGRAM, Choice.PATTERN, Choice.LOUDNESS))) > 0.85
    assert max(map(accuracy, (Choice.TEMPO, Choice.MELODY, Choice.HARMONY))) < 0.7
    assert np.mean([x.accuracy for x in study.baselines.values()]) < 0.7


def test_unseen_songs_are_rated_as_their_kind_and_unmeasured_ones_not_at_all(trained):
    _, training = trained
    assert training.tracks[:3] == tuple(UNSEEN)
    assert training.archetypes[:3].argmax(axis=1).tolist() == [0, 1, 2]
    assert training.archetypes.sum(axis=1) == pytest.approx(1)
    assert "pending-0" not in training.tracks
    assert training.tracks.count("wild-0") == 1


def test_two_activities_make_two_clusters_and_the_third_archetype_gets_no_confidence():
    two = {name: PLAYLISTS[name] for name in ("sleeping", "running")}
    study, training = method.run(two, UNSEEN, describe, QUICK)
    quiet, lively = (list(Archetype).index(training.groups[name]) for name in two)
    assert quiet < lively
    assert len(study.groups[0].shares) == 2
    assert not training.archetypes[:, 3 - quiet - lively].any()


@pytest.mark.parametrize(
    ("arousal", "names"),
    [
        ([0.6, -0.7], {CALM: 1, INTENSE: 0}),
        ([-0.7, -0.1], {CALM: 0, VIBRANT: 1}),
        ([-0.1, 0.6], {VIBRANT: 0, INTENSE: 1}),
        ([-0.7, -0.9, -0.8], {CALM: 1, VIBRANT: 2, INTENSE: 0}),
    ],
)
def test_clusters_are_named_by_arousal(arousal, names):
    assert grouping.name_clusters(np.arange(len(arousal)), np.array(arousal)) == names


def test_a_song_in_two_playlists_is_one_song_with_both_labels():
    gathered, found = grouped(PLAYLISTS | {"dinner": [*PLAYLISTS["dinner"], "still-0"]})
    assert gathered.ids.count("still-0") == 1
    shared = gathered.ids.index("still-0")
    assert [held[shared] for held in found.groups.values()] == [True, True, False]


def test_playlists_that_share_one_cluster_grow_no_forest():
    alike = {
        name: songs("still", 10, start) + songs("easy", 1, start) + songs("wild", 1, start)
        for name, start in (("sleeping", 0), ("relaxing", 10), ("yoga", 20))
    }
    study, training = method.run(alike, UNSEEN, describe, QUICK)
    assert {x.group for x in study.groups} == {CALM}
    assert (study.ablation, training.groups, training.archetypes.shape) == ({}, {}, (0, 3))


def test_a_long_playlist_is_sampled_and_a_short_one_left_out():
    playlists = {"a": songs("still", MOST + 5), "b": songs("wild"), "c": songs("easy", 9)}
    gathered = gather(playlists, describe)
    assert {name: held.sum() for name, held in gathered.activities.items()} == {"a": MOST, "b": 12}
    assert gather({name: x[::-1] for name, x in playlists.items()}, describe).ids == gathered.ids


@pytest.mark.parametrize(
    ("playlists", "told"),
    [
        ({}, "two activities with 10 analysed tracks each .you have none"),
        ({"dinner": songs("easy")}, "you have only dinner"),
        ({"dinner": songs("easy"), "yoga": songs("still", 7)}, r"\(yoga needs 3 more\)"),
        ({"dinner": songs("easy", 9) + songs("pending"), "yoga": []}, "dinner needs 1 more, and"),
    ],
)
def test_too_few_examples_says_how_many_are_needed(playlists, told):
    with pytest.raises(UndersongError, match=told):
        gather(playlists, describe)


def test_songs_that_all_sound_the_same_are_refused():
    with pytest.raises(UndersongError, match="sound the same"):
        method.run(PLAYLISTS, [], lambda _: describe("easy-0"), QUICK)
