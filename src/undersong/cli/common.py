"""What all commands share: three options, and the ways of printing."""

import inspect
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from undersong.app.home import DEFAULT_PROFILE, Home
from undersong.names import one_line

if TYPE_CHECKING:
    from undersong.app.library import Library

_MOST_SAID = 10

Command = TypeVar("Command", bound=Callable[..., None])

Folders = Annotated[
    list[Path] | None, typer.Argument(metavar="FOLDER...", readable=False, help="Folders of music.")
]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=256, metavar="N", help="Worker processes to use.")
]


@dataclass(slots=True)
class Context:
    home: Home
    profile: str = DEFAULT_PROFILE
    json: bool = False
    profile_named: bool = False

    def library(self) -> "Library":
        from undersong.app.library import Library

        return Library(self.home.path, self.profile)

    def show(self, record: object = None, line: str = "") -> None:
        """Print one result, as JSON or as a line of text."""
        print(json.dumps(record) if self.json else _printable(line))


def say(message: str) -> None:
    """Tell the listener something that is not a result."""
    print(one_line(message), file=sys.stderr)


def say_some(lines: Sequence[str], lister: str) -> None:
    """The first few, indented, and what lists the rest."""
    for line in lines[:_MOST_SAID]:
        say(f"  {line}")
    if rest := len(lines[_MOST_SAID:]):
        say(f"  and {rest:,} more; {lister} lists all.")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _printable(line: str) -> str:
    encoding = sys.stdout.encoding
    return one_line(line).encode(encoding, "replace").decode(encoding)


def _shared(
    ctx: typer.Context,
    home: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The data folder. [env: UNDERSONG_HOME]")
    ] = None,
    profile: Annotated[str | None, typer.Option(metavar="NAME", help="Who is listening.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
) -> None:
    earlier = ctx.obj or {}
    given = {"home": home, "profile": profile, "json": as_json}
    ctx.obj = {name: value or earlier.get(name) for name, value in given.items()}


def takes_minus(command: Command) -> Command:
    """Let an argument begin with a minus sign. The command must then refuse a mistyped option."""
    command.takes_minus = True  # type: ignore[attr-defined]
    return command


def add_shared_options(app: typer.Typer) -> None:
    app.callback()(_shared)


def add_commands(app: typer.Typer, *commands: Callable[..., None]) -> None:
    for command in commands:
        _add_command(app, command)


def _add_command(app: typer.Typer, command: Callable[..., None]) -> None:
    """Add a function whose first parameter is a `Context`.

    The shared options take that parameter's place, so they work after the command's name too.
    Likewise, a parameter that is a dataclass stands for one option a field.
    """
    shared = inspect.signature(_shared).parameters
    own = list(inspect.signature(command).parameters.values())[1:]
    groups = {
        p: inspect.signature(kind).parameters
        for p in own
        if is_dataclass(kind := p.annotation) and callable(kind)
    }
    flat = [option for p in own for option in groups.get(p, {p.name: p}).values()]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*flat, *shared.values())]

    @wraps(command)
    def run(**arguments: Any) -> None:
        ctx = arguments["ctx"]
        _shared(**{name: arguments.pop(name) for name in shared})
        for group, names in groups.items():
            arguments[group.name] = group.annotation(*map(arguments.pop, names))
        profile = one_line(ctx.obj["profile"] or DEFAULT_PROFILE)
        home, named = Home.at(ctx.obj["home"]), bool(ctx.obj["profile"])
        command(Context(home, profile, bool(ctx.obj["json"]), named), **arguments)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    settings = {"ignore_unknown_options": getattr(command, "takes_minus", False)}
    name = command.__name__.removesuffix("_").replace("_", "-")
    app.command(name, context_settings=settings)(run)
