"""Keeping the stored traits in step with the shipped model."""

from sqlite3 import Connection

from undersong.app.jobs import Analysis
from undersong.audio import traits
from undersong.store import analyses
from undersong.store.database import Database

_BATCH = 200


def save_analysis(db: Connection, analysis: Analysis, opening: str) -> None:
    analyses.save(db, analysis.track, opening, analysis.descriptors)
    analyses.save_traits(db, analysis.track, traits.VERSION, analysis.traits)


def refresh_traits(database: Database) -> None:
    """Derive again the traits that another version of the model left. Decodes nothing."""
    with database.read() as db:
        outdated = analyses.outdated(db, traits.VERSION)
    for start in range(0, len(outdated), _BATCH):
        with database.read() as db:
            batch = outdated[start : start + _BATCH]
            derived = {track: traits.derive(analyses.descriptors(db, track)) for track in batch}
        with database.write(durable=False) as db:
            for track, fresh in derived.items():
                analyses.save_traits(db, track, traits.VERSION, fresh)
