"""The commands that start the player."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from undersong.cli.common import Context, Folders, say
from undersong.cli.situation import Wishes
from undersong.domain.situation import Situation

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
    play_situation(context, wishes, folders, port, no_browser)


def play_situation(
    context: Context,
    wanted: Wishes | Situation,
    folders: list[Path] | None,
    port: int | None,
    no_browser: bool,
) -> None:
    from undersong.cli.player import open_player

    with context.library() as library:
        if isinstance(wanted, Wishes):
            wanted.check(library)
        if folders or library.folders():
            situation = wanted.situation(library) if isinstance(wanted, Wishes) else wanted
            open_player(context, library, situation, folders or [], port, browser=not no_browser)
            return
    say("No folder is known yet, so here is the demo. For your music: undersong play ~/Music")
    _play_demo(context, wanted, port, no_browser)


def demo(
    context: Context,
    wishes: Wishes,
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """Play a small synthesized library, kept apart from yours."""
    _play_demo(context, wishes, port, no_browser)


def _play_demo(
    context: Context, wanted: Wishes | Situation, port: int | None, no_browser: bool
) -> None:
    from undersong.app.demo import write_demo

    context.home.create()
    folder = write_demo(context.home.demo)
    say(f"The demo's music is in {folder}")
    play_situation(replace(context, home=context.home.demo), wanted, [folder], port, no_browser)
