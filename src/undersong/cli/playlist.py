"""The command that makes a list."""

import sys
from typing import Annotated

import typer

from undersong.app.allocator import keep_freed_memory
from undersong.cli.common import Context, Folders, counted, say
from undersong.cli.destination import Destination
from undersong.cli.situation import Wishes
from undersong.domain.errors import UndersongError
from undersong.domain.situation import LIMITS
from undersong.names import clock

_FEWEST, _MOST = LIMITS["tracks"]

Tracks = Annotated[
    int | None, typer.Option(min=_FEWEST, max=_MOST, metavar="N", help="How many. Default: 25.")
]


def playlist(
    context: Context,
    wishes: Wishes,
    destination: Destination,
    folders: Folders = None,
    tracks: Tracks = None,
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The same seed gives the same list.")
    ] = None,
) -> None:
    """Print a playlist, write it to a file or copy it to a device."""
    from undersong.app.playlist import remember
    from undersong.domain.clock import local_time

    if tracks and wishes.minutes:
        raise UndersongError("A playlist has one length; give either --tracks or --minutes.")
    destination.check()
    keep_freed_memory()
    with context.library() as library:
        if folders:
            from undersong.cli.scanning import scan_with_bar, summarise

            wishes.check(library)
            if (report := scan_with_bar(library, folders)).analysed:
                summarise(report)
        listed = library.playlist(
            wishes.situation(library),
            within=folders or [],
            tracks=tracks,
            seed=seed,
            remember=False,
        )
        for notice in listed.notices:
            say(notice)
        if listed.short:
            size = f"{counted(len(listed.picks), 'track')} ({clock(listed.length_s)})"
            giver = "your rules leave" if listed.ruled_out else "the library gives"
            say(f"The list is shorter than asked for, since {giver} only {size}.")
        if destination:
            destination.deliver(library, listed.tracks, listed.situation.title)
        # Only now, since a list that could not be written will not be heard.
        remember(library.database, library.profile, listed, local_time())
    if context.json:
        for pick in listed.picks:
            context.show(pick.track.as_json() | {"why": pick.why})
    elif not destination:
        sys.stdout.buffer.write(destination.printed(listed.tracks, listed.situation.title))
