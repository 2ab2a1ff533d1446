"""For a command, the tracks that were meant when none has the words as they were typed."""

from collections.abc import Iterator

from undersong.domain.track import Status, Track
from undersong.store import tracks
from undersong.store.database import Database


def matching(database: Database, query: str) -> Iterator[Track]:
    """Those that have the words, in the order of paths, or else those that were `meant`."""
    track = None
    with database.read() as db:
        for track in tracks.search(db, query):
            yield track
    if track is None and query.strip():
        yield from meant(database, query)


def meant(database: Database, query: str) -> Iterator[Track]:
    """Those with the fewest typing errors, best first."""
    from undersong.app.browsing.browser import load
    from undersong.app.browsing.search import search

    index = load(database)
    ids = index.tracks["id"][search(index, query, lenient=False).tracks.rows]
    with database.read() as db:
        for track in dict.fromkeys(ids.tolist()):
            copies = tracks.copies(db, track.decode())
            yield from (copy for copy in copies if copy.status is not Status.OFFLINE)
