"""Numbers by which one process sees that another has changed something."""

from sqlite3 import Connection
from typing import Literal, NamedTuple


class Stamps(NamedTuple):
    library: int
    """Changes whenever the catalog may have."""
    journal: int
    """Changes whenever a history has, other than by a listen at its end."""
    news: int
    """Changes with anything else that a running session should take in, such as the weather."""


def read(db: Connection) -> Stamps:
    return Stamps(*db.execute("SELECT library, journal, news FROM stamps").fetchone())


def renew(db: Connection, stamp: Literal["journal", "news"]) -> None:
    db.execute(f"UPDATE stamps SET {stamp} = random()")
