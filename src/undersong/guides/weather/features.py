"""The paper's features of a day (its section 3.2), with everything learnt from training days."""

import numpy as np

from undersong.domain.arrays import Floats
from undersong.domain.catalog import Rows
from undersong.domain.weather import Variable, Weather
from undersong.guides.weather import indices
from undersong.guides.weather.days import column
from undersong.learn.k_means import partition

CLUSTERS = 8

_EVENTS = "rain", "snow"
# Each word is for mean temperatures up to this, in °C.
_WARMTH = {"freezing": 0, "cold": 8, "cool": 14, "mild": 19, "warm": 24, "hot": np.inf}
# For a cluster whose centre is well below the mean, and well above.
_WORDS = {
    "rain": ("dry", "rainy"),
    "snow": ("", "snowy"),
    "humidity": ("crisp", "humid"),
    "wind": ("still", "windy"),
    "pressure": ("unsettled", "settled"),
}
_MARKED = 0.5


def variables(weather: Weather) -> dict[str, Floats]:
    """The paper's eight, and whether it rained and snowed. NaN where unknown."""
    temp, humidity = column(weather, Variable.TEMP_C), column(weather, Variable.HUMIDITY_PCT)
    wind = column(weather, Variable.WIND_KMH)
    return {
        "temperature": temp,
        "humidity": humidity,
        "wind": wind,
        "dew point": column(weather, Variable.DEW_POINT_C),
        "pressure": column(weather, Variable.PRESSURE_HPA),
        # On a mild day these are the temperature. They still need their second variable to count.
        "wind chill": indices.wind_chill_c(temp, wind) + 0 * wind,
        "heat index": indices.heat_index_c(temp, humidity) + 0 * humidity,
        "discomfort": indices.discomfort(temp, humidity),
        "rain": column(weather, Variable.RAIN),
        "snow": column(weather, Variable.SNOW),
    }


class Features:
    """A variable that the training days lack, or that never varies in them, is left out."""

    def __init__(self, training: Weather) -> None:
        told = {name: x[np.isfinite(x)] for name, x in variables(training).items()}
        self._seen = {name: x for name, x in told.items() if len(x) and np.ptp(x) > 0}
        self._mean = np.array([x.mean() for x in self._seen.values()])
        self._spread = np.array([x.std() for x in self._seen.values()])
        scores = self.scores(training)
        count = min(CLUSTERS, len(np.unique(scores, axis=0)) - 1) if self._seen else 1
        labels = partition(scores, count)[0] if count > 1 else np.zeros(len(scores))
        centres = np.array([scores[labels == k].mean(axis=0) for k in np.unique(labels)])
        self._centres = centres[np.argsort(centres[:, :1].sum(axis=1))]
        """The coldest first."""

    def scores(self, weather: Weather) -> Floats:
        """(days, variables) z-scores. A blank is taken to be average."""
        return np.asarray(np.nan_to_num((self._values(weather) - self._mean) / self._spread))

    def binned(self, weather: Weather, bins: int) -> Floats:
        """(days, n): each variable's quantile bin, one-hot. A blank is in no bin."""
        columns = [np.zeros((len(weather), 0))]
        for (name, seen), values in zip(self._seen.items(), self._values(weather).T, strict=True):
            quantiles = np.unique(np.quantile(seen, np.arange(1, bins) / bins))
            edges = np.array([0.5]) if name in _EVENTS else quantiles
            one_hot = np.eye(len(edges) + 1)[np.searchsorted(edges, values)]
            columns.append(one_hot * np.isfinite(values)[:, None])
        return np.hstack(columns)

    def clusters(self, weather: Weather) -> Rows:
        offsets = self.scores(weather)[:, None] - self._centres
        return np.asarray(np.square(offsets).sum(axis=2).argmin(axis=1))

    def centres(self) -> list[dict[str, float]]:
        """Each cluster's mean of each variable, in the variable's own unit."""
        means = self._centres * self._spread + self._mean
        return [dict(zip(self._seen, row, strict=True)) for row in means.tolist()]

    def names(self) -> list[str]:
        """Such as "cold, dry and windy". No two are the same."""
        centres = self.centres()
        names = [
            _name(centre, dict(zip(self._seen, scores, strict=True)))
            for centre, scores in zip(centres, self._centres, strict=True)
        ]
        return [
            f"{name} ({names[:place].count(name) + 1})" if names.count(name) > 1 else name
            for place, name in enumerate(names)
        ]

    def _values(self, weather: Weather) -> Floats:
        told = variables(weather)
        return np.reshape([told[name] for name in self._seen], (len(self._seen), len(weather))).T


def _name(centre: dict[str, float], scores: dict[str, float]) -> str:
    warmth = [word for word, most in _WARMTH.items() if centre.get("temperature", np.nan) <= most]
    marked = [name for name in _WORDS if abs(scores.get(name, 0)) > _MARKED]
    if centre.get("snow", 0) > 0.5 > centre.get("rain", 1):
        marked = [name for name in marked if name != "rain"]
    marks = [word for name in marked if (word := _WORDS[name][int(scores[name] > 0)])]
    *first, last = [*warmth[:1], *marks[:2]] or ["ordinary"]
    return f"{', '.join(first)} and {last}" if first else last
