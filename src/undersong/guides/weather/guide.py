"""The weather guide."""

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import Moment, Request
from undersong.domain.history import History
from undersong.domain.listen import Listen
from undersong.domain.weather import Weather
from undersong.guides.weather.prior import PRIORS, standard_traits


class WeatherGuide:
    def __init__(self, kind: str, weather: Weather) -> None:
        self._prior = PRIORS.get(kind, PRIORS["cloudy"])

    def fit(self, history: History, catalog: Catalog) -> None:
        pass

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        pass

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        return standard_traits(catalog) @ np.array(self._prior.weights, np.float32)

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        return f"By the prior, {self._prior.music} music suits a {self._prior.day} day."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        return []
