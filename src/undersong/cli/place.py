"""Setting the place whose weather counts, and showing that weather."""

import re
from dataclasses import asdict
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from undersong.cli.common import Context, say, takes_minus
from undersong.cli.dates import period
from undersong.domain.errors import UndersongError
from undersong.domain.place import Place, Stay, place_on

if TYPE_CHECKING:
    from undersong.app.library import Library

_LISTED = 10
_NO_PLACE = "name one, as in `undersong weather place Lisbon`"


@takes_minus
def place(
    context: Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME",
            help='A town, as in "London, Ontario", or latitude,longitude.',
        ),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option("--from", metavar="DATE", help="The first day, month or year there."),
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="The last day, month or year there.")
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Erase this place, or with no name, all of them.")
    ] = False,
) -> None:
    """Say where you live or have lived, and fetch its weather. With no name, list your places."""
    from undersong.app.weather import places
    from undersong.domain.clock import local_time

    name, at = " ".join(words) if words else None, local_time()
    first, last = period(since, until)
    if stray := next((word for word in words or () if re.match(r"-\D", word)), None):
        raise UndersongError(f"{stray} is not an option; `undersong weather place -h` lists them.")
    if name is not None and not re.search(r"\w", name):
        raise UndersongError(f"“{name}” is not a place; {_NO_PLACE}.")
    with context.library() as library:
        if forget:
            for stay in places.forget(library.database, library.profile, name, first, last):
                say(f"Forgot {stay}.")
        elif name:
            found = _the_one(context, name, places.search(library.database, name, at))
            stay = Stay(found, first or date.min, last or date.max)
            places.add(library.database, library.profile, stay, at)
            _show(context, stay)
            here = place_on(places.stays(library.database, library.profile), at.date())
            if here is None:
                say("No place is set for today; name one with no --until.")
            elif here != found and last is None:
                say(f"Today's place is still {here.name}; if you have moved, give --from.")
            _fetch(library, at)
        elif first or last:
            raise UndersongError(f"--from and --until need a place; {_NO_PLACE}.")
        elif stays := places.stays(library.database, library.profile):
            for stay in stays:
                _show(context, stay)
        else:
            say(f"No place is set, so nothing is sent anywhere; {_NO_PLACE}.")


def now(context: Context) -> None:
    """Show today's weather and the forecast."""
    from undersong.app.weather import supply
    from undersong.app.weather.outlook import outlook
    from undersong.domain.clock import local_time

    at = local_time()
    with context.library() as library:
        notice = supply.refresh(library.database, library.profile, at, past=False, insistent=True)
        seen = outlook(library.database, library.profile, at)
    if not (seen.place or seen.days):
        raise UndersongError(f"No place is set for today; {_NO_PLACE}.")
    if notice:
        say(notice)
    if context.json:
        context.show(asdict(seen))
        return
    rows = [("Now", seen.now)] if seen.now else []
    for day in seen.days:
        when = date.fromisoformat(day.date)
        rows.append(("Today" if when == at.date() else f"{when:%a} {when.day}", day))
    for line in seen.place, *(f"{name:<8}{row.summary}" for name, row in rows), seen.credit:
        if line:
            context.show(line=line)


def _the_one(context: Context, name: str, found: list[Place]) -> Place:
    if len(found) == 1:
        return found[0]
    for candidate in found[:_LISTED]:
        line = f"{candidate.name}  ({candidate.latitude},{candidate.longitude})"
        context.show(asdict(candidate), line)
    raise UndersongError(
        f"“{name}” could be {len(found)} places; give one in full, as in "
        f'`undersong weather place "{found[0].name}"`, or by its coordinates.'
    )


def _show(context: Context, stay: Stay) -> None:
    first, last = stay.ends
    context.show(asdict(stay.place) | {"from": first, "until": last}, str(stay))


def _fetch(library: "Library", at: datetime) -> None:
    from undersong.app.weather import supply
    from undersong.cli.progress import counting

    with counting("Fetching the weather") as told:
        notice = supply.refresh(
            library.database, library.profile, at, past=True, insistent=True, on_progress=told
        )
    say(notice or supply.CREDIT)


COMMANDS = place, now
