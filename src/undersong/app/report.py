"""The words and tables of a guide's report, which the terminal and the player share."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from undersong.app.library import Library


@dataclass(frozen=True, slots=True)
class Table:
    """The first row heads the columns, and each row's first cell heads that row."""

    caption: str
    rows: list[list[str]]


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


def report(library: "Library", guide: str, now: datetime) -> Report:
    """Each guide's report is a module that is imported only when it is asked for."""
    teller = import_module(f"undersong.app.{guide}.report")
    found = teller.find(library, library.profile, now)
    return Report(guide, found, teller.parts(found), teller.WINDOW)


def significance(p: float) -> str:
    """A p-value as every report words it."""
    return "p < 0.01" if p < 0.01 else f"p = {p:.2f}"
