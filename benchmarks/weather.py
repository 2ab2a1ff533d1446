"""The batched regressions beside one scikit-learn fit a song, and the guide in a large library.

python -m benchmarks.weather [--home HOME]

The regressions are the paper's LR1 and LR4, on generated plays of 600 songs over four years. HOME
is a data folder from `benchmarks.generate`, whose history is given generated weather.
"""

import argparse
import time
from datetime import UTC, datetime

import numpy as np
from sklearn.linear_model import LogisticRegression

from undersong import Library
from undersong.app import shelf
from undersong.domain.guide import Moment
from undersong.domain.weather import Variable, Weather
from undersong.guides.weather.features import Features
from undersong.guides.weather.guide import WeatherGuide
from undersong.learn import logistic

DAYS, SONGS = 1461, 600
# scikit-learn's default tolerance stops short of the optimum, so some songs are solved exactly too.
CHECKED = 20


def climate(dates, rng):
    def noise(spread):
        return spread * rng.normal(size=len(dates))

    temp, humidity = 12 - 13 * np.cos(2 * np.pi * dates / 365.25) + noise(3), 65 + noise(11)
    values = {
        Variable.TEMP_C: temp,
        Variable.HUMIDITY_PCT: humidity,
        Variable.WIND_KMH: np.abs(12 + noise(6)),
        Variable.PRESSURE_HPA: 1015 + noise(7),
        Variable.PRECIP_MM: np.maximum(humidity - 70 + noise(8), 0),
    }
    return Weather(dates, values, np.full(len(dates), 37.0))


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def regressions(name, features, played):
    def one_by_one(songs, **options):
        fits = (LogisticRegression(**options).fit(features, song) for song in played.T[:songs])
        return np.column_stack([fit.predict_proba(features)[:, 1] for fit in fits])

    ours, ours_s = timed(lambda: logistic.sigmoid(logistic.fit(features, played).odds(features)))
    theirs, theirs_s = timed(lambda: one_by_one(SONGS, max_iter=1000))
    exact = one_by_one(CHECKED, solver="newton-cholesky", tol=1e-10)
    print(
        f"{name}: {ours_s:.3f} s beside {theirs_s:.2f} s, {theirs_s / ours_s:.1f} times as fast. "
        f"Chances differ by at most {np.abs(ours - theirs).max():.1e}. From the exact optimum, "
        f"ours are {np.abs(ours[:, :CHECKED] - exact).max():.1e} and its "
        f"{np.abs(theirs[:, :CHECKED] - exact).max():.1e}."
    )


def guide(home, rng):
    with Library(home) as library:
        catalog = shelf.load_catalog(library.database)
        history = shelf.load_history(library.database, library.profile)
    dates = history.local_days(0)
    weather = climate(np.arange(dates.min(), dates.max() + 2), rng)
    moment = Moment(at=datetime.fromtimestamp(history.at.max(), UTC))
    catalog.rows(history.track)  # The mix has done this for all guides.
    for kind, sky in ("rain", Weather()), ("rain", weather), ("now", weather):
        fitted = WeatherGuide(kind, sky)
        _, fit_s = timed(lambda x=fitted: x.fit(history, catalog))
        first_s, next_s = (timed(lambda x=fitted: x.score(catalog, moment))[1] for _ in range(2))
        print(
            f"{kind}, {len(sky)} days' weather, {len(catalog):,} tracks, {len(history):,} listens:"
            f" fit {1e3 * fit_s:.0f} ms, first score {1e3 * first_s:.0f}, next {1e3 * next_s:.2f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home")
    home, rng = parser.parse_args().home, np.random.default_rng(0)
    weather = climate(np.arange(DAYS), rng)
    features = Features(weather)
    scores, bins = features.scores(weather), features.binned(weather, 5)
    odds = rng.normal(-2, 0.7, SONGS) + scores @ rng.normal(0, 0.2, (scores.shape[1], SONGS))
    played = rng.random(odds.shape) < logistic.sigmoid(odds)
    wider = np.eye(8)[features.clusters(weather)], np.eye(4)[weather.days % 365 // 92]
    regressions("LR1", scores, played)
    regressions("LR4", np.hstack([bins, *wider]), played)
    if home:
        guide(home, rng)


if __name__ == "__main__":
    main()
