"""Choosing a publication's next list, from what its target has.

A refresh is not counted as heard. Nobody may ever play it, and one every few hours would soon make
the library seem familiar, rest its best tracks, and take the place of the listener's last list. So
it is only a publication's own last lists that its next one avoids.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from undersong.app import copies, folders, playlist, saved
from undersong.app.analyses import refresh_traits
from undersong.app.library import Library
from undersong.app.playlist import Occasion, Offer, Playlist
from undersong.app.publishing.target import Target
from undersong.domain.catalog import Catalog
from undersong.domain.errors import UndersongError
from undersong.domain.publication import Edition, InFile, OnServer, Order, Outlet
from undersong.domain.remote import server_of
from undersong.domain.track import Status, Track
from undersong.store import rules
from undersong.store.database import Database


@dataclass(frozen=True, slots=True)
class Prepared:
    order: Order
    occasion: Occasion
    catalog: Catalog
    offline: tuple[str, ...]
    """The trouble with each folder or server that the list has to do without."""


def prepare(library: Library, profile: str, order: Order, at: datetime) -> Prepared:
    """All that may take long and needs no target, which might hang up meanwhile."""
    database, wanted = library.database, order.situation
    if order.saved is not None:
        wanted = wanted.over(saved.find(database, profile, order.saved).situation)
    occasion = playlist.prepare(database, profile, wanted, order.tracks, at, insistent=True)
    refresh_traits(database)
    offline = tuple(_offline(database, order.target).values())
    return Prepared(order, occasion, library.catalog(), offline)


def choose(
    database: Database, prepared: Prepared, target: Target, earlier: Sequence[Edition]
) -> Playlist:
    order, occasion, offline = prepared.order, prepared.occasion, prepared.offline
    with database.read() as db:
        limits = rules.load(db, occasion.profile, occasion.at).folders

    def reach(track: str) -> Track | None:
        found = [x for x in copies.encodings(database, track) if x.status is Status.PLAYABLE]
        found.sort(key=lambda x: not copies.inside(x, limits))
        return next(filter(target.has, found), None)

    lately = [track for edition in earlier for track in edition.tracks]
    offer = Offer(target.stock(), reach, lately)
    listed = playlist.make(database, occasion, prepared.catalog, offer=offer)
    # The old list is better than what an outage leaves of it, which would stay until the next turn.
    shrunk = listed.short and earlier and len(listed.picks) < len(earlier[-1].tracks)
    if offline and (shrunk or not listed.picks):
        raise UndersongError(offline[0])
    if not listed.picks:
        cure = "see `undersong rules`" if listed.ruled_out else "`undersong scan` adds music"
        raise UndersongError(
            f"No track that may be played can go into a list {order.target}; {cure}."
        )
    notices = offline + listed.notices
    if listed.short:
        notices += ("The list is shorter than asked for, since no more tracks can go there.",)
    return replace(listed, notices=notices)


def _offline(database: Database, outlet: Outlet) -> dict[Path, str]:
    """Among the roots that the list can draw on. No other is waited for."""
    match outlet:
        case OnServer(name):
            if gone := folders.check_all(database, only=lambda root: root.server == name):
                raise UndersongError(*gone.values())
            return {}
        case InFile(prefixes=prefixes):
            named = {None, *(server_of(folder) for folder, _ in prefixes)}
            return folders.check_all(database, only=lambda root: root.server in named, hurried=True)
        case _:
            return folders.check_all(database, hurried=True)
