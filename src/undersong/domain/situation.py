"""What the music is for."""

from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from typing import Any, Self

from undersong.domain.errors import UndersongError
from undersong.domain.mood import Feeling, Journey, Method, name_of
from undersong.domain.region import Region


class System(StrEnum):
    """A way of choosing tracks in focus: ours, or one of the paper's (its section 6.1)."""

    DEFAULT = "default"
    FMR_1 = "fmr-1"
    FMR_2 = "fmr-2"
    FMR_3 = "fmr-3"
    """Favourites first, for when work is over."""
    CALIBRATION = "calibration"
    """The labelling session of section 5.1.2: any track, and two questions after each."""


_MODES = {System.FMR_3: "favourites", System.CALIBRATION: "calibration"}


@dataclass(frozen=True, slots=True)
class Reference:
    """A track that a situation points to, with the name by which to speak of it."""

    id: str
    name: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Situation:
    """Any combination of things that the music should suit. Each part has its guide."""

    focus: bool = False
    system: System = System.DEFAULT
    like: Reference | None = None
    to: Reference | None = None
    """The track to travel to: from `like`, or else from what was heard last."""
    region: Region | None = None
    """A part of the map to play from."""
    activity: str | None = None
    cadence: int | None = None
    """A runner's steps a minute."""
    familiar: float | None = None
    """The share of tracks that the listener should know already."""
    mood: Journey | None = None
    weather: str | None = None
    """A kind of weather such as rain, or `now` for what it is outside."""
    minutes: float | None = None
    """For how long the music lasts."""

    def __bool__(self) -> bool:
        """A length alone is no situation."""
        return self != Situation(minutes=self.minutes)

    @property
    def title(self) -> str:
        """In a few words, as in "Focus, studying, rain, anxiety to calm"."""
        parts = [
            self.focus and _MODES.get(self.system, "focus"),
            self.activity,
            self.cadence and f"{self.cadence} steps a minute",
            self.weather and ("today's weather" if self.weather == "now" else self.weather),
            self.mood
            and " to ".join(dict.fromkeys(map(name_of, (self.mood.start, self.mood.target)))),
            self.like and f"{'from' if self.to else 'like'} {self.like.name}",
            self.to and f"to {self.to.name}",
            self.region and self.region.title,
        ]
        words = ", ".join(part for part in parts if isinstance(part, str)) or "your mix"
        return words[0].upper() + words[1:]

    def over(self, other: Self) -> Self:
        """The other, with each part that this one has in place of its own."""
        given = {x.name: part for x in fields(self) if (part := getattr(self, x.name)) != x.default}
        if self.focus:
            given["system"] = self.system
        return replace(other, **given)

    def check(self) -> None:
        """Refuse a number that is out of its range, or a way that leads nowhere."""
        if self.like and self.to and self.like.id == self.to.id:
            raise UndersongError(f"The way begins and ends at “{self.to.name}”; name two tracks.")
        for name in "cadence", "familiar", "minutes":
            check_number(name, getattr(self, name))
        if self.region:
            for name in "x", "y", "radius":
                check_number(name, getattr(self.region, name))
        if self.mood:
            check_number("tracks", self.mood.tracks)
            check_number("began", self.mood.began)
            check_feeling(self.mood.start)
            check_feeling(self.mood.target)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, parts: dict[str, Any]) -> Self:
        built: dict[str, Any] = {"system": System(parts.get("system", System.DEFAULT))}
        built |= {end: Reference(**parts[end]) for end in ("like", "to") if parts.get(end)}
        if region := parts.get("region"):
            built["region"] = Region.from_json(region)
        if mood := parts.get("mood"):
            ends = {end: Feeling(**mood[end]) for end in ("start", "target")}
            built["mood"] = Journey(**mood | ends | {"method": Method(mood["method"])})
        return cls(**parts | built)


DEFAULT_SITUATION = Situation(focus=True)

LIMITS = {
    "cadence": (40, 240),
    "familiar": (0, 1),
    "minutes": (1, 30_000),
    "tracks": (1, 10_000),
    "began": (0, 10**10),
    "days": (0.01, 3650),
    "spacing": (0, 25),
    "valence": (-1, 1),
    "arousal": (-1, 1),
    "x": (-1, 1),
    "y": (-1, 1),
    "radius": (0, 3),
}
"""The least and the most of each number that a listener can ask for."""


def check_number(name: str, number: float | None) -> None:
    least, most = LIMITS[name]
    if number is not None and not least <= number <= most:
        raise UndersongError(f"{number} will not do for {name}; give {least} to {most:,}.")


def check_feeling(feeling: Feeling) -> None:
    check_number("valence", feeling.valence)
    check_number("arousal", feeling.arousal)
