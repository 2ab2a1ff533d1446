"""Which tracks are encodings of one recording.

The journal names tracks, never recordings, so a wrong merge does no lasting harm.
"""

import json
from collections.abc import Iterable
from sqlite3 import Connection

from undersong.domain.sound import Descriptor


def index(db: Connection, track: str, keys: Iterable[int]) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO fingerprint_keys VALUES (?, ?)", [(k, track) for k in keys]
    )


def candidates(db: Connection, keys: Iterable[int], family: str) -> dict[str, Descriptor]:
    """This family's descriptor of each track that is indexed under any of the keys."""
    rows = db.execute(
        """SELECT track, version, data FROM descriptors WHERE family = ? AND track IN (
            SELECT track FROM fingerprint_keys WHERE key IN (SELECT value FROM json_each(?))
        )""",
        [family, json.dumps(list(keys))],
    )
    return {track: Descriptor(family, version, data) for track, version, data in rows}


def regroup(db: Connection, track: str, twins: Iterable[str]) -> None:
    """Take the track out of its recording, and make one of it and of its twins' recordings."""
    others = [other for other in _members(db, [track]) if other != track]
    _name(db, others)
    _name(db, [track])
    _name(db, _members(db, [track, *twins]))


def _members(db: Connection, tracks: list[str]) -> list[str]:
    rows = db.execute(
        """SELECT id FROM tracks WHERE recording IN (
            SELECT recording FROM tracks WHERE id IN (SELECT value FROM json_each(?))
        )""",
        [json.dumps(tracks)],
    )
    return [member for (member,) in rows]


def _name(db: Connection, members: list[str]) -> None:
    """After the least id, so that the name does not depend on the order of a scan."""
    name = min(members, default=None)
    db.executemany("UPDATE tracks SET recording = ? WHERE id = ?", [(name, x) for x in members])
