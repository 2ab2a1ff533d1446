"""Your activities, training on your playlists, and the activity report."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Annotated, TypeVar

import typer

from undersong.cli import completion
from undersong.cli.common import Context, counted, say
from undersong.cli.report import Picture, print_parts, tell

T = TypeVar("T")
Name = Annotated[
    str,
    typer.Argument(
        metavar="NAME", help="An activity, or a word for it.", autocompletion=completion.activities
    ),
]


def list_(context: Context) -> None:
    """Show the fourteen activities and your own, with how many examples each has."""
    from undersong.app.activity import own

    with context.library() as library:
        known = own.listing(library)
    width = max(len(activity.name) for activity in known)
    if not context.json:
        context.show(line=f"{'Activity':{width}}  Group    Examples  Also called")
    for x in known:
        words = "(your own)" if x.own else ", ".join(x.words)
        line = f"{x.name:{width}}  {x.archetype or '':7}  {x.examples:8,}  {words}"
        context.show(asdict(x), line)


def add(
    context: Context,
    name: Name,
    tracks: Annotated[
        list[str], typer.Argument(metavar="TRACK...", help="Paths, ids or search words.")
    ],
) -> None:
    """Give tracks as examples of an activity, which may be a new one of your own."""
    from undersong.app.activity import own

    with context.library() as library:
        found = list(dict.fromkeys(map(library.find, tracks)))
        name = own.add(library, name, found)
    for track in found:
        context.show({"activity": name, **asdict(track)}, f"{name}: {track.name}")
    say(f"Hear it with: undersong play --activity {shlex.quote(name)}")


def forget(context: Context, name: Name) -> None:
    """Erase an activity's examples, which ends it if it is your own."""
    from undersong.app.activity import own

    with context.library() as library:
        erased = own.forget(library, name)
    context.show({"erased": erased}, f"Erased {counted(erased, 'example')}.")
    if erased:
        say("Any training went with them; `undersong activity train` learns from the rest.")


def train(
    context: Context,
    paper: Annotated[
        bool,
        typer.Option("--paper", help="Cluster and rate by the paper's descriptors alone."),
    ] = False,
) -> None:
    """Learn from your playlists which music goes with which activity."""
    from undersong.app.activity import report
    from undersong.app.activity import train as training
    from undersong.cli.progress import progress_bar
    from undersong.guides.activity.pipeline.method import OURS, PAPERS

    bar = progress_bar()

    def watch(steps: Sequence[T], /, *, description: str) -> Iterable[T]:
        if steps and bar.disable:
            say(f"{description}…")
        return bar.track(steps, description=description)

    with context.library() as library, bar:
        study = training.train(library, PAPERS if paper else OURS, watch)
    if context.json:
        context.show(asdict(study))
    else:
        print_parts(context, report.summary(study))
        say("`undersong activity report` shows the rest.")


def report(context: Context, output: Picture = None) -> None:
    """Show how your playlists cluster, what tells them apart, and how your ratings agree."""
    tell(context, "activity", output)


COMMANDS = list_, add, forget, train, report
