"""The list that was written last, and the listener's word on its tracks afterwards."""

from dataclasses import dataclass, replace
from datetime import datetime

from undersong.domain.errors import UndersongError
from undersong.domain.listen import Listen, Outcome
from undersong.domain.track import Status, Track
from undersong.store import journal, tracks
from undersong.store.database import Database

# A list for no activity can only be liked or disliked. These are the levels between the extremes.
_LIKE, _DISLIKE = 4, 2


@dataclass(frozen=True, slots=True)
class Item:
    entry: str
    track: Track
    suits: bool | None


@dataclass(frozen=True, slots=True)
class LastList:
    title: str
    activity: str | None
    at: datetime
    items: list[Item]


def last(database: Database, profile: str) -> LastList | None:
    with database.read() as db:
        listens = journal.last_list(db, profile)
        said = {listen.entry: listen.suits for listen in listens}
        items = [
            Item(listen.entry, copy, said[listen.entry])
            for listen in listens
            if listen.outcome is Outcome.LISTED and listen.entry
            for copy in sorted(tracks.copies(db, listen.track), key=_is_offline)[:1]
        ]
    if not listens:
        return None
    situation = listens[0].situation
    return LastList(situation.title, situation.activity, listens[0].at, items)


def rate(database: Database, profile: str, entry: str, suits: bool, at: datetime) -> None:
    with database.write() as db:
        about = [listen for listen in journal.last_list(db, profile) if listen.entry == entry]
        if not about:
            raise UndersongError("That track is not in the last list; open the list again.")
        if about[-1].suits != suits:
            rated = _rated(replace(about[0], at=at, suits=suits))
            journal.add_listens(db, profile, [rated], source=journal.PLAYLIST)


def _is_offline(track: Track) -> bool:
    return track.status is Status.OFFLINE


def _rated(listen: Listen) -> Listen:
    if listen.situation.activity:
        return replace(listen, outcome=Outcome.JUDGED)
    return replace(listen, outcome=Outcome.RATED, rating=_LIKE if listen.suits else _DISLIKE)
