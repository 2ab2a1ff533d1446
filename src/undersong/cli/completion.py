"""What the shell offers for an option's value. Each imports what it needs when Tab is pressed."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TYPE_CHECKING

import typer

from undersong.app.home import DEFAULT_PROFILE, Home
from undersong.domain.errors import UndersongError
from undersong.domain.mood import MOODS

if TYPE_CHECKING:
    from undersong.store.database import Database


def activities(ctx: typer.Context) -> list[str]:
    from undersong.guides.activity.names import ACTIVITIES
    from undersong.store import journal

    def filed(database: "Database", profile: str) -> Iterable[str]:
        with database.read() as db:
            return journal.filed(db, profile)

    return list(dict.fromkeys([*ACTIVITIES, *_stored(ctx, filed)]))


def moods(incomplete: str) -> list[str]:
    """For either end of FROM:TO."""
    start, colon, _ = incomplete.rpartition(":")
    return [f"{start}{colon}{word}" for word in MOODS]


def weathers() -> list[str]:
    from undersong.guides.weather.kinds import KINDS

    return list(KINDS)


def situations(ctx: typer.Context) -> list[str]:
    from undersong.app import saved

    return _stored(ctx, lambda database, profile: (x.name for x in saved.every(database, profile)))


def mend_bash_words() -> None:
    """Bash parts `--mood=sad:ca` at each sign, and replaces only the last part. Drop the rest."""
    if _in_bash():
        typed = os.environ["COMP_WORDS"].split("\n")[: int(os.environ["COMP_CWORD"]) + 1]
        line = re.sub(r"\n=(\n|$)", "\n", "\n".join(typed))
        line = re.sub(r"\n[^\n]*\n:(\n|$)", "\n", line)
        os.environ |= {"COMP_WORDS": line, "COMP_CWORD": str(line.count("\n"))}


def _stored(ctx: typer.Context, read: Callable[["Database", str], Iterable[str]]) -> list[str]:
    """The listener's own names. Pressing Tab makes no data folder, and prints no error."""
    from undersong.store.database import Database

    def given(option: str) -> str | None:
        return ctx.params.get(option) or ctx.find_root().params.get(option)

    try:
        if not (path := Home.at(given("home")).database).is_file():
            return []
        with closing(Database(path)) as database:
            names = list(read(database, given("profile") or DEFAULT_PROFILE))
    except (UndersongError, OSError):
        return []
    # Typer quotes for the other shells.
    return [re.sub(r"([^\w.,+-])", r"\\\1", name) for name in names] if _in_bash() else names


def _in_bash() -> bool:
    return os.environ.get("_UNDERSONG_COMPLETE") == "complete_bash"
