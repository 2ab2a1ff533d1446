"""The paper's table 1 and its figures 8 to 10, for any history."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from undersong.domain.weather import Weather
from undersong.guides.weather import days, trial
from undersong.guides.weather.paper import Paper
from undersong.guides.weather.plays import Plays
from undersong.guides.weather.split import Split

_MONTHLY_MODELS = "popularity", "lr3", "als"
_FACTORS, _SONGS_A_FACTOR = 3, 3
# A pair of a cluster and a season with fewer days is too noisy to stand for a factor.
_LEAST_DAYS = 5


@dataclass(frozen=True, slots=True)
class Cluster:
    name: str
    days: int
    season: str
    """In which it is commonest."""
    centre: dict[str, float]


@dataclass(frozen=True, slots=True)
class Pole:
    """One end of a factor: the days on which it is strongest, and the songs that go with them."""

    condition: str
    songs: list[str]


@dataclass(frozen=True, slots=True)
class Factor:
    share: float
    """Of all that the factors explain, beyond popularity."""
    high: Pole
    low: Pole


@dataclass(frozen=True, slots=True)
class Month:
    month: int
    """From 1 for January."""
    days: int
    hits: dict[str, float]


@dataclass(frozen=True, slots=True)
class Alpha:
    alpha: float
    hits: float
    chosen: bool
    """By the training days."""


class Tables(NamedTuple):
    clusters: list[Cluster]
    factors: list[Factor]
    months: list[Month]
    alphas: list[Alpha]


def of_paper(plays: Plays, weather: Weather, label: Callable[[int], str]) -> Tables:
    """The hits are of the paper's own random split, which has days from every month."""
    split = Split.of(plays, weather, by_time=False)
    tried, paper = trial.of_paper(split, weather, 0, ["lr3"]), Paper(plays, weather)
    hits = {model: split.hits(tried.lists[model]) for model in _MONTHLY_MODELS}
    hits["default"] = split.hits(trial.of_ours(split, {"default": weather})["default"])
    month = days.months(split.dates)
    months = [
        Month(
            int(x) + 1,
            int((month == x).sum()),
            {model: float(daily[month == x].mean()) for model, daily in hits.items()},
        )
        for x in np.unique(month)
    ]
    pairs = zip(trial.ALPHAS, tried.by_alpha, strict=True)
    alphas = [Alpha(alpha, mean, alpha == tried.settings.alpha) for alpha, mean in pairs]
    return Tables(_clusters(paper), _factors(paper, label), months, alphas)


def _seen(paper: Paper) -> np.ndarray:
    """(clusters, seasons) days."""
    shape = len(paper.features.names()), len(days.SEASONS)
    return np.bincount(paper.conditions(paper.dates), minlength=np.prod(shape)).reshape(shape)


def _clusters(paper: Paper) -> list[Cluster]:
    told = zip(paper.features.names(), _seen(paper), paper.features.centres(), strict=True)
    return [
        Cluster(name, int(x.sum()), days.SEASONS[x.argmax()], centre) for name, x, centre in told
    ]


def _factors(paper: Paper, label: Callable[[int], str]) -> list[Factor]:
    """Without the first, which is popularity."""
    seen = _seen(paper).ravel()
    common = np.flatnonzero(seen >= min(_LEAST_DAYS, seen.max()))
    conditions, songs = paper.factors(1 + _FACTORS)
    sizes = (seen @ np.square(conditions[: len(seen)]))[1:]

    def pole(factor: int, sign: int) -> Pole:
        cluster, season = divmod(
            common[(sign * conditions[common, factor]).argmax()], len(days.SEASONS)
        )
        top = paper.songs[np.argsort(-sign * songs[:, factor])[:_SONGS_A_FACTOR]]
        name = f"{paper.features.names()[cluster]}, in {days.SEASONS[season]}"
        return Pole(name, [label(song) for song in top])

    return [
        Factor(float(size / sizes.sum()), pole(factor, 1), pole(factor, -1))
        for factor, size in enumerate(sizes, 1)
        if size > 1e-6
    ]
