"""Starting the data folder's server, or joining the one that runs."""

import signal
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlencode

from filelock import FileLock, Timeout

from undersong.app import folders
from undersong.app.home import DEFAULT_PROFILE
from undersong.app.library import Library
from undersong.app.station import Station
from undersong.app.welcome import Welcome
from undersong.cli.client import Client
from undersong.cli.common import Context, say
from undersong.domain.situation import Situation
from undersong.web.address import listen

# Outlasts another command's glance at the lock.
_LOCK_WAIT_S = 0.2


def open_player(
    context: Context,
    library: Library,
    situation: Situation,
    named: list[Path],
    port: int | None,
    *,
    browser: bool,
    welcome: Welcome | None = None,
) -> None:
    within = folders.remember(library.database, named)
    lock = FileLock(library.home.server_lock)
    try:
        lock.acquire(_LOCK_WAIT_S)
    except Timeout:
        _join(context, situation, within, browser=browser)
        if port:
            say("It keeps its port; stop it first to use another.")
        return

    # Being told to end, or losing the terminal, is handled like Ctrl-C: the last listen is saved.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.callback(lock.release)
        listener, address = listen(library.home, port)
        stack.enter_context(listener)
        station = stack.enter_context(Station(library, welcome))
        station.play(context.profile, situation, within)

        # The workers are starting meanwhile.
        from undersong.web.guard import Keys
        from undersong.web.server import create_app, serve

        keys = Keys(address)
        app = create_app(station, keys)
        say("The player is at this link. Ctrl-C stops it.")
        _show_link(context, address.port, address.token)
        if browser:
            link = _link(context, address.port, ticket=keys.ticket())
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        serve(app, listener)


def _join(
    context: Context, situation: Situation, within: tuple[Path, ...], *, browser: bool
) -> None:
    client = Client(context.home, context.profile)
    state = client.post("play", situation=situation.as_json(), folders=list(map(str, within)))
    say("Undersong is already running, at this link.")
    _show_link(context, client.address.port, client.address.token)
    if browser and not state["output"]:
        webbrowser.open(_link(context, client.address.port, **client.post("ticket")))


def _show_link(context: Context, port: int, token: str) -> None:
    link = _link(context, port, token=token)
    context.show({"link": link}, link)
    sys.stdout.flush()


def _link(context: Context, port: int, **key: str) -> str:
    who = {} if context.profile == DEFAULT_PROFILE else {"profile": context.profile}
    return f"http://127.0.0.1:{port}/?{urlencode(key | who)}"
