"""Calling a known server: whether it is there, what it calls a track, and the files on it."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, TypeVar

from undersong.app.servers import pairing
from undersong.app.servers.register import client, every, find, login
from undersong.connect.patience import patiently
from undersong.domain.errors import UndersongError
from undersong.domain.remote import server_of
from undersong.store import files, servers, songs
from undersong.store.database import Database
from undersong.store.roots import Branch
from undersong.store.servers import Server

if TYPE_CHECKING:
    from undersong.connect.subsonic import Client, Login
    from undersong.connect.subsonic.remote import RemoteSong

T = TypeVar("T")

# A server has no disk to spin up for a ping, and every command that lists tracks waits for this.
_ANSWER_WITHIN_S = 5.0
# Away from home, the server there is silent for days.
_BACK_WITHIN_S = 0.5


class ReusedIdError(UndersongError):
    """Gonic counts its ids up, so a library that is built anew gives old ones to other songs."""


def check(database: Database, root: int, *, hurried: bool = False) -> UndersongError | None:
    """Call the server of a root, and take its tracks offline or bring them back.

    If `hurried`, one that was offline already stays so unless it answers at once.
    """
    if (server := next((x for x in every(database) if x.root == root), None)) is None:
        return UndersongError("The server has been removed; its history stays.")
    within_s = _BACK_WITHIN_S if hurried and server.trouble else _ANSWER_WITHIN_S
    try:
        _promptly(database, server, lambda client: client.greet(), within_s)
    except UndersongError as error:
        _note(database, server, str(error))
        return error
    _note(database, server, None)
    return None


def confirm(database: Database, path: str) -> None:
    """Before a song's id is used: raise `ReusedIdError` if another song has it by now.

    A server that has frozen goes offline here, long before a download would give up on it.
    """
    if (name := server_of(path)) is None:
        return
    from undersong.connect.subsonic.songs import described

    server = find(database, name)
    known = _listed(database, server, path)
    try:
        told = _promptly(database, server, lambda x: described(x, known.id), _ANSWER_WITHIN_S)
    except UndersongError as error:
        _note(database, server, str(error))
        raise
    # A song may have been moved or retagged. If both, only a listing can tell which it was.
    if told and told.stamp[2] != known.tags and not pairing.same_path(told.path, _within(path)):
        raise ReusedIdError(f"{path} has changed on its server; scan it again.")


def files_at(database: Database, paths: Iterable[str]) -> list["Path | RemoteSong"]:
    """What to read for each of the library's paths, be it on this machine or on a server."""

    @cache
    def reached(name: str) -> tuple[Server, "Login"]:
        server = find(database, name)
        return server, login(database, server).salted()

    def at(path: str) -> "Path | RemoteSong":
        if (name := server_of(path)) is None:
            return Path(path)
        from undersong.connect.subsonic.remote import RemoteSong

        server, signed = reached(name)
        song = _listed(database, server, path)
        return RemoteSong(signed, song.id, path, song.size, song.cover)

    return list(map(at, paths))


def held(database: Database, name: str | None = None) -> dict[str, str]:
    """The song of each analysed track that the server lists now. It reads no file.

    Any new ids are stored, for `song_for` and `files_at`.
    """
    from undersong.connect.subsonic.songs import every as listing

    server = find(database, name)
    listed = [song for page in listing(client(database, server.name)) for song in page]
    with database.read() as db:
        known = files.under(db, Branch(server.as_root))
        facts, tracks = songs.of_root(db, server.root), songs.tracks(db, server.root)
    paired = pairing.pair(listed, known.values(), facts)
    with database.write(durable=False) as db:
        for song in listed:
            if (file := paired.get(song.id)) and facts[file.id].id != song.id:
                songs.put(db, file.id, pairing.facts_of(song))
    return {tracks[file.id]: song for song, file in paired.items() if file.id in tracks}


def song_for(database: Database, server: Server, track: str) -> tuple[str, str] | None:
    """The id and the path of a song of this track's recording, when the server was last listed."""
    with database.read() as db:
        if (path := songs.path_of(db, server.root, track)) and (
            song := songs.at(db, server.root, path)
        ):
            return song.id, f"{server.path}/{path}"
    return None


def _listed(database: Database, server: Server, path: str) -> songs.Listed:
    with database.read() as db:
        if found := songs.at(db, server.root, _within(path)):
            return found
    raise UndersongError(f"{path} is no longer on its server; scan it again.")


def _within(path: str) -> str:
    return "/".join(PurePath(path).parts[1:])


def _promptly(
    database: Database, server: Server, call: Callable[["Client"], T], within_s: float
) -> T:
    from undersong.connect.subsonic import Client

    calling = Client(login(database, server), within_s)
    try:
        # httpx cannot time the look-up of a host's name.
        return patiently(lambda _: call(calling), server.path, 2 * within_s)
    except TimeoutError:
        raise UndersongError(
            f"{server.url} did not answer in time; check that the server runs."
        ) from None


def _note(database: Database, server: Server, trouble: str | None) -> None:
    if trouble != server.trouble:
        with database.write(durable=False) as db:
            servers.set_trouble(db, server, trouble)
