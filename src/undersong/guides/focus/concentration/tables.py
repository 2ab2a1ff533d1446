"""The paper's tables 3 to 6, from one listener's answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from undersong.domain.concentration import LEVELS, Aspect, Example, concentration_of
from undersong.domain.listen import Concentration
from undersong.guides.focus.concentration import features
from undersong.guides.focus.concentration.counts import without_web
from undersong.guides.focus.concentration.estimator import OURS, Estimator, Method

_FOLDS = 5
LEAST_ANSWERS = 4 * _FOLDS
"""With fewer, one answer moves the accuracy by more than five points."""


@dataclass(frozen=True, slots=True)
class Score:
    confusion: tuple[tuple[int, ...], ...]
    """A row for each answer and a column for each estimate, from low to high."""
    accuracy: float
    f1: float
    """The mean over the classes that were answered or estimated."""

    @classmethod
    def of(cls, answered: ArrayLike, estimated: ArrayLike, classes: int) -> "Score":
        """Both are (examples,) classes, counted from 0."""
        table = np.zeros((classes, classes), int)
        np.add.at(table, (np.asarray(answered, int), np.asarray(estimated, int)), 1)
        sizes = table.sum(axis=0) + table.sum(axis=1)
        f1 = np.mean(2 * table.diagonal()[sizes > 0] / sizes[sizes > 0])
        return cls(tuple(map(tuple, table.tolist())), float(table.trace() / table.sum()), float(f1))


@dataclass(frozen=True, slots=True)
class Evaluation:
    answers: int
    five: Score
    two: Score
    five_without_web: Score | None
    """None if no source saw the web."""
    two_without_web: Score | None


@dataclass(frozen=True, slots=True)
class Weight:
    name: str
    """A habit, or two kinds of operation, as in "backspace, then backspace"."""
    weight: float
    """Positive for a sign of high concentration."""


def cross_validate(examples: Sequence[Example], method: Method = OURS) -> Evaluation | None:
    """Tables 3, 4 and 5, or None with fewer than `LEAST_ANSWERS`. Corrections are left out."""
    examples = [example for example in examples if example.exact]
    if len(examples) < LEAST_ANSWERS:
        return None
    if not any(Aspect.WEB in example.counts.aspects for example in examples):
        return Evaluation(len(examples), *_scores(examples, method), None, None)
    offline = [replace(example, counts=without_web(example.counts)) for example in examples]
    return Evaluation(len(examples), *_scores(examples, method), *_scores(offline, method))


def heaviest(examples: Sequence[Example], most: int) -> list[Weight]:
    """Table 6. Hashed 2-grams have no names, so it ranks habits and bare kinds."""
    names = [*features.PRIOR, *(f"{first}, then {second}" for first, second in features.PAIRS)]
    weights = Estimator(examples).weights[: len(names)].tolist()
    _constant, *named = map(Weight, names, weights)
    return sorted((w for w in named if w.weight), key=lambda w: -abs(w.weight))[:most]


def _scores(examples: Sequence[Example], method: Method) -> tuple[Score, Score]:
    folds = np.random.default_rng(0).permutation(len(examples)) % _FOLDS
    pairs = []
    for fold in range(_FOLDS):
        estimator = Estimator(compress(examples, folds != fold), method)
        held_out = compress(examples, folds == fold)
        pairs += [(x.level, estimator.read(x.counts).level) for x in held_out]
    answered, estimated = np.array(pairs).T - LEVELS.start
    high = np.array([concentration_of(level) is Concentration.HIGH for level in LEVELS])
    return Score.of(answered, estimated, len(LEVELS)), Score.of(high[answered], high[estimated], 2)
