from dataclasses import astuple

import numpy as np
import pytest

from undersong.domain.archetype import Archetype
from undersong.guides.activity.pipeline.forests import Forests, Trial, separable, splits

CALM, VIBRANT, INTENSE = Archetype


def test_splits_are_balanced_70_to_30_and_have_the_size_of_the_papers_calm_test():
    truth = np.arange(1107) < 156
    found = list(splits(truth, 10))
    for seen, unseen in found:
        assert (len(seen), len(unseen)) == (218, 94)
        assert truth[seen].mean() == truth[unseen].mean() == 0.5
        assert len({*seen, *unseen}) == 312
    assert len({frozenset(unseen) for _, unseen in found}) == 10


def test_scores_and_mistakes_are_those_worked_by_hand():
    songs = np.arange(8)
    groups = {CALM: songs < 4, VIBRANT: np.isin(songs, (4, 5)), INTENSE: songs > 5}
    said = np.isin(songs, (0, 1, 2, 4, 5))
    trial = Trial(songs[None], groups[CALM][None], said[None])
    assert astuple(trial.score()) == pytest.approx((5 / 8, 3 / 5, 3 / 4, 2 / 3))
    assert astuple(trial.mistakes(groups)) == (5, 3, {VIBRANT: 1, INTENSE: 0})


def test_an_example_is_rated_only_by_trees_that_never_saw_it():
    noise, calm = np.random.default_rng(0).normal(size=(200, 5)), np.arange(200) < 100
    grown = Forests(noise, {CALM: calm, INTENSE: ~calm}, trees=30)
    assert np.mean((grown.rate(noise)[:, 0] > 0.5) == calm) > 0.95
    assert np.mean((grown.examples[:, 0] > 0.5) == calm) < 0.62  # Three standard errors


def test_a_group_needs_songs_outside_it_and_a_rival():
    songs = np.arange(30)
    assert separable({CALM: songs < 15, INTENSE: songs >= 15}).keys() == {CALM, INTENSE}
    assert separable({CALM: songs < 15, INTENSE: songs < 25}) == {}
