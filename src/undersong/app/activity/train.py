"""Running the activity paper's pipeline on the listener's own playlists."""

import json
from dataclasses import asdict

from undersong.app import shelf
from undersong.app.analyses import refresh_traits
from undersong.app.library import Library
from undersong.domain.sound import Descriptor
from undersong.guides.activity.pipeline.findings import Study
from undersong.guides.activity.pipeline.labels import labels_of
from undersong.guides.activity.pipeline.method import OURS, Method, Watch, run, unwatched
from undersong.store import analyses, training


def train(library: Library, method: Method = OURS, watch: Watch = unwatched) -> Study:
    """Learn the profile's groups and rate every track. The last training stands until the end."""
    database, profile = library.database, library.profile
    refresh_traits(database)
    catalog = shelf.load_catalog(database)
    playlists = labels_of(shelf.load_history(database, profile), catalog).playlists

    def describe(track: str) -> list[Descriptor]:
        with database.read() as db:
            return analyses.descriptors(db, track)

    study, found = run(playlists, catalog.ids, describe, method, watch)
    with database.write() as db:
        training.save(db, profile, found, json.dumps(asdict(study), allow_nan=False))
    return study
