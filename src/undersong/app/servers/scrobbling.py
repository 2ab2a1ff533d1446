"""Telling servers what was heard here, for those that were asked to be told."""

from undersong.app.routine import Routine
from undersong.app.servers.reach import ReusedIdError, confirm, held, song_for
from undersong.app.servers.register import client, every
from undersong.domain.clock import local_time
from undersong.domain.errors import UndersongError
from undersong.store import scrobbles
from undersong.store.database import Database
from undersong.store.scrobbles import Owed
from undersong.store.servers import Server

_LOOK_EVERY_S = 10.0
# After a failure, which may have cost a whole listing.
_RETRY_S = 60.0


class Scrobbler(Routine):
    """Listens wait in the journal, through any outage or restart, until they have been sent."""

    def __init__(self, database: Database) -> None:
        super().__init__("scrobbles", self.send_owed, first_s=_LOOK_EVERY_S, retry_s=_RETRY_S)
        self._database = database

    def send_owed(self) -> float:
        """To each server that is not known to be offline. Gives the seconds until the next try."""
        wait_s = _LOOK_EVERY_S
        for server in every(self._database):
            if server.scrobbled is not None and not server.trouble:
                try:
                    self._catch_up(server)
                except UndersongError:
                    wait_s = _RETRY_S
        return wait_s

    def _catch_up(self, server: Server) -> None:
        with self._database.read() as db:
            owed = scrobbles.owed(db, server)
        for listen in owed:
            if self._closed:
                return
            sent = self._send(server, listen)
            with self._database.write() as db:
                scrobbles.settle(db, server, listen, local_time() if sent else None)

    def _send(self, server: Server, listen: Owed, *, relisted: bool = False) -> bool:
        """Says whether the server counts it. One at a time, since Gonic reads no more."""
        from undersong.connect.subsonic.errors import Code, RefusedError

        if (found := song_for(self._database, server, listen.track)) is None:
            return False
        song, path = found
        try:
            confirm(self._database, path)
            client(self._database, server.name).call(
                "scrobble", id=song, time=round(1000 * listen.began_s), submission=True
            )
        except ReusedIdError:
            counted = False
        except RefusedError as error:
            if error.is_of_login:
                raise
            # Gonic counts a play, and only then refuses it because Last.fm has.
            counted = error.code == Code.OTHER
        else:
            return True
        if not relisted:
            # Its id may have changed. A server that refuses everything fails here, and it waits.
            held(self._database, server.name)
            if song_for(self._database, server, listen.track) != found:
                return self._send(server, listen, relisted=True)
        return counted
