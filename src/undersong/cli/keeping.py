"""The commands that export and erase the listener's data."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from undersong.cli.common import Context, counted, say
from undersong.cli.dates import period
from undersong.domain.erasure import Erasure, Kind
from undersong.domain.errors import UndersongError

_KINDS = get_args(Kind)


def export(
    context: Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A ZIP, such as undersong.zip.")],
    no_analysis: Annotated[
        bool, typer.Option("--no-analysis", help="Only the history, rules and settings.")
    ] = False,
) -> None:
    """Write all that is known of you to a file, which `import` merges."""
    from undersong.cli.progress import waiting

    with context.library() as library, waiting("Exporting"):
        library.export(file, analysis=not no_analysis)
    context.show({"file": str(file)}, f"Wrote {file}. `undersong import` reads it back.")


def erase(
    context: Context,
    kinds: Annotated[
        list[str] | None,
        typer.Argument(metavar="KIND...", help=", ".join(_KINDS), autocompletion=lambda: _KINDS),
    ] = None,
    since: Annotated[
        str | None, typer.Option("--from", metavar="DATE", help="The first day, month or year.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="The last day, month or year.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a period, a kind of record or everything, for good."""
    from undersong.app.keeping.erasing import count

    named: list[Any] = [kind.lower() for kind in kinds or ()]
    if odd := [kind for kind in named if kind not in _KINDS]:
        raise UndersongError(f"“{odd[0]}” is no kind of record; choose from {', '.join(_KINDS)}.")
    erasure = Erasure(tuple(named), *period(since, until))
    if not yes:
        with context.library() as library:
            doomed = counted(count(library, erasure), "record")
        say(f"This erases {erasure} of the profile “{context.profile}”, backups too: {doomed}.")
        if not sys.stdin.isatty():
            raise UndersongError("Nothing was erased; add --yes to go ahead.")
        typer.confirm("Erase for good?", abort=True, err=True)
    carry_out(context, erasure)


def carry_out(context: Context, erasure: Erasure) -> None:
    """Through the server if one runs, since its session remembers too."""
    from undersong.app.keeping import erasing
    from undersong.cli.client import Client
    from undersong.cli.progress import waiting

    with waiting("Erasing"):
        if context.home.is_served():
            body = json.loads(json.dumps(asdict(erasure), default=str))
            # A large store takes minutes to rewrite.
            client = Client(context.home, context.profile, patient=True)
            erased = client.post("erase", **body)["erased"]
        else:
            with context.library() as library:
                erased = erasing.erase(library, erasure)
    context.show({"erased": erased}, f"Erased {counted(erased, 'record')}.")
