"""What the music is for."""

from dataclasses import asdict, dataclass
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Reference:
    """A track that a situation points to, with the name by which to speak of it."""

    id: str
    name: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Situation:
    """Any combination of things that the music should suit. Each part has its guide."""

    focus: bool = False
    like: Reference | None = None

    def __bool__(self) -> bool:
        return self != Situation()

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, parts: dict[str, Any]) -> Self:
        like = parts.get("like")
        return cls(focus=parts.get("focus", False), like=Reference(**like) if like else None)


DEFAULT_SITUATION = Situation(focus=True)
