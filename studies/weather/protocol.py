"""The paper's protocol beside its own gains, and the same models with the weather shuffled.

python -m studies.weather.protocol PLAYS WEATHER
"""

import numpy as np

from studies.weather import cities
from undersong.guides.weather import trial
from undersong.guides.weather.paper import REGRESSIONS
from undersong.guides.weather.split import Split

PAPERS = {"best LR over popularity": 0.204, "ALS over popularity": 0.132, "hybrid over ALS": 0.013}


def mean_hits(plays, weather, seeds, *, shuffle):
    runs = []
    for seed in range(seeds):
        sky = trial.shuffled(weather, plays.dates, seed) if shuffle else weather
        runs.append(
            trial.of_paper(Split.of(plays, sky, by_time=False, seed=seed), sky, seed).hits()
        )
    return {model: np.mean([run[model].mean() for run in runs]) for model in runs[0]}


def gains(hits):
    best = max(hits[name] for name in REGRESSIONS)
    pairs = (
        (best, hits["popularity"]),
        (hits["als"], hits["popularity"]),
        (hits["hybrid"], hits["als"]),
    )
    return [better / worse - 1 for better, worse in pairs]


def main():
    parser = cities.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    plays, weather = cities.load(arguments)
    real, control = (mean_hits(plays, weather, arguments.seeds, shuffle=x) for x in (False, True))
    print(f"{len(plays.dates)} days, {arguments.seeds} random splits")
    print(f"{'':<26}{'real':>8}{'shuffled':>10}{'paper':>8}")
    for model in real:
        print(f"{model:<26}{real[model]:8.2f}{control[model]:10.2f}")
    for (name, theirs), ours, luck in zip(PAPERS.items(), gains(real), gains(control), strict=True):
        print(f"{name:<26}{ours:+8.1%}{luck:+10.1%}{theirs:+8.1%}")


if __name__ == "__main__":
    main()
