"""Gathering the mood report's figures."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import numpy as np

from undersong.app import shelf
from undersong.app.library import Library
from undersong.app.report import Conduct, here
from undersong.domain.catalog import Catalog, Rows
from undersong.domain.mood import Feeling
from undersong.domain.track import Track
from undersong.guides.mood import tables
from undersong.guides.mood.music import Music
from undersong.guides.mood.response import SITUNES
from undersong.guides.mood.tables import Effect, Place, Recap
from undersong.guides.mood.trips import Logbook, evidence_of, remembered
from undersong.store import spellings, tracks

JOURNEYS = 20
LEAST_ANSWERS = 10
"""With fewer, the effects would be the population's and not the listener's."""
LEAST_PLAYS = 3
"""Fewer make no favourite."""

_FAVOURITES, _MOVERS = 5, 3
# A tag may be empty or list several names, so far more are read than are shown.
_TAGS_READ = 200
_DIRECTIONS = {
    "Brighter": Feeling(1, 0),
    "Darker": Feeling(-1, 0),
    "Livelier": Feeling(0, 1),
    "Quieter": Feeling(0, -1),
}


@dataclass(frozen=True, slots=True)
class Favourite:
    name: str
    plays: int
    """Less skips."""


@dataclass(frozen=True, slots=True)
class Findings:
    """Each is empty while there is too little to go on."""

    journeys: list[Recap]
    archive: list[Place]
    effects: list[Effect]
    movers: dict[str, list[str]]
    artists: list[Favourite]
    genres: list[Favourite]
    answers: int


def find(library: Library, now: datetime, conduct: Conduct = here) -> Findings:
    catalog = library.catalog()
    history = shelf.load_history(library.database, library.profile)
    travelled = history[~np.isnan(history.journey)]
    music, logbook = Music(catalog), Logbook()
    logbook.add(remembered(travelled))
    evidence = evidence_of(logbook.told(), music)
    response, known = SITUNES.response(evidence), evidence.count >= LEAST_ANSWERS
    movers = {
        name: [x.label for x in _named(library, tables.movers(response, music, way, _MOVERS)) if x]
        for name, way in _DIRECTIONS.items()
        if known and len(music.playable)
    }
    welcomes = tables.welcomes(history, catalog)
    return Findings(
        journeys=tables.recaps(travelled, JOURNEYS),
        archive=tables.places(logbook.told(), music),
        effects=tables.effects(response) if known else [],
        movers=movers,
        artists=_favourites(library, catalog, welcomes, "artist"),
        genres=_favourites(library, catalog, welcomes, "genre"),
        answers=evidence.count,
    )


def _favourites(
    library: Library, catalog: Catalog, welcomes: Rows, tag: Literal["artist", "genre"]
) -> list[Favourite]:
    """A catalog numbers each artist and genre by the row of its first track."""
    plays, tally = np.bincount(getattr(catalog, tag), welcomes).astype(int), Counter[str]()
    rows = [row for row in np.argsort(-plays, kind="stable")[:_TAGS_READ] if plays[row] > 0]
    with library.database.read() as db:
        spelt = spellings.tags(db, (catalog.ids[row] for row in rows), tag)
    for row in rows:
        for name in spelt.get(catalog.ids[row], "").split(";"):
            tally[name.strip()] += int(plays[row])
    del tally[""]
    return [Favourite(*pair) for pair in tally.most_common(_FAVOURITES) if pair[1] >= LEAST_PLAYS]


def _named(library: Library, ids: list[str]) -> list[Track | None]:
    """None for a track of which no file is left."""
    with library.database.read() as db:
        return [next(iter(tracks.copies(db, track)), None) for track in ids]
