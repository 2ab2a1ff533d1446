"""A listener's own activities, and their examples of any activity."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from undersong.app import shelf
from undersong.domain.archetype import Archetype
from undersong.domain.catalog import Catalog
from undersong.domain.clock import local_time
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Listen, Outcome
from undersong.domain.situation import Reference, Situation
from undersong.guides.activity.names import ACTIVITIES, GROUPS, WORDS, name_for, resolve
from undersong.guides.activity.shipped import NEAREST
from undersong.store import erasable, erasures, journal
from undersong.store.database import Database

if TYPE_CHECKING:
    from undersong.app.library import Library


@dataclass(frozen=True, slots=True, kw_only=True)
class Known:
    """An activity that can be asked for."""

    name: str
    words: tuple[str, ...]
    """Everyday words that mean it too."""
    archetype: Archetype | None
    """The paper's, or that of an own activity's examples. None if none of them is analysed."""
    examples: int
    """How many tracks the listener has given for it."""
    own: bool
    measured: bool
    """Whether its profile was fitted to real playlists."""


def names(database: Database, profile: str) -> list[str]:
    """Of the activities that the listener has made."""
    return _own(_examples(database, profile))


def listing(library: "Library") -> list[Known]:
    """The fourteen, and then the listener's own."""
    examples = _examples(library.database, library.profile)
    groups: dict[str, Archetype | None] = dict(GROUPS)
    if own := _own(examples):
        catalog = library.catalog()
        groups |= {name: _archetype(examples[name], catalog) for name in own}
    return [
        Known(
            name=name,
            words=WORDS.get(name, ()),
            archetype=group,
            examples=len(examples.get(name, ())),
            own=name in own,
            measured=name not in own and name not in NEAREST,
        )
        for name, group in groups.items()
    ]


def add(library: "Library", name: str, tracks: Sequence[Reference]) -> str:
    """Take the tracks as examples of an activity, which may be new. Gives its proper name."""
    examples = _examples(library.database, library.profile)
    name = name_for(name, examples)
    if not tracks:
        raise UndersongError(f"No track was given for {name}; name at least one that suits it.")
    at, situation, had = local_time(), Situation(activity=name), set(examples.get(name, ()))
    listens = [
        Listen(track=track, at=at, outcome=Outcome.FILED, heard_s=0, left_s=0, situation=situation)
        for track in dict.fromkeys(track.id for track in tracks)
        if track not in had
    ]
    with library.database.write() as db:
        journal.add_listens(db, library.profile, listens, source="examples")
    return name


def forget(library: "Library", name: str) -> int:
    """Erase an activity's examples, which ends one of the listener's own. Gives their number."""
    name = resolve(name, names(library.database, library.profile))
    with library.database.write() as db:
        erased = erasures.erase(db, library.profile, *erasable.examples_of(name))
    if erased:
        shelf.leave_no_trace(library.database)
    return erased


def _examples(database: Database, profile: str) -> dict[str, list[str]]:
    with database.read() as db:
        return journal.filed(db, profile)


def _own(examples: dict[str, list[str]]) -> list[str]:
    return sorted(examples.keys() - ACTIVITIES)


def _archetype(tracks: list[str], catalog: Catalog) -> Archetype | None:
    rows = catalog.known_rows(tracks)
    return list(Archetype)[catalog.archetypes[rows].sum(axis=0).argmax()] if len(rows) else None
