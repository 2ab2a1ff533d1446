"""The words and tables of a guide's report, which the terminal and the player share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

if TYPE_CHECKING:
    from undersong.app.library import Library

T = TypeVar("T")

_AWAITED = "This takes some seconds to work out."


@dataclass(frozen=True, slots=True)
class Table:
    """The first row heads the columns, and each row's first cell heads that row."""

    caption: str
    rows: list[list[str]]


Told = tuple[str, list[Table]]
"""A part's text and tables."""


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    """Its field in the report's findings, and the name of its chart."""
    title: str
    text: str
    """What was found, or with no tables, what is needed."""
    tables: Sequence[Table] = ()


@dataclass(frozen=True, slots=True)
class Report:
    guide: str
    found: Any
    """The guide's own findings, as a dataclass."""
    parts: list[Part]
    window: str
    """What it rests on."""
    pending: bool = False
    """Whether some parts only stand in for those of an experiment."""


@dataclass(frozen=True, slots=True)
class Experiment(Generic[T]):
    """The work of a report that is long by its nature, such as a backtest."""

    run: Callable[["Library", datetime], T]
    """A module's own function, so that another process can run it."""
    basis: object
    """While this stays equal, an earlier result still holds."""
    titles: Mapping[str, str]
    """Of the parts that wait for it, by their names."""


class Conduct(Protocol):
    def __call__(self, experiment: Experiment[T], library: "Library", now: datetime, /) -> T | None:
        """The experiment's result, or None if the report is to do without it."""


def here(experiment: Experiment[T], library: "Library", now: datetime) -> T:
    return experiment.run(library, now)


def report(library: "Library", guide: str, now: datetime, conduct: Conduct = here) -> Report:
    """Each guide's report is a module that is imported only when it is asked for."""
    teller = import_module(f"undersong.app.{guide}.report")
    awaited: dict[str, Part] = {}

    def noting(experiment: Experiment[T], library: "Library", now: datetime) -> T | None:
        if (result := conduct(experiment, library, now)) is None:
            awaited.update({x: Part(x, title, _AWAITED) for x, title in experiment.titles.items()})
        return result

    found = teller.find(library, now, noting)
    parts = {part.name: part for part in teller.parts(found)} | awaited
    return Report(guide, found, list(parts.values()), teller.WINDOW, pending=bool(awaited))


def significance(p: float) -> str:
    """A p-value as every report words it."""
    return "p < 0.01" if p < 0.01 else f"p = {p:.2f}"
