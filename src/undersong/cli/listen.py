"""The commands that choose music."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from undersong.cli.common import Context, Folders, counted, say
from undersong.cli.situation import Wishes
from undersong.names import clock

Port = Annotated[
    int | None, typer.Option(min=0, max=65535, metavar="N", help="Default: the same as last time.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the player's link.")]


def play(
    context: Context,
    wishes: Wishes,
    folders: Folders = None,
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """Play these folders, or all known ones, in the browser."""
    from undersong.cli.player import open_player

    with context.library() as library:
        if folders or library.folders():
            situation = wishes.situation(library)
            open_player(context, library, situation, folders or [], port, browser=not no_browser)
            return
    say("No folder is known yet, so here is the demo. For your music: undersong play ~/Music")
    demo(context, wishes, port, no_browser)


def demo(
    context: Context,
    wishes: Wishes,
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """Play a small synthesized library, kept apart from yours."""
    from undersong.app.demo import write_demo

    context.home.create()
    folder = write_demo(context.home.demo)
    say(f"The demo's music is in {folder}")
    play(replace(context, home=context.home.demo), wishes, [folder], port, no_browser)


def playlist(
    context: Context,
    wishes: Wishes,
    folders: Folders = None,
    tracks: Annotated[
        int | None, typer.Option(min=1, max=10_000, metavar="N", help="How many. Default: 25.")
    ] = None,
    minutes: Annotated[
        int | None, typer.Option(min=1, max=30_000, metavar="N", help="About how long.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The same seed gives the same list.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="An .m3u8 file to write.")
    ] = None,
) -> None:
    """Print or write an M3U8 playlist, from these folders or from all."""
    from undersong.app.playlist import check_target, write_playlist
    from undersong.connect.m3u import m3u8

    if output:
        check_target(output)
    with context.library() as library:
        if folders:
            from undersong.cli.scanning import scan_with_bar, summarise

            if (report := scan_with_bar(library, folders)).analysed:
                summarise(report)
        situation = wishes.situation(library)
        listed = library.playlist(
            situation, within=folders or [], tracks=tracks, minutes=minutes, seed=seed
        )
    chosen = [pick.track for pick in listed.picks]
    length_s = sum(track.duration_s or 0 for track in chosen)
    size = f"{counted(len(chosen), 'track')} ({clock(length_s)})"
    if listed.short:
        say(f"The list is shorter than asked for, since there are only {size} to choose from.")
    if output:
        write_playlist(output, chosen)
        say(f"Wrote {size} to {output}")
    if context.json:
        for pick in listed.picks:
            context.show(pick.track.as_json() | {"why": pick.why})
    elif not output:
        sys.stdout.buffer.write(m3u8(chosen).encode())
