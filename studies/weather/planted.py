"""Songs added to a real log that play ten times as often on wet days, or on dry ones.

The oracle is our model for the real songs, with the true chances of the added ones. Each gain is
in hits over `default-shuffled`, by time. The report's rain songs are marked too.

python -m studies.weather.planted PLAYS WEATHER
"""

import numpy as np

from studies.weather import cities
from undersong.domain.weather import Variable
from undersong.guides.weather import days, trial, verdict
from undersong.guides.weather.events import events
from undersong.guides.weather.plays import Plays
from undersong.guides.weather.split import Split, best

RATIO = 10


def plant(plays, chance, count, seed):
    """Adds songs, each by an artist of its own, with this chance on each day."""
    day, song = np.nonzero(
        np.random.default_rng(seed).random((len(chance), count)) < chance[:, None]
    )
    return Plays.of(
        plays.dates[np.r_[np.repeat(plays.day, plays.times), day]],
        np.r_[np.repeat(plays.song, plays.times), len(plays.artist) + song],
        np.r_[plays.artist, plays.artist.max() + 1 + np.arange(count)],
    )


def main():
    parser = cities.parser(__doc__)
    parser.add_argument("--songs", type=int, default=40)
    parser.add_argument("--chances", type=float, nargs="+", default=[0.9, 0.5])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    plays, weather = cities.load(arguments)
    sky, first, seed = days.on(weather, plays.dates), len(plays.artist), arguments.seed
    wet = days.column(sky, Variable.RAIN) == 1
    real = np.vstack(list(trial.our_chances(Split.of(plays, weather, by_time=True), [weather])))
    skies = {"default": weather, "shuffled": trial.shuffled(weather, plays.dates, seed)}
    for chance in arguments.chances:
        for name, favoured, ratio in ("wet", wet, RATIO), ("dry", ~wet, 1 / RATIO):
            truth = np.where(favoured, chance, chance / RATIO)
            split = Split.of(plant(plays, truth, arguments.songs, seed), weather, by_time=True)
            known = np.c_[real, np.tile(truth[split.tested, None], arguments.songs)]
            lists = trial.of_ours(split, skies) | {"oracle": best(known)}
            hits = {model: split.hits(songs) for model, songs in lists.items()}
            ours, oracle = (hits[model] - hits["shuffled"] for model in ("default", "oracle"))
            ties = verdict.judge({"songs": split.plays}, events(sky, weather)).ties["songs"]
            rain = [tie for tie in ties if tie.event == "rain"]
            true = [tie for tie in rain if tie.subject >= first]
            print(
                f"{chance} on {name} days: default {ours.mean():+.2f}, "
                f"oracle {oracle.mean():+.2f} ± {cities.interval(oracle):.2f}, "
                f"share {ours.mean() / oracle.mean():.0%}; the report names {len(true)} of "
                f"{arguments.songs} and {len(rain) - len(true)} others, and "
                f"{sum(tie.low <= ratio <= tie.high for tie in true)} intervals hold the truth"
            )


if __name__ == "__main__":
    main()
