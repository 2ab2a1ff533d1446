"""The commands that build and inspect the library."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from undersong.cli.common import Context, Folders, Jobs, counted, say
from undersong.domain.errors import UndersongError
from undersong.names import clock

if TYPE_CHECKING:
    from undersong.domain.track import Track


def scan(
    context: Context,
    folders: Folders = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave out what matches, from now on.")
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Drop the folders or exclusions. History stays.")
    ] = False,
    jobs: Jobs = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Analyse on this Dask scheduler's workers."),
    ] = None,
) -> None:
    """Analyse what is new in these folders, or in all known ones."""
    from undersong.cli.scanning import scan_with_bar, summarise

    folders, exclude = folders or [], exclude or []
    with context.library() as library:
        if forget:
            if not (folders or exclude):
                raise UndersongError(
                    "Nothing to forget; name a folder, or a pattern with --exclude."
                )
            library.forget(*folders, exclude=exclude)
            say(f"Forgot {', '.join(map(str, [*folders, *exclude]))}. Your history is kept.")
            return
        report = scan_with_bar(library, folders, exclude, jobs, cluster)
    summarise(report)
    if exclude and not report.excluded:
        say("The exclusion matches nothing so far; `scan --forget --exclude PATTERN` drops it.")
    if context.json:
        context.show(asdict(report) | {"noted": [t.as_json() for t in report.noted]})


def tracks(
    context: Context,
    query: Annotated[
        list[str] | None, typer.Argument(metavar="QUERY", help="Words to look for.")
    ] = None,
) -> None:
    """List every track, or those that match the words."""
    track = None
    with context.library() as library:
        for track in library.tracks(" ".join(query or [])):
            line = "" if context.json else f"{track.id or '':32}  {_describe(track)}"
            context.show(track.as_json(), line)
    if track is None:
        say("No track matches." if query else "No tracks yet; `undersong scan FOLDER` adds some.")


def doctor(
    context: Context,
    restore: Annotated[
        bool, typer.Option("--restore", help="If the store is damaged, rebuild it from a backup.")
    ] = False,
) -> None:
    """Check the installation, the store and the folders."""
    from undersong.app.doctor import STORE

    problems = _examine(context)
    if STORE in problems and (
        restore or (sys.stdin.isatty() and typer.confirm("Restore it now?", err=True))
    ):
        from undersong.app.keeping import restoring
        from undersong.cli.progress import waiting

        with waiting("Restoring"):
            done = restoring.restore(context.home)
        source = f"{done.backup}, with" if done.backup else "no backup, but"
        say(f"Restored from {source} {counted(done.salvaged, 'record')} saved from the old store.")
        say(f"That is kept as {done.set_aside}. `undersong scan` finds any newer music.")
        if done.silenced:
            say("Scrobbling is off until you turn it on again, with `undersong server scrobble`.")
        problems = _examine(context)
    if problems:
        raise typer.Exit(1)


def _examine(context: Context) -> set[str]:
    """Print each finding, and give the subjects that have a problem."""
    from undersong.app.doctor import examine
    from undersong.cli.progress import awaited

    problems = set()
    for finding in awaited("Checking", examine(context.home)):
        mark = "ok" if finding.ok else "PROBLEM"
        context.show(asdict(finding), f"{mark:8}{finding.subject:13}{finding.detail}")
        if not finding.ok:
            problems.add(finding.subject)
    sys.stdout.flush()
    return problems


def _describe(track: "Track") -> str:
    length = "" if track.duration_s is None else clock(track.duration_s)
    reason = f" ({track.reason})" if track.reason else ""
    return f"{track.status:9}  {length:>7}  {track.label}{reason}"
