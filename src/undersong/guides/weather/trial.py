"""The paper's test (its section 4.2): how many of a day's songs are among a model's hundred."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from undersong.domain.arrays import Floats
from undersong.domain.catalog import Column, Rows
from undersong.domain.errors import UndersongError
from undersong.domain.weather import Weather
from undersong.guides.weather import days
from undersong.guides.weather.events import events
from undersong.guides.weather.habit import Habit
from undersong.guides.weather.ours import Default
from undersong.guides.weather.paper import REGRESSIONS, Paper, Settings
from undersong.guides.weather.plays import Dates, Plays
from undersong.guides.weather.split import Split, best

FEWEST_DAYS = 10
ALPHAS = tuple(step / 10 for step in range(11))

_RECENT_DAYS = 28
_BINS, _RANKS = (3, 5, 8), (2, 4, 8, 16)


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    split: Split
    lists: dict[str, Rows]
    """For each model, (test days, 100) songs, with -1 where it knew too few."""
    settings: Settings
    by_alpha: list[float]
    """The hybrid's mean hits at each of `ALPHAS`. Nothing is chosen by them."""

    def hits(self) -> dict[str, Rows]:
        """For each model and test day."""
        return {model: self.split.hits(songs) for model, songs in self.lists.items()}


def run(
    plays: Plays, weather: Weather, *, by_time: bool, seed: int = 0, sound: Column | None = None
) -> Trial:
    if (usable := days.known(days.on(weather, plays.dates)).sum()) < FEWEST_DAYS:
        raise UndersongError(
            f"The test needs {FEWEST_DAYS} days that have both plays and weather, and found "
            f"{usable}; give it plays and weather for the same dates."
        )
    split = Split.of(plays, weather, by_time=by_time, seed=seed)
    papers = of_paper(split, weather, seed)
    skies = {"default": weather, "default-shuffled": shuffled(weather, plays.dates, seed)}
    lists = {"popularity": papers.lists["popularity"], "recent": recent(split)} | papers.lists
    lists |= of_ours(split, skies, sound)
    return Trial(split, lists, papers.settings, papers.by_alpha)


def shuffled(weather: Weather, dates: Dates, seed: int) -> Weather:
    """With the weather of these dates dealt out again among them. The seasons stay."""
    rows = np.flatnonzero(np.isin(weather.days, dates) & days.known(weather))
    order = np.arange(len(weather))
    # A stream of its own, or the shuffle would follow the choice of test days.
    order[rows] = np.random.default_rng([seed, 1]).permutation(rows)
    values = {name: column[order] for name, column in weather.values.items()}
    return Weather(weather.days, values, days.latitudes(weather, weather.days))


def recent(split: Split) -> Rows:
    """The top of the preceding four weeks. Among equals, the more popular."""
    lists = []
    for day, date in zip(split.tested, split.dates, strict=True):
        known = split.known_at(day)
        lately = (date - known.dates > 0) & (date - known.dates <= _RECENT_DAYS)
        times = np.bincount(known.song, lately[known.day], len(known.artist))
        lists.append(best(_or_popular(times, known)[None]))
    return np.vstack(lists)


def of_paper(
    split: Split, weather: Weather, seed: int, regressions: Collection[str] = REGRESSIONS
) -> Trial:
    settings = _choose(split, weather, seed)
    lists: dict[str, list[Rows]] = defaultdict(list)
    hybrids: dict[float, list[Rows]] = defaultdict(list)
    for known, tested in split.rounds():
        paper, dates = Paper(known, weather), split.plays.dates[tested]
        latent = paper.latent(dates, settings.rank)
        scores: dict[str, Floats | Column] = {
            "popularity": np.broadcast_to(paper.popularity, latent.shape),
            **{name: paper.regression(name, dates, settings.bins) for name in regressions},
            "als": latent,
            "hybrid": paper.hybrid(latent, settings.alpha),
        }
        for name, score in scores.items():
            lists[name].append(best(score, paper.songs))
        for alpha in ALPHAS:
            hybrids[alpha].append(best(paper.hybrid(latent, alpha), paper.songs))
    by_alpha = [float(split.hits(np.vstack(rounds)).mean()) for rounds in hybrids.values()]
    return Trial(split, {name: np.vstack(x) for name, x in lists.items()}, settings, by_alpha)


def of_ours(
    split: Split, skies: Mapping[str, Weather], sound: Column | None = None
) -> dict[str, Rows]:
    """Our model's lists under each of these weathers."""
    lists = np.stack([best(chances) for chances in our_chances(split, skies.values(), sound)], 1)
    return dict(zip(skies, lists, strict=True))


def our_chances(
    split: Split, skies: Collection[Weather], sound: Column | None = None
) -> Iterator[Column]:
    """(skies, songs) for each test day in turn. All days at once could take gigabytes."""
    dates = split.plays.dates
    for known, tested in split.rounds():
        habit, models = Habit(known), []
        for weather in skies:
            climate = days.on(weather, weather.days[weather.days <= known.dates[-1]])
            happened = events(days.on(weather, dates), climate)
            past = happened[dates.searchsorted(known.dates)]
            models.append((Default(habit, weather, past, sound=sound), happened))
        for day in tested:
            if split.by_time:
                habit = Habit(split.known_at(day))
                for model, happened in models:
                    model.remember(habit, happened[:day])
            chances = [model.chances(dates[day], happened[day]) for model, happened in models]
            yield _or_popular(np.array(chances), habit.plays)


def _or_popular(scores: Rows | Column, known: Plays) -> Column:
    """Popularity breaks ties, and a song that has never played cannot be listed."""
    nudged = scores + 1e-4 * known.counts / len(known.dates)
    return np.where(known.counts > 0, nudged, -np.inf).astype(np.float32)


def _choose(split: Split, weather: Weather, seed: int) -> Settings:
    """By the same test, held within the first training days."""
    inner = Split.of(split.known_at(split.tested[0]), weather, by_time=split.by_time, seed=seed)
    paper = Paper(inner.known_at(inner.tested[0]), weather)

    def hits(scores: Floats | Column) -> int:
        return int(inner.hits(best(scores, paper.songs)).sum())

    bins = max(_BINS, key=lambda bins: hits(paper.regression("lr2", inner.dates, bins)))
    latent = {rank: paper.latent(inner.dates, rank) for rank in _RANKS}
    rank = max(_RANKS, key=lambda rank: hits(latent[rank]))
    return Settings(bins, rank, max(ALPHAS, key=lambda x: hits(paper.hybrid(latent[rank], x))))
