"""How the journal spells the songs that a history knows only by id or key."""

from sqlite3 import Connection

from undersong.names.songs import song_key


def load(db: Connection, profile: str) -> dict[str, tuple[str | None, str | None]]:
    """The artist and title for each `History.track`."""
    rows = db.execute(
        "SELECT DISTINCT track, artist, title FROM heard WHERE +profile = ?", [profile]
    )
    return {track or song_key(artist, title): (artist, title) for track, artist, title in rows}
