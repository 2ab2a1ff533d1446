"""Each track's descriptors, and the cache of traits derived from them."""

import json
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import fields
from sqlite3 import Connection
from typing import Any

from undersong.domain.sound import Descriptor, Traits

TRAIT_COLUMNS = tuple(field.name for field in fields(Traits))
VECTORS = ("archetypes", "timbre", "embedding")
_SPANS = ("audible", "choruses")
# More digits than a float32 holds would only be noise in the JSON.
_VECTOR_DIGITS = 5


def signature(versions: dict[str, int]) -> str:
    """One text for a set of descriptor families and their versions."""
    return " ".join(f"{family}:{version}" for family, version in sorted(versions.items()))


def save(db: Connection, track: str, opening: str, descriptors: Sequence[Descriptor]) -> None:
    families = signature({d.family: d.version for d in descriptors})
    db.execute(
        """INSERT INTO tracks (id, recording, opening, families) VALUES (:id, :id, :opening, :all)
        ON CONFLICT (id) DO UPDATE SET opening = :opening, families = :all""",
        {"id": track, "opening": opening, "all": families},
    )
    db.execute("DELETE FROM descriptors WHERE track = ?", [track])
    db.executemany(
        "INSERT INTO descriptors VALUES (?, ?, ?, ?)",
        [(track, d.family, d.version, d.data) for d in descriptors],
    )


def descriptors(db: Connection, track: str) -> list[Descriptor]:
    rows = db.execute("SELECT family, version, data FROM descriptors WHERE track = ?", [track])
    return [Descriptor(*row) for row in rows]


def families(db: Connection, track: str) -> str | None:
    """The signature of the track's analysis, if it has one."""
    row = db.execute("SELECT families FROM tracks WHERE id = ?", [track]).fetchone()
    return row[0] if row else None


def knows_opening(db: Connection, opening: str) -> bool:
    return bool(db.execute("SELECT 1 FROM tracks WHERE opening = ?", [opening]).fetchone())


def save_traits(db: Connection, track: str, version: int, traits: Traits) -> None:
    values = {column: getattr(traits, column) for column in TRAIT_COLUMNS}
    values |= {column: array("f", values[column]).tobytes() for column in VECTORS}
    values |= {column: json.dumps(values[column]) for column in _SPANS}
    db.execute(
        f"""INSERT OR REPLACE INTO traits (track, version, {", ".join(values)})
        VALUES (?, ?{", ?" * len(values)})""",
        [track, version, *values.values()],
    )


def traits_from(row: Iterable[Any]) -> Traits:
    """From the values of `TRAIT_COLUMNS`."""
    values = dict(zip(TRAIT_COLUMNS, row, strict=True))
    for column in VECTORS:
        values[column] = tuple([round(x, _VECTOR_DIGITS) for x in array("f", values[column])])
    values["audible"] = tuple(json.loads(values["audible"]))
    values["choruses"] = tuple(map(tuple, json.loads(values["choruses"])))
    return Traits(**values)


def outdated(db: Connection, version: int) -> list[str]:
    """The tracks whose traits come from another version of the model."""
    # Unlike "!=", this can use an index.
    query = "SELECT track FROM traits WHERE version < :version OR version > :version"
    return [x for (x,) in db.execute(query, {"version": version})]


def every(db: Connection) -> Iterable[tuple[str, str]]:
    """Each analysed track's id and opening."""
    return db.execute("SELECT id, opening FROM tracks")
