"""The tables of folders, files, tracks and their analyses."""

from undersong.store.schema.migration import Migration, stamping

LIBRARY = Migration(
    "library",
    (
        # Paths are bytes, because a file's name need not be text.
        """CREATE TABLE roots (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            source TEXT NOT NULL DEFAULT 'local',
            path BLOB NOT NULL,
            reachable INTEGER NOT NULL DEFAULT 1,
            UNIQUE (source, path)
        )""",
        "CREATE TABLE exclusions (pattern BLOB NOT NULL UNIQUE)",
        # A track outlives its locations, so that music which comes back is not decoded again.
        """CREATE TABLE tracks (
            id TEXT PRIMARY KEY,
            recording TEXT NOT NULL,
            opening TEXT NOT NULL,
            families TEXT NOT NULL
        ) WITHOUT ROWID""",
        "CREATE INDEX tracks_by_opening ON tracks (opening)",
        "CREATE INDEX tracks_by_recording ON tracks (recording)",
        """CREATE TABLE descriptors (
            track TEXT NOT NULL REFERENCES tracks,
            family TEXT NOT NULL,
            version INTEGER NOT NULL,
            data BLOB NOT NULL,
            PRIMARY KEY (track, family)
        )""",
        # A cache of what the model of this version derives from the descriptors.
        """CREATE TABLE traits (
            track TEXT PRIMARY KEY REFERENCES tracks,
            version INTEGER NOT NULL,
            duration_s REAL NOT NULL,
            audible TEXT NOT NULL,
            loudness_lufs REAL,
            speakers_lu REAL NOT NULL,
            peak REAL NOT NULL,
            surge_lu REAL,
            fidelity REAL NOT NULL,
            bpm REAL,
            key TEXT,
            choruses TEXT NOT NULL,
            valence REAL, arousal REAL, energy REAL, danceability REAL,
            acousticness REAL, instrumentalness REAL, speechiness REAL,
            archetypes BLOB NOT NULL,
            timbre BLOB NOT NULL,
            embedding BLOB NOT NULL,
            set_aside TEXT
        )""",
        "CREATE INDEX traits_by_version ON traits (version)",
        "CREATE INDEX traits_set_aside ON traits (track) WHERE set_aside NOTNULL",
        # Stale keys do no harm, since every candidate is verified.
        """CREATE TABLE fingerprint_keys (
            key INTEGER NOT NULL,
            track TEXT NOT NULL,
            PRIMARY KEY (key, track)
        ) WITHOUT ROWID""",
        # `opening` is null until the tags are read, and `settled` is 0 until the audio is.
        """CREATE TABLE files (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            root INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE,
            path BLOB NOT NULL,
            size INTEGER NOT NULL,
            mtime_ns INTEGER NOT NULL,
            sheets INTEGER NOT NULL,
            present INTEGER NOT NULL DEFAULT 1,
            opening TEXT,
            settled INTEGER NOT NULL DEFAULT 0,
            spoken INTEGER NOT NULL DEFAULT 0,
            note TEXT,
            failure TEXT,
            UNIQUE (root, path)
        )""",
        # One for the whole of a file, or one for each track of its cue sheet.
        """CREATE TABLE locations (
            file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
            start_s REAL NOT NULL DEFAULT 0,
            end_s REAL,
            track TEXT REFERENCES tracks,
            title TEXT, artist TEXT, album TEXT, album_artist TEXT, composer TEXT, genre TEXT,
            year INTEGER, disc INTEGER, number INTEGER,
            words TEXT NOT NULL,
            UNIQUE (file, start_s)
        )""",
        "CREATE INDEX locations_by_track ON locations (track)",
        """CREATE VIEW places AS
            SELECT locations.*, root, source, roots.path AS folder, files.path,
                spoken, note, failure, present AND roots.reachable AS reachable
            FROM roots JOIN files ON root = roots.id JOIN locations ON file = files.id""",
        # A root that is an OpenSubsonic server.
        """CREATE TABLE servers (
            root INTEGER PRIMARY KEY REFERENCES roots ON DELETE CASCADE,
            name TEXT NOT NULL UNIQUE,
            url TEXT NOT NULL,
            user TEXT NOT NULL,
            way TEXT NOT NULL,
            authority TEXT,
            trouble TEXT
        )""",
        # Whose account a server's is. It stands apart, so that erasing a profile leaves the music.
        # `scrobbled` is the `seq` of the last event that it was told of, or null to tell it none.
        """CREATE TABLE server_profiles (
            root INTEGER PRIMARY KEY REFERENCES roots ON DELETE CASCADE,
            profile TEXT NOT NULL,
            scrobbled INTEGER
        )""",
        # What a server calls a file of its root, and what its listener has made of it there.
        """CREATE TABLE songs (
            file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
            id TEXT NOT NULL,
            cover TEXT,
            plays INTEGER NOT NULL,
            played_at REAL,
            starred INTEGER NOT NULL,
            rating INTEGER
        )""",
        # See `store/stamps.py`.
        """CREATE TABLE stamps (
            library INTEGER NOT NULL, journal INTEGER NOT NULL, news INTEGER NOT NULL
        )""",
        "INSERT INTO stamps VALUES (random(), random(), random())",
        stamping("root_changed", "UPDATE ON roots", "library"),
        stamping("file_changed", "UPDATE OF root, path, present ON files", "library"),
        stamping("location_changed", "UPDATE OF track ON locations", "library"),
        stamping("location_labelled", "INSERT ON locations WHEN new.track NOTNULL", "library"),
        stamping("location_dropped", "DELETE ON locations WHEN old.track NOTNULL", "library"),
        stamping("traits_derived", "INSERT ON traits", "library"),
    ),
)
