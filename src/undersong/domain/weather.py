"""The weather, one row a day."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray


class Variable(StrEnum):
    """What a day's weather is told by. Where the name does not say, it is the day's mean."""

    TEMP_C = "temp_c"
    TEMP_MIN_C = "temp_min_c"
    TEMP_MAX_C = "temp_max_c"
    HUMIDITY_PCT = "humidity_pct"
    DEW_POINT_C = "dew_point_c"
    PRESSURE_HPA = "pressure_hpa"
    WIND_KMH = "wind_kmh"
    VISIBILITY_KM = "visibility_km"
    CLOUD_PCT = "cloud_pct"
    PRECIP_MM = "precip_mm"
    """The day's total."""
    RAIN = "rain"
    """1 if there was any and 0 if not, as for the next three."""
    SNOW = "snow"
    FOG = "fog"
    THUNDERSTORM = "thunderstorm"


@dataclass(frozen=True, slots=True, eq=False)
class Weather:
    """Where the listener was, in the past and as forecast. Days may be missing."""

    days: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    """Local dates, as days since 1970, rising."""
    values: Mapping[Variable, NDArray[np.float64]] = field(default_factory=dict)
    """Only the variables that are known for some day, with NaN for the others."""
    latitude: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    """For each day, or NaN where no place is known."""

    def __len__(self) -> int:
        return len(self.days)
