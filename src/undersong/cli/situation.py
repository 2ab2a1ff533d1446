"""The options that make up a situation."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from undersong.cli.common import say
from undersong.domain.errors import UndersongError
from undersong.domain.situation import Situation, System

if TYPE_CHECKING:
    from undersong.app.library import Library


@dataclass(frozen=True)
class Wishes:
    focus: Annotated[bool, typer.Option("--focus", help="Music to work by.")] = False
    favourites: Annotated[
        bool, typer.Option("--favourites", "--favorites", help="What you like best, after work.")
    ] = False
    system: Annotated[
        System | None,
        typer.Option(metavar="NAME", help="Focus by the paper's own fmr-1, fmr-2 or fmr-3."),
    ] = None
    like: Annotated[
        str | None, typer.Option(metavar="TRACK", help="Sound like this path, id or search words.")
    ] = None

    def situation(self, library: "Library") -> Situation:
        if self.favourites and (self.focus or self.system):
            raise UndersongError("Focus holds favourites back; give --favourites by itself.")
        system = System.FMR_3 if self.favourites else self.system
        like = None if self.like is None else library.find(self.like)
        if like:
            say(f"Looking for music like “{like.name}”.")
        return Situation(
            focus=self.focus or bool(system), system=system or System.DEFAULT, like=like
        )
