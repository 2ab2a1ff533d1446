"""Save situations under names, with times at which plain `play` chooses them."""

from typing import TYPE_CHECKING, Annotated

import typer

from undersong.cli import completion
from undersong.cli.common import Context, say
from undersong.cli.situation import Wishes

if TYPE_CHECKING:
    from undersong.app.saved import Saved

Name = Annotated[str, typer.Argument(metavar="NAME", autocompletion=completion.situations)]


def save(
    context: Context,
    name: Name,
    wishes: Wishes,
    when: Annotated[
        list[str] | None,
        typer.Option(metavar="TIME", help="Such as 'mon-fri 9:00-12:00'. It may be given again."),
    ] = None,
) -> None:
    """Save a situation. The one named `default` plays when no other is due."""
    with context.library() as library:
        _show(context, library.save_situation(name, wishes.situation(library), when=when or ()))


def list_(context: Context) -> None:
    """List the saved situations."""
    with context.library() as library:
        known = library.situations()
    for saved in known:
        _show(context, saved)
    if not known:
        say("None is saved yet; try `undersong situation save work --focus --when weekdays`.")


def forget(context: Context, name: Name) -> None:
    """Forget a saved situation."""
    from undersong.app import saved
    from undersong.domain.clock import local_time

    with context.library() as library:
        say(f"Forgot {saved.forget(library.database, library.profile, name, local_time()).name}.")


def _show(context: Context, saved: "Saved") -> None:
    times = f" ({'; '.join(map(str, saved.when))})" if saved.when else ""
    context.show(saved.as_json(), f"{saved.name}: {saved.situation.title}{times}")


COMMANDS = save, list_, forget
