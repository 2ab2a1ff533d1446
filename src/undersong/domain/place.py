"""Where the listener is, and where they have lived."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from typing import Self

from undersong.domain.errors import UndersongError

_DECIMALS = 1
"""About 11 km: near enough for a day's weather, and too coarse to tell a street."""


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    latitude: float
    longitude: float

    @classmethod
    def near(cls, latitude: float, longitude: float, name: str | None = None) -> Self:
        """With its coordinates rounded, which is the only way that they are kept or sent."""
        if not (abs(latitude) <= 90 and abs(longitude) <= 180):
            raise UndersongError(
                f"{latitude:g},{longitude:g} is not on Earth; give the latitude first, from -90 "
                "to 90, and then the longitude, from -180 to 180."
            )
        latitude, longitude = (round(degrees, _DECIMALS) + 0.0 for degrees in (latitude, longitude))
        return cls(name or f"{latitude},{longitude}", latitude, longitude)


@dataclass(frozen=True, slots=True)
class Stay:
    """A place and the days spent there, both ends included."""

    place: Place
    first: date = date.min
    last: date = date.max

    @property
    def ends(self) -> tuple[str | None, str | None]:
        """The first and last day, as in 2021-03-31, with None for an open end."""
        return (
            None if self.first == date.min else self.first.isoformat(),
            None if self.last == date.max else self.last.isoformat(),
        )

    def __str__(self) -> str:
        first, last = self.ends
        since, until = f" from {first}" if first else "", f" until {last}" if last else ""
        return self.place.name + since + until


def place_on(stays: Iterable[Stay], day: date) -> Place | None:
    """Of stays that overlap, the one begun last counts, and then the one that ends first.

    So a move needs only its first day, and a holiday interrupts a home that has no dates.
    """
    holding = (stay for stay in stays if stay.first <= day <= stay.last)
    stay = max(holding, key=lambda stay: (stay.first, date.max - stay.last), default=None)
    return stay.place if stay else None


def itinerary(stays: list[Stay]) -> list[Stay]:
    """The same stays in order of time, cut so that none overlap."""
    one_day = timedelta(days=1)
    afters = {stay.last + one_day for stay in stays if stay.last < date.max}
    starts = sorted({stay.first for stay in stays} | afters)
    return [
        Stay(place, first, following - one_day if following else date.max)
        for first, following in pairwise([*starts, None])
        if first and (place := place_on(stays, first))
    ]
