"""The cache of what `activity train` found."""

from undersong.store.schema.migration import Migration

TRAINING = Migration(
    "training",
    (
        # One row holds a whole library's confidences, so that they load in one read.
        """CREATE TABLE trainings (
            profile TEXT PRIMARY KEY,
            study TEXT NOT NULL,
            groups TEXT NOT NULL,
            tracks TEXT NOT NULL,
            archetypes BLOB NOT NULL
        )""",
        # What was learnt from a playlist must not outlive its erasure.
        """CREATE TRIGGER example_erased AFTER DELETE ON events
        WHEN json_extract(old.payload, '$.outcome') = 'filed'
        BEGIN DELETE FROM trainings WHERE profile = old.profile; END""",
    ),
)
