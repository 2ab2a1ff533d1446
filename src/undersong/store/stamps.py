"""Numbers by which one process sees that another has changed something."""

from sqlite3 import Connection
from typing import Literal, NamedTuple

from undersong.store.schema.journal import renewing


class Stamps(NamedTuple):
    library: int
    """Changes whenever the catalog may have."""
    journal: int
    """Changes whenever a history has, other than by a listen at its end or by undoing one."""
    news: int
    """Changes with anything else that a running session should take in, such as the weather."""


def read(db: Connection, profile: str | None = None) -> Stamps:
    """As they concern this profile, or any."""
    library, journal, news = db.execute("SELECT library, journal, news FROM stamps").fetchone()
    query = "SELECT journal, news FROM profile_stamps WHERE profile = coalesce(?, profile)"
    for own_journal, own_news in db.execute(query, [profile]):
        journal, news = journal ^ own_journal, news ^ own_news
    return Stamps(library, journal, news)


def renew(db: Connection, stamp: Literal["journal", "news"], profile: str | None = None) -> None:
    """For this profile alone, or for all."""
    if profile is None:
        db.execute(f"UPDATE stamps SET {stamp} = random()")
    else:
        db.execute(renewing(stamp, "?"), [profile])
