"""Your place, what the weather does to your listening, and the paper's test."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from undersong.cli import place
from undersong.cli.common import Context, say
from undersong.cli.dates import DateOrder
from undersong.cli.report import Picture, tell


def evaluate(
    context: Context,
    plays: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Dates, artists and titles. [default: your history]"),
    ] = None,
    weather: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of daily weather. [default: your place's]"),
    ] = None,
    split: Annotated[
        Literal["random", "time"],
        typer.Option(help="Test on a random fifth of the days, as the paper does, or the last."),
    ] = "time",
    seed: Annotated[
        int, typer.Option(min=0, metavar="N", help="For the random days, and the shuffled weather.")
    ] = 0,
    date_order: DateOrder = None,
    units: Annotated[
        Literal["metric", "imperial"] | None,
        typer.Option(help="Of the weather's columns that state none."),
    ] = None,
    hemisphere: Annotated[
        Literal["north", "south"] | None,
        typer.Option(help="For the seasons. [default: by the place, or the temperatures]"),
    ] = None,
) -> None:
    """Count how many of a day's songs are among each model's hundred."""
    from undersong.app.weather.evaluate import Sources, evaluate

    southern = None if hemisphere is None else hemisphere == "south"
    sources = Sources(plays, weather, date_order, units, southern)
    means = evaluate(sources, context.library, by_time=split == "time", seed=seed, say=say)
    for model, hits in means.items():
        context.show({"model": model, "hits": round(hits, 4)}, f"{model:<18}{hits:6.2f}")


def report(context: Context, output: Picture = None) -> None:
    """Show your rain songs and snow songs, and whether the weather changes what you play."""
    from undersong.app.weather import supply
    from undersong.domain.clock import local_time

    with context.library() as library:
        if notice := supply.refresh(library.database, library.profile, local_time(), past=True):
            say(notice)
    tell(context, "weather", output)


COMMANDS = *place.COMMANDS, report, evaluate
