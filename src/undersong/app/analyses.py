"""Storing an analysis, and keeping the stored traits in step with the shipped model."""

from sqlite3 import Connection

from undersong.app.jobs import Analysis
from undersong.audio import fingerprint, traits
from undersong.store import analyses, recordings
from undersong.store.database import Database

_BATCH = 200


def save_analysis(db: Connection, analysis: Analysis, opening: str) -> None:
    """Store the track, and join it to any other encodings of its recording."""
    track, found, keys = analysis.track, analysis.descriptors, analysis.keys
    analyses.save(db, track, opening, found)
    analyses.save_traits(db, track, traits.VERSION, analysis.traits)
    others = recordings.candidates(db, keys.sought, fingerprint.FINGERPRINT.name)
    twins = [other for other in others if fingerprint.same_recording(found, [others[other]])]
    recordings.regroup(db, track, twins)
    recordings.index(db, track, keys.stored)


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
