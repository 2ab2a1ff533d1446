"""The weather, one row a day."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

PARTLY_CLOUDY_PCT, CLOUDY_PCT = 37.5, 75.0
"""From three eighths of the sky, and from six."""

_EPOCH = date(1970, 1, 1).toordinal()


def day_of(when: date) -> int:
    """The date as days since 1970. A time counts by the date on its own clock."""
    return when.toordinal() - _EPOCH


def date_of(day: int) -> date:
    return date.fromordinal(day + _EPOCH)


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

    @classmethod
    def of(
        cls,
        days: NDArray[np.int64],
        grid: NDArray[np.float64],
        latitude: NDArray[np.float64] | float = np.nan,
    ) -> Self:
        """From (days, all variables in their order), in any order. A day's last row counts."""
        distinct, from_end = np.unique(days[::-1], return_index=True)
        rows = len(days) - 1 - from_end
        columns = zip(Variable, np.ascontiguousarray(grid[rows].T), strict=True)
        values = {variable: column for variable, column in columns if not np.isnan(column).all()}
        return cls(distinct, values, np.broadcast_to(latitude, len(days))[rows])

    @classmethod
    def layered(cls, *layers: "Weather") -> Self:
        """The days of all, each from the last that has it."""
        layers = (Weather(), *layers)
        return cls.of(
            np.concatenate([layer.days for layer in layers]),
            np.concatenate([layer.grid() for layer in layers]),
            np.concatenate([layer.latitude for layer in layers]),
        )

    def grid(self) -> NDArray[np.float64]:
        """(days, all variables in their order)."""
        unknown = np.full(len(self), np.nan)
        return np.column_stack([self.values.get(variable, unknown) for variable in Variable])
