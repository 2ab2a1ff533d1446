"""The commands that start the player."""

import signal
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from undersong.cli.common import Context, Folders, say
from undersong.cli.situation import Wishes
from undersong.domain.situation import Situation

if TYPE_CHECKING:
    from undersong.app.welcome import Welcome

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
    welcome: "Welcome | None" = None,
) -> None:
    from undersong.cli.player import open_player

    with context.library() as library:
        if isinstance(wanted, Wishes):
            wanted.check(library)
        if folders or library.folders() or library.home.is_served():
            situation = wanted.situation(library) if isinstance(wanted, Wishes) else wanted
            open_player(
                context,
                library,
                situation,
                folders or [],
                port,
                browser=not no_browser,
                welcome=welcome,
            )
            return
    say("No folder is known yet, so here is the demo. Its page leads on to your own music.")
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
    from undersong.app.welcome import Welcome

    context.home.create()
    folder = write_demo(context.home.demo)
    say(f"The demo's music is in {folder}")
    welcome = Welcome(context.home, stop_demo=partial(signal.raise_signal, signal.SIGTERM))
    in_demo = replace(context, home=context.home.demo)
    play_situation(in_demo, wanted, [folder], port, no_browser, welcome)
    if welcome.chosen:
        say(f"The demo is over, and your own music follows: {welcome.chosen}")
        play_situation(context, Situation(), folders=None, port=None, no_browser=True)
