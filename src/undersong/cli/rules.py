"""The commands for rules, which hold in every situation."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from undersong.cli.common import Context, counted, say
from undersong.cli.remote import playing
from undersong.domain.rules import Subject

if TYPE_CHECKING:
    from undersong.app.rules import Shown

What = Annotated[Subject, typer.Argument(metavar="|".join(Subject), case_sensitive=False)]
Days = Annotated[float | None, typer.Option(metavar="N", help="Only for so many days.")]


def ban(
    context: Context,
    subject: What = Subject.TRACK,
    name: Annotated[list[str] | None, typer.Argument(metavar="[NAME]")] = None,
    days: Days = None,
) -> None:
    """Ban or snooze something by name, or else the playing track or its album, artist and so on."""
    if not name:
        client, now = playing(context)
        added = client.post("rules", subject=subject, track=now["track"]["id"], days=days)
        context.show(added, _line(added["id"], added["words"], added["tracks"]))
        return
    _add(context, subject, " ".join(name), only=False, days=days)


def limit(
    context: Context,
    subject: What,
    name: Annotated[list[str], typer.Argument(metavar="NAME|RANGE")],
    days: Days = None,
) -> None:
    """Keep to a genre, a folder, years such as 1960-1979, or lengths in minutes such as 2-8."""
    _add(context, subject, " ".join(name), only=True, days=days)


def rules(
    context: Context,
    lift: Annotated[list[str] | None, typer.Option(metavar="ID", help="Undo a rule.")] = None,
    seasonal: Annotated[
        bool | None,
        typer.Option("--seasonal/--no-seasonal", help="Keep Christmas music for its season."),
    ] = None,
    works: Annotated[
        bool | None, typer.Option("--works/--no-works", help="Keep a work's movements together.")
    ] = None,
    spacing: Annotated[
        int | None, typer.Option(metavar="N", help="Tracks between two by one artist.")
    ] = None,
) -> None:
    """List your rules, lift one, or change how tracks follow each other."""
    from undersong.app import rules as book
    from undersong.app.rules.wording import sentence

    with context.library() as library:
        for rule in lift or []:
            say(f"Lifted: {sentence(book.lift(library, rule))}")
        preferences = book.prefer(library, seasonal=seasonal, works=works, spacing=spacing)
        for shown in book.listing(library):
            _show(context, shown)
    say(
        f"Christmas music plays {'only in season' if preferences.seasonal else 'all year'}, "
        f"movements {'together' if preferences.works else 'singly'}, and an artist returns after "
        f"{counted(preferences.spacing, 'track')} at the soonest."
    )


def _add(context: Context, subject: Subject, name: str, *, only: bool, days: float | None) -> None:
    from undersong.app import rules as book

    with context.library() as library:
        shown = book.add(library, book.named(library, subject, name), only=only, days=days)
    _show(context, shown)
    if not shown.tracks:
        say(f"It matches no track so far; `undersong rules --lift {shown.id}` drops it.")


def _show(context: Context, shown: "Shown") -> None:
    context.show(asdict(shown), _line(shown.id, shown.words, shown.tracks))


def _line(rule: str, words: str, tracks: int) -> str:
    return f"{rule}  {words} ({counted(tracks, 'track')})"
