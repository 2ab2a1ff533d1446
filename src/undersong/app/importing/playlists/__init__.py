"""Importing a playlist: its tracks become the listener's examples of an activity."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING

from rapidfuzz.distance import OSA

from undersong.app.activity import own
from undersong.app.home import Folder, absolute
from undersong.app.importing.playlists.matching import match
from undersong.app.importing.result import BadRow, Imported, Kind, Miss
from undersong.connect.playlists.entry import Entry
from undersong.connect.playlists.reading import read
from undersong.domain.clock import utc_offset_s
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Listen, Outcome
from undersong.domain.situation import Situation
from undersong.guides.activity.names import ACTIVITIES, WORDS, name_for, resolve
from undersong.names import one_line
from undersong.store import imports, journal, matching
from undersong.store.matching import Place

if TYPE_CHECKING:
    from undersong.app.library import Library

_SOURCE = "playlist-file"
_LONGEST_MISS = 300


def import_playlist(
    library: "Library", path: Folder, activity: str | None, at: datetime
) -> Imported:
    """Match the entries, and file them under the activity, or else the one that the list names."""
    file = absolute(path)
    listing, known = read(file), own.names(library.database, library.profile)
    name = (
        _named([file.stem, listing.title], known) if activity is None else name_for(activity, known)
    )
    with library.database.read() as db:
        places = matching.places(db)
    matched: list[Place] = []
    misses = []
    for entry, found in match(listing, file, places):
        if analysed := [place for place in found if place.track]:
            matched += analysed
        else:
            misses.append(_miss(entry, is_there=bool(found)))

    batch = None
    if name and matched:
        events = _filings(matched, name, at)
        batch = imports.add(
            library.database, library.profile, events, file=str(file), kind=Kind.PLAYLIST, at=at
        )
    notes = [_what_happened(name, known, by_its_name=activity is None)] if matched else []
    if not places:
        notes.append("The library is empty; run `undersong scan FOLDER`, and import again.")
    if listing.parts:
        notes.append(f"It holds {len(listing.parts):,} playlists, which were read as one.")
    return Imported(
        file=str(file),
        kind=Kind.PLAYLIST,
        batch=batch.id if batch else None,
        matched=tuple(place.path for place in matched),
        missed=len(misses),
        new=batch.new if batch else 0,
        misses=tuple(misses),
        bad_rows=tuple(BadRow(*row) for row in listing.bad_rows.items()),
        notes=tuple(notes),
    )


def _named(titles: Sequence[str], known: Sequence[str]) -> str | None:
    for title in titles:
        with suppress(UndersongError):
            return resolve(title, known)
    return None


def _miss(entry: Entry, *, is_there: bool) -> Miss:
    both = entry.label and entry.location
    name = f"{entry.label} ({entry.location})" if both else entry.label or entry.location
    why = ", which is not analysed yet, or has failed" if is_there else ""
    return Miss(one_line(name[:_LONGEST_MISS]) + why)


def _filings(places: Sequence[Place], activity: str, at: datetime) -> list[imports.Event]:
    situation = Situation(activity=activity)
    payload = journal.payload_of(
        Listen(track="", at=at, outcome=Outcome.FILED, heard_s=0, left_s=0, situation=situation)
    )
    alike = imports.Event(_SOURCE, "listen", at.timestamp(), payload, utc_offset_s(at))
    return [
        alike._replace(track=p.track, artist=p.artist, title=p.title, key=f"{activity}\t{p.track}")
        for p in places
    ]


def _what_happened(name: str | None, known: Sequence[str], *, by_its_name: bool) -> str:
    if name is None:
        return "Nothing was filed, since its name is no activity's; add --activity NAME."
    if name in (*ACTIVITIES, *known):
        return f"Filed under {name}{', after its name' if by_its_name else ''}."
    words = [*ACTIVITIES, *known, *(word for everyday in WORDS.values() for word in everyday)]
    if slips := [word for word in words if OSA.distance(word, name) == 1]:
        return (
            f"Filed under {name}, a new activity; if you meant {resolve(slips[0], known)}, "
            "take it back with `undersong import --undo`."
        )
    return f"Filed under {name}, a new activity."
