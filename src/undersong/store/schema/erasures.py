"""What remains of erased events."""

from undersong.store.schema.migration import Migration

# An id alone says nothing of the event, not even whose it was.
ERASURES = Migration(
    "erasures",
    (
        "CREATE TABLE tombstones (id TEXT PRIMARY KEY) WITHOUT ROWID",
        """CREATE TRIGGER erased_stay_erased BEFORE INSERT ON events
        WHEN EXISTS (SELECT 1 FROM tombstones WHERE id = NEW.id)
        BEGIN SELECT RAISE(IGNORE); END""",
    ),
)
