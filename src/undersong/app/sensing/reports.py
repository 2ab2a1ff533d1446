"""What sensing has stored of a profile, for reports. No server need run, and nothing is created."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

from undersong.app.home import Home
from undersong.app.sensing.folder import Folder
from undersong.domain.concentration import Example, Point

if TYPE_CHECKING:
    from sqlite3 import Connection

    from undersong.guides.focus.concentration.tables import Evaluation, Weight

Row = TypeVar("Row")

_MOST_WEIGHTS = 10


def timeline(home: Home, profile: str) -> list[Point]:
    """Every stored stretch, oldest first."""
    from undersong.store.sensing import points

    return _read(home, profile, points)


def evaluate(home: Home, profile: str, *, paper: bool = False) -> "Evaluation | None":
    """The paper's tables 3, 4 and 5, by our estimator or its own. None while answers fall short."""
    from undersong.guides.focus.concentration.estimator import OURS, PAPER
    from undersong.guides.focus.concentration.tables import cross_validate

    return cross_validate(_examples(home, profile), PAPER if paper else OURS)


def lessons(home: Home, profile: str) -> list[tuple[str, int]]:
    """When each answer or correction was given, and its level. `evaluate` rests on these alone."""
    from undersong.store.sensing import lessons

    return _read(home, profile, lessons)


def weights(home: Home, profile: str) -> "list[Weight]":
    """The paper's table 6, heaviest first. Before any answer, it is the prior."""
    from undersong.guides.focus.concentration.tables import heaviest

    return heaviest(_examples(home, profile), _MOST_WEIGHTS)


def _examples(home: Home, profile: str) -> list[Example]:
    from undersong.store.sensing import examples

    return _read(home, profile, examples)


def _read(home: Home, profile: str, query: Callable[["Connection", str], list[Row]]) -> list[Row]:
    from undersong.store.sensing import open_at

    if not (path := Folder(home).database).exists():
        return []
    with closing(open_at(path)) as database, database.read() as db:
        return query(db, profile)
