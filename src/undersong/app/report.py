"""The words and tables of a guide's report, which the terminal and the player share."""

from collections.abc import Sequence
from dataclasses import dataclass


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
