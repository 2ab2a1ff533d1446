"""Every command, route and Python call that there is, from the product itself."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from enum import Enum
from inspect import isclass, isfunction

from typer.main import get_command

import undersong
from undersong import Library
from undersong.app.accounts import Accounts
from undersong.app.home import Address
from undersong.app.station import Station
from undersong.cli import app
from undersong.web.keys import Keys
from undersong.web.server import create_app

EXEMPT = {
    "undersong demo": "It has a library of its own, of twelve tracks.",
    "POST welcome": "Only the demo answers it, and then starts `undersong play`.",
    "Session": "`Library.session` makes one.",
    **dict.fromkeys(("feeling", "journey"), "It reads a mood's name, and opens no library."),
}
"""Those that are not timed, and why none hides a cost that grows with the library."""


def names(library: Library) -> set[str]:
    return {*_commands(), *_routes(library), *_calls(library)}


def _commands() -> Iterator[str]:
    for name, command in get_command(app).commands.items():
        for part in getattr(command, "commands", [""]):
            yield f"undersong {name} {part}".strip()


def _routes(library: Library) -> Iterator[str]:
    with Accounts(library.home) as accounts:
        served = create_app(Station(library), Keys(Address(0, "unused"), accounts))
    for path, methods in served.openapi()["paths"].items():
        yield from (f"{x.upper()} {path.removeprefix('/api/')}" for x in methods)


def _calls(library: Library) -> Iterator[str]:
    """Of the package's names and the library's parts. Plain values hold no library."""
    parts = [x for x in _members(Library) if isinstance(getattr(Library, x), property)]
    kinds = [type(getattr(library, x)) for x in parts]
    for name in undersong.__all__:
        found = getattr(undersong, name)
        if isclass(found) and not (is_dataclass(found) or issubclass(found, Enum | Exception)):
            kinds.append(found)
        if isfunction(found) or found in kinds:
            yield name
    for kind in kinds:
        own = (x for x in _members(kind) if kind is not Library or x not in parts)
        yield from (f"{kind.__name__}.{x}" for x in own)


def _members(kind: type) -> list[str]:
    return [x for x in dir(kind) if x == "__iter__" or not x.startswith("_")]
