"""Real plays under weather that cannot have caused them: what ours loses, and the report finds.

The weather is that of other years, shifted by a few days more, so it has real seasons and spells.

python -m studies.weather.nothing PLAYS WEATHER
"""

from dataclasses import replace

import numpy as np

from studies.weather import cities
from undersong.domain.weather import Weather
from undersong.guides.weather import days, trial, verdict
from undersong.guides.weather.events import events
from undersong.guides.weather.split import Split


def elsewhen(weather, count):
    """Rolled by whole years and up to three weeks either way, in a seeded order."""
    years = 365 * np.arange(1, len(weather) // 365)
    shifts = np.random.default_rng(0).permutation(
        np.add.outer(years, np.arange(-21, 22, 3)).ravel()
    )
    for shift in shifts[:count]:
        yield replace(weather, values={x: np.roll(y, shift) for x, y in weather.values.items()})


def main():
    parser = cities.parser(__doc__)
    parser.add_argument("--models", type=int, default=4, help="weathers to fit the model under")
    parser.add_argument("--reports", type=int, default=40, help="weathers to ask the report about")
    arguments = parser.parse_args()
    plays, weather = cities.load(arguments)
    split = Split.of(plays, weather, by_time=True)
    skies = {"no": Weather(), "real": weather, "shuffled": trial.shuffled(weather, plays.dates, 0)}
    skies |= {f"other {x}": sky for x, sky in enumerate(elsewhen(weather, arguments.models), 1)}
    hits = {name: split.hits(x) for name, x in trial.of_ours(split, skies).items()}
    for name, daily in hits.items():
        gain = (daily - hits["no"]) / hits["no"].mean()
        print(
            f"{name} weather: {daily.mean():.2f}, {gain.mean():+.2%} ± {cities.interval(gain):.2%}"
        )

    families = {"songs": plays, "artists": plays.of_artists}
    real, *others = (
        verdict.judge(families, events(days.on(sky, plays.dates), sky)).p
        for sky in (weather, *elsewhen(weather, arguments.reports))
    )
    found = sum(p <= verdict.LEVEL for p in others)
    print(
        f"The report: p = {real:.3f} under the real weather. Under {len(others)} others it finds "
        f"an effect in {found}, with p from {min(others):.3f}, and {np.median(others):.2f} midway."
    )


if __name__ == "__main__":
    main()
