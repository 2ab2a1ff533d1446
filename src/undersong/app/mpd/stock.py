"""Which of our tracks MPD can play, as far as it has been asked."""

from undersong.app import copies
from undersong.connect.mpd.connection import Connection
from undersong.connect.mpd.songs import Song, Songs
from undersong.domain.track import Track
from undersong.names import one_line
from undersong.store.database import Database

# An entry's times hold for another encoding only if nothing was trimmed. Encoders pad less.
_SAME_LENGTH_S = 0.25


class Stock:
    def __init__(self, connection: Connection, database: Database) -> None:
        self._database = database
        self._address, self._songs = connection.address, Songs(connection)
        self._found: dict[tuple[str, float | None], Song | None] = {}
        self._broken: set[str] = set()

    @property
    def bare(self) -> bool:
        """Whether tracks were asked for, and all in vain."""
        return bool(self._found) and len(self._lacking()) == len(self._found)

    @property
    def notice(self) -> str | None:
        if self.bare:
            return (
                f"MPD at {self._address} can play none of these tracks; put them under its "
                "music_directory, and run `mpc update`."
            )
        if lacking := self._lacking():
            return (
                f"Tracks that MPD cannot play are passed over, such as {one_line(lacking[0])}; "
                "`mpc update` may find them."
            )
        return None

    def find(self, track: Track) -> Song | None:
        """At its own place, or else as any other copy of its recording."""
        if (key := (track.path, track.start_s)) not in self._found:
            self._found[key] = self._songs.find(track) or self._find_twin(track)
        song = self._found[key]
        return None if song is None or song.uri in self._broken else song

    def fault(self, uri: str) -> None:
        """MPD lists this file, but would not play it."""
        self._broken.add(uri)

    def faulted(self, error: str) -> bool:
        """Whether this error of MPD's is about such a file."""
        return any(uri in error for uri in self._broken)

    def forget(self) -> None:
        """MPD may have gained files, or got its drive back."""
        self._found, self._broken = {}, set()

    def _find_twin(self, track: Track) -> Song | None:
        twins = (
            x
            for x in copies.encodings(self._database, track.id or "")
            if (x.path, x.start_s) != (track.path, track.start_s)
            and abs((x.duration_s or 0.0) - (track.duration_s or 0.0)) < _SAME_LENGTH_S
        )
        return next(filter(None, map(self._songs.find, twins)), None)

    def _lacking(self) -> list[str]:
        songs = self._found.items()
        return [path for (path, _), song in songs if song is None or song.uri in self._broken]
