"""A profile's journal as lines of JSON, and back. docs/your-data.md gives the format."""

import json
from collections.abc import Callable, Iterable, Iterator
from sqlite3 import Connection

from undersong.store.journal import as_json
from undersong.store.merging import COLUMNS, LINKS

Lines = Callable[[str], Iterable[str]]
"""Gives the lines of a part, by its name."""

_FIELDS = COLUMNS.split(", ")
_TEXT, _MAYBE_TEXT = "'text'", "'text', 'null'"
_TYPES = dict.fromkeys(("id", "source", "kind"), _TEXT) | {
    "at": "'real', 'integer'",
    "offset_s": "'integer', 'null'",
    "version": "'integer'",
}

WELL_TYPED = " AND ".join(f"typeof({x}) IN ({_TYPES.get(x, _MAYBE_TEXT)})" for x in _FIELDS)
"""The condition that each column of an event holds what it should."""


def parts(db: Connection, profile: str) -> Iterator[tuple[str, Iterator[str]]]:
    """Each part's name and its lines."""
    rows = db.execute(
        f"""SELECT {COLUMNS} FROM events
        WHERE +profile = ? AND (batch ISNULL OR batch NOT IN unfinished) ORDER BY seq""",
        [profile],
    )
    # The payload goes in as the JSON that it is, and Python keeps every digit of the time.
    heads = ((json.dumps(dict(zip(_FIELDS, head, strict=False))), x) for *head, x in rows)
    yield "events", (f'{head[:-1]}, "payload": {payload}}}' for head, payload in heads)
    stones = db.execute("SELECT json_object('id', id) FROM tombstones WHERE profile = ?", [profile])
    yield "erased", (x for (x,) in stones)
    for name, (read, _) in LINKS.items():
        rows = db.execute(read, {"profile": profile})
        fields = [column[0] for column in rows.description]
        yield name, (json.dumps(dict(zip(fields, row, strict=True))) for row in rows)


def fill(db: Connection, profile: str, lines: Lines) -> None:
    """Put the parts into an empty store. What does not fit raises ValueError or SQLite's own."""
    db.executemany(
        f"INSERT INTO events (profile, {COLUMNS}) VALUES (?{', ?' * len(_FIELDS)})",
        ((profile, *_event(line)) for line in lines("events")),
    )
    if odd := db.execute(f"SELECT id FROM events WHERE NOT ({WELL_TYPED})").fetchone():
        raise ValueError(f"event {odd[0]} has a field of the wrong type")
    db.executemany(
        "INSERT OR IGNORE INTO tombstones VALUES (?, json_extract(?, '$.id'))",
        ((profile, line) for line in lines("erased")),
    )
    for name, (read, write) in LINKS.items():
        fields = [column[0] for column in db.execute(read, {"profile": profile}).description]
        links = map(json.loads, lines(name))
        db.executemany(write, ((*(link[x] for x in fields), profile) for link in links))


def _event(line: str) -> list[object]:
    event = json.loads(line)
    event["payload"] = as_json(dict(event["payload"]))
    return [event[name] for name in _FIELDS]
