"""The cache of the weather, and the account of calls made for it. All of it can be lost."""

from undersong.store.schema.migration import Migration

WEATHER = Migration(
    "weather",
    (
        # `readings` is a row of `Weather.grid`, so a new variable must empty this table.
        # A day is `settled` once it comes from the archive and not from a forecast.
        """CREATE TABLE weather_days (
            latitude REAL NOT NULL,
            longitude REAL NOT NULL,
            day INTEGER NOT NULL,
            settled INTEGER NOT NULL,
            readings BLOB NOT NULL,
            PRIMARY KEY (latitude, longitude, day)
        ) WITHOUT ROWID""",
        # When each place's forecast was last fetched, and the weather at that moment.
        """CREATE TABLE weather_forecasts (
            latitude REAL NOT NULL,
            longitude REAL NOT NULL,
            at REAL NOT NULL,
            current TEXT NOT NULL,
            PRIMARY KEY (latitude, longitude)
        )""",
        # What a profile's history and places were when its past was last fetched to the end.
        "CREATE TABLE weather_pasts (profile TEXT PRIMARY KEY, state TEXT NOT NULL)",
        "CREATE TABLE weather_calls (at REAL NOT NULL, weight REAL NOT NULL)",
        # A service that is left alone for a while. `asked` if that was its own wish.
        """CREATE TABLE weather_pauses (
            service TEXT PRIMARY KEY,
            since REAL NOT NULL,
            until REAL NOT NULL,
            asked INTEGER NOT NULL,
            reason TEXT NOT NULL
        )""",
    ),
)
