"""One step in the store's format."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Migration:
    name: str
    statements: tuple[str, ...]


def stamping(name: str, change: str, stamp: str) -> str:
    """A trigger that draws a new stamp. A count could repeat once a backup has been restored."""
    return f"CREATE TRIGGER {name} AFTER {change} BEGIN UPDATE stamps SET {stamp} = random(); END"
