"""What remains of erased events."""

from undersong.store.schema.migration import Migration


def tombstone(event_id: str) -> str:
    """SQL for the last 16 digits of an id, which say nothing of the event."""
    return f"substr({event_id}, -16)"


def buried(profile: str, event_id: str) -> str:
    """The condition that this profile has erased the event with this id."""
    return f"""EXISTS (SELECT 1 FROM tombstones AS stone
        WHERE stone.profile = {profile} AND stone.id = {tombstone(event_id)})"""


ERASURES = Migration(
    "erasures",
    (
        # None is ever deleted, so stores agree on what is erased in whatever order they merge.
        "CREATE TABLE tombstones (profile TEXT, id TEXT, PRIMARY KEY (profile, id)) WITHOUT ROWID",
        # Has a row from an erasure until its traces are gone, so that one cut short is finished.
        "CREATE TABLE unscrubbed (id INTEGER PRIMARY KEY AUTOINCREMENT, eraser TEXT NOT NULL)",
        f"""CREATE TRIGGER erased_stay_erased BEFORE INSERT ON events
        WHEN {buried("NEW.profile", "NEW.id")}
        BEGIN SELECT RAISE(IGNORE); END""",
    ),
)
