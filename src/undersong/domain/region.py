"""The two planes of the map, and a part of one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from undersong.domain.mood import Feeling, name_of


class Plane(StrEnum):
    """A track's place follows from its own traits alone, so it is the same in any library."""

    SOUND = "sound"
    """The first two of the embedding's numbers, which are those that tell most music apart."""
    MOOD = "mood"
    """Valence across, and arousal up."""


@dataclass(frozen=True, slots=True)
class Region:
    """A disc. Both planes run from -1 to 1 each way."""

    plane: Plane
    x: float
    y: float
    radius: float

    @property
    def title(self) -> str:
        if self.plane == Plane.MOOD:
            return f"around {name_of(Feeling(self.x, self.y))}"
        return "a region of sound"

    @classmethod
    def from_json(cls, parts: dict[str, Any]) -> Self:
        return cls(Plane(parts["plane"]), parts["x"], parts["y"], parts["radius"])
