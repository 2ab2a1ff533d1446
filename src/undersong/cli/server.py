"""OpenSubsonic servers, such as Navidrome, as sources of music."""

import getpass
import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from undersong.cli.common import Context, counted, say
from undersong.domain.errors import UndersongError

# The whole bundle of a system's authorities is a fifth of this.
_LARGEST_PEM = 2**20


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


def add(
    context: Context,
    url: Annotated[str, typer.Argument(metavar="URL", help="As in https://music.example.org.")],
    user: Annotated[str | None, typer.Option(metavar="NAME", help="Your name there.")] = None,
    api_key: Annotated[bool, typer.Option("--api-key", help="Sign in with a key instead.")] = False,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="What to call it. [default: its host]"),
    ] = None,
    ca: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Trust the certificates in this PEM file.")
    ] = None,
    unencrypted: Annotated[
        bool, typer.Option("--unencrypted", help="Allow plain http across the internet.")
    ] = False,
) -> None:
    """Add a server, or give one a new login. The password or key is asked for, or piped in."""
    from undersong.app import servers
    from undersong.connect.subsonic.login import tidy

    if api_key == bool(user):
        raise UndersongError("Say how to sign in, with either --user NAME or --api-key.")
    url, authority = tidy(url), None
    if ca:
        with ca.open(errors="replace") as file:
            authority = file.read(_LARGEST_PEM)
    secret = _secret("API key" if api_key else "Password")
    with context.library() as library:
        database, profile = library.database, library.profile
        added = servers.add(
            database,
            profile,
            url,
            user=user,
            secret=secret,
            name=name,
            authority=authority,
            unencrypted=unencrypted,
        )
        (shown,) = (x for x in servers.shown(database) if x.name == added.name)
    context.show(asdict(shown), f"Added {url} as “{added.name}”. `undersong scan` analyses it.")
    if added.is_exposed:
        say("Over http, others on the network can take your login; use https if it is offered.")


def list_(context: Context) -> None:
    """Show the servers, as they were last seen."""
    from undersong.app import servers

    with context.library() as library:
        known = servers.shown(library.database)
    for x in known:
        facts = [x.user or "API key", counted(x.files, "file"), f"profile {x.profile or 'none'}"]
        facts += ["scrobbling"] * x.scrobble + ["offline"] * (not x.reachable)
        context.show(asdict(x), f"{x.name}  {x.url}  ({', '.join(facts)})")
    if not known:
        say("No server is known; `undersong server add URL --user NAME` adds one.")


def remove(context: Context, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Drop a server and its password, and stop publishing there. Your history stays."""
    from undersong.app import servers

    with context.library() as library:
        removed = servers.remove(library.database, name)
    context.show(
        {"name": name, "stopped": removed.stopped}, f"Removed {name}. Your history is kept."
    )
    for playlist in removed.stopped:
        say(f"“{playlist}” is refreshed no more. Its last list stays there.")
    if removed.secret_stays:
        say("The keyring did not answer, so the password is still there, under “undersong”.")


def scrobble(
    context: Context,
    switch: Annotated[Switch, typer.Argument(metavar="on|off")],
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="The server, if there are several.")
    ] = None,
) -> None:
    """Tell a server what you hear from now on, or stop telling it."""
    from undersong.app import servers

    on = switch is Switch.ON
    with context.library() as library:
        server = servers.set_scrobbling(library.database, name, on)
    told = f"what the profile “{server.profile}” hears from now on" if on else "nothing"
    context.show({"name": server.name, "scrobble": on}, f"{server.name} is told {told}.")


def _secret(what: str) -> str:
    if sys.stdin.isatty():
        return getpass.getpass(f"{what}: ")
    return sys.stdin.buffer.readline().decode(errors="replace").rstrip("\r\n")


COMMANDS = add, list_, remove, scrobble
