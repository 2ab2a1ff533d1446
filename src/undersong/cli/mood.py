"""Training, the report on your journeys, and erasing them."""

from dataclasses import replace
from typing import Annotated

import typer

from undersong.cli import completion, listen
from undersong.cli.common import Context, Folders, counted, takes_minus
from undersong.cli.report import Picture, tell
from undersong.domain.mood import Method, journey
from undersong.domain.situation import Situation


@takes_minus
def train(
    context: Context,
    moods: Annotated[
        str,
        typer.Argument(
            metavar="FROM:TO", help="Such as anxious:calm.", autocompletion=completion.moods
        ),
    ],
    folders: Folders = None,
    tracks: Annotated[
        int, typer.Option(min=1, max=100, metavar="K", help="End after this many.")
    ] = 10,
    method: Annotated[Method, typer.Option(help="Ours, or the paper's own.")] = Method.DEFAULT,
    port: listen.Port = None,
    no_browser: listen.NoBrowser = False,
) -> None:
    """Explore what moves you: say how you feel after each track."""
    wanted = replace(journey(moods), training=True, tracks=tracks, method=method)
    listen.play_situation(context, Situation(mood=wanted), folders, port, no_browser)


def report(context: Context, output: Picture = None) -> None:
    """Show your journeys, and which music moves you which way."""
    tell(context, "mood", output)


def erase(context: Context) -> None:
    """Erase every journey and answer, for good."""
    from undersong.app import mood
    from undersong.cli.client import Client

    if context.home.is_served():
        erased = Client(context.home, context.profile).post("mood/erase")["erased"]
    else:
        with context.library() as library:
            erased = mood.erase(library, context.profile)
    told = f"Erased {counted(erased, 'record')} of mood." if erased else "No mood history is kept."
    context.show({"erased": erased}, told)


COMMANDS = train, report, erase
