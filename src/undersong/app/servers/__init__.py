"""The OpenSubsonic servers that are roots of the library."""

from undersong.app.servers.reach import check, confirm, files_at, held, song_for
from undersong.app.servers.register import (
    KnownServer,
    add,
    client,
    every,
    find,
    remove,
    set_scrobbling,
    shown,
)
from undersong.store.servers import Server

__all__ = [
    "KnownServer",
    "Server",
    "add",
    "check",
    "client",
    "confirm",
    "every",
    "files_at",
    "find",
    "held",
    "remove",
    "set_scrobbling",
    "shown",
    "song_for",
]
