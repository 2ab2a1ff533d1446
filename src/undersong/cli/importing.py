"""`undersong import`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from undersong.app.home import absolute
from undersong.cli import completion
from undersong.cli.common import Context, counted, say, say_some
from undersong.cli.dates import DateOrder
from undersong.domain.errors import UndersongError

if TYPE_CHECKING:
    from undersong.app.importing import Imported
    from undersong.store.imports import Batch

_THINGS = {"history": "play", "playlist": "track", "weather": "day", "export": "record"}


@dataclass(frozen=True, slots=True)
class Reading:
    activity: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The activity that the playlists are for.",
            autocompletion=completion.activities,
        ),
    ] = None
    date_order: DateOrder = None
    units: Annotated[
        Literal["metric", "imperial"] | None,
        typer.Option(help="A weather table's units, where it does not state them."),
    ] = None


def import_(
    context: Context,
    reading: Reading,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE...", help="Files, folders or ZIPs; with --undo, batches."),
    ] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Take back the named batches, or else the latest.")
    ] = False,
    listing: Annotated[bool, typer.Option("--list", help="List the imports so far.")] = False,
) -> None:
    """Import listening histories, charts, playlists, weather tables and exports."""
    from undersong.app import importing
    from undersong.cli.progress import awaited

    if listing and (undo or files):
        raise UndersongError("--list takes nothing else; import or undo in a command of its own.")
    if not (files or undo or listing):
        raise UndersongError("Name a file to import, as in `undersong import my_spotify_data.zip`.")
    with context.library() as library:
        if listing:
            _show_batches(context, importing.batches(library))
        elif undo:
            for batch in files or [""]:
                _show_batches(context, [importing.undo(library, batch or None)])
        else:
            _check_whose(context, files or ())
            failures: list[UndersongError] = []
            results = importing.import_files(
                library, files or (), **asdict(reading), on_failure=failures.append, owner=True
            )
            for result in awaited("Importing", results):
                _show(context, result)
            for failure in failures:
                say(str(failure))
            if failures:
                raise typer.Exit(1)


def _check_whose(context: Context, files: Sequence[str]) -> None:
    """A merge cannot be undone, so another profile's goes only where it is told to."""
    from undersong.connect.archive import profile_in

    for file in () if context.profile_named else files:
        if (whose := profile_in(absolute(file))) not in (None, context.profile):
            raise UndersongError(
                f"{file} is the export of “{whose}”; say with --profile whose history it joins, "
                f"be it that or “{context.profile}”."
            )


def _show(context: Context, result: "Imported") -> None:
    thing = _THINGS[result.kind]
    matched = result.matched if isinstance(result.matched, int) else len(result.matched)
    total = matched + result.missed
    told = [counted(total, thing)]
    if total and thing in ("play", "track"):
        # Rounded down, so that only all of them are 100%.
        told.append(f"{matched:,} ({100 * matched // total}%) in your library")
    undoable = result.new and result.batch
    undoing = f" Undo with `undersong import --undo {result.batch}`." if undoable else ""
    context.show(
        result.as_json(), f"{result.file}: {', '.join(told)}, {result.new:,} new.{undoing}"
    )

    sys.stdout.flush()  # What follows goes to standard error, and belongs under this line.
    if result.misses and not context.json:
        if thing == "play":
            say("The most played of the rest, which will count once you have the music:")
            say_some([f"{miss.count:>6,}  {miss.name}" for miss in result.misses], "--json")
        else:
            say("Not in your library:")
            say_some([miss.name for miss in result.misses], "--json")
    if result.bad_rows:
        say(f"Left out {counted(len(result.bad_rows), 'bad row')}:")
        faults = [f"{x.file or result.file}, line {x.line}: {x.reason}." for x in result.bad_rows]
        say_some(faults, "--json")
    for note in result.notes:
        say(note)


def _show_batches(context: Context, batches: Sequence["Batch"]) -> None:
    if not batches:
        say("Nothing has been imported.")
    for batch in batches:
        at, thing = batch.at.astimezone(), _THINGS[batch.kind]
        size = "a weather table" if thing == "day" else counted(batch.events, thing)
        line = f"{batch.id}  {at:%Y-%m-%d %H:%M}  {size}  {batch.file}"
        record = asdict(batch) | {"at": at.isoformat(timespec="seconds")}
        context.show(record, line + ("  (undone)" if batch.undone else ""))
