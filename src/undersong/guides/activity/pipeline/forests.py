"""One random forest for each group against the rest, and the paper's test of them (section 6)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import train_test_split

from undersong.domain.archetype import Archetype
from undersong.domain.catalog import Column, Mask, Rows
from undersong.guides.activity.pipeline.features import Features
from undersong.guides.activity.pipeline.findings import Mistakes, Score
from undersong.guides.activity.pipeline.grouping import Groups
from undersong.guides.activity.pipeline.songs import LEAST

_TEST_SHARE = 0.3


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    """A classifier's test. Each array is (splits, test songs)."""

    songs: Rows
    truth: Mask
    said: Mask

    def score(self) -> Score:
        scores = [
            precision_recall_fscore_support(truth, said, average="binary", zero_division=0)[:3]
            for truth, said in zip(self.truth, self.said, strict=True)
        ]
        return Score(float(np.mean(self.truth == self.said)), *np.mean(scores, axis=0).tolist())

    def mistakes(self, groups: Groups) -> Mistakes:
        right = self.truth == self.said
        others = {name: held[self.songs] & ~self.truth for name, held in groups.items()}
        return Mistakes(
            correct=float(right.sum(axis=1).mean()),
            incorrect=float((~right).sum(axis=1).mean()),
            taken={name: float(self.said[x].mean()) for name, x in others.items() if x.any()},
        )


def separable(groups: Groups) -> Groups:
    """Those with enough songs outside them to learn from. One alone has nothing to vie with."""
    enough = {name: held for name, held in groups.items() if (~held).sum() >= LEAST}
    return enough if len(enough) > 1 else {}


def forest(trees: int, *, oob_score: bool = False) -> RandomForestClassifier:
    return RandomForestClassifier(trees, oob_score=oob_score, random_state=0)


def guesser() -> DummyClassifier:
    """The paper's baseline. Its generator runs on, or every split would get the same guesses."""
    return DummyClassifier(strategy="stratified", random_state=np.random.RandomState(0))


def splits(truth: Mask, count: int) -> Iterator[tuple[Rows, Rows]]:
    """Songs to learn from and to test on. They rest on `truth` alone, so trials can be paired."""
    for seed in range(count):
        songs = _balanced(truth, seed)
        yield train_test_split(
            songs, test_size=_TEST_SHARE, stratify=truth[songs], random_state=seed
        )


def trial(model: ClassifierMixin, features: Features, truth: Mask, count: int) -> Trial:
    tested, said = [], []
    for seen, unseen in splits(truth, count):
        tested.append(unseen)
        said.append(model.fit(features[seen], truth[seen]).predict(features[unseen]))
    return Trial(np.array(tested), truth[tested], np.array(said))


class Forests:
    """Grown on a balanced sample of all the songs, to rate other music with."""

    def __init__(self, features: Features, groups: Groups, trees: int) -> None:
        self._forests, self._trees = {}, trees
        votes = {}
        for name, truth in groups.items():
            songs = _balanced(truth, 0)
            self._forests[name] = grown = forest(trees, oob_score=True)
            votes[name] = grown.fit(features[songs], truth[songs]).predict_proba(features)[:, 1]
            votes[name][songs] = grown.oob_decision_function_[:, 1]
        self.examples = self._shares(votes)
        """As `rate`, for the songs themselves, each by only the trees that never saw it."""

    def rate(self, features: Features) -> Column:
        """(n_songs, 3) confidences that sum to 1, of which a group with no forest has none."""
        return self._shares({n: x.predict_proba(features)[:, 1] for n, x in self._forests.items()})

    def _shares(self, votes: dict[Archetype, Column]) -> Column:
        """Each forest is given one more tree in favour, since all may turn a song down."""
        none = np.zeros_like(next(iter(votes.values())))
        table = np.column_stack(
            [votes[name] + 1 / self._trees if name in votes else none for name in Archetype]
        )
        return np.asarray(table / table.sum(axis=1, keepdims=True), np.float32)


def _balanced(truth: Mask, seed: int) -> Rows:
    """All of the smaller side, and as many of the other."""
    rng, sides = np.random.default_rng(seed), (np.flatnonzero(truth), np.flatnonzero(~truth))
    size = min(map(len, sides))
    return np.concatenate([rng.choice(side, size, replace=False) for side in sides])
