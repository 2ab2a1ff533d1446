"""The table of all that listeners do and import."""

from undersong.store.schema.migration import Migration, stamping

JOURNAL = Migration(
    "journal",
    (
        # `track` has no foreign key: history may speak of music that is not in the library.
        """CREATE TABLE events (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            profile TEXT NOT NULL,
            source TEXT NOT NULL,
            batch TEXT,
            kind TEXT NOT NULL,
            at REAL NOT NULL,
            offset_s INTEGER,
            track TEXT,
            artist TEXT,
            title TEXT,
            version INTEGER NOT NULL,
            payload TEXT NOT NULL
        )""",
        "CREATE INDEX events_by_kind ON events (profile, kind, seq)",
        # What `History` is made of: a listen, or a play that was imported.
        "CREATE VIEW heard AS SELECT * FROM events WHERE kind IN ('listen', 'play')",
        stamping("event_erased", "DELETE ON events", "journal"),
        stamping("event_changed", "UPDATE ON events", "journal"),
    ),
)
