"""Loading a profile's history."""

from sqlite3 import Connection

import numpy as np

from undersong.domain.history import FACTS, History
from undersong.names.songs import song_key


def load(db: Connection, profile: str) -> History:
    db.create_function("song_key", 2, song_key, deterministic=True)
    facts = ", ".join(f"json_extract(payload, '$.{fact}')" for fact in FACTS)
    rows = db.execute(
        f"""SELECT coalesce(track, song_key(artist, title)), at, offset_s, kind = 'play', {facts}
        FROM heard WHERE profile = ? ORDER BY seq""",
        [profile],
    )
    return _in_time_order(History.from_rows(rows.fetchall()))


def _in_time_order(history: History) -> History:
    """Imported plays fall in among the listens, whose own order holds even if a clock jumped."""
    if not history.imported.any():
        return history
    own = np.maximum.accumulate(np.where(history.imported, -np.inf, history.at))
    return history[np.argsort(np.where(history.imported, history.at, own), kind="stable")]
