"""Dates as options."""

import calendar
import re
from datetime import date
from typing import Annotated, Literal

import typer

from undersong.domain.errors import UndersongError

DateOrder = Annotated[
    Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read a date such as 01/02/2024.")
]


def period(since: str | None, until: str | None) -> tuple[date | None, date | None]:
    """The first and last day of --from and --until."""
    return _date("--from", since, end=False), _date("--until", until, end=True)


def _date(option: str, written: str | None, *, end: bool) -> date | None:
    """A year or a month stands for its first day, or with `end` for its last."""
    if written is None:
        return None
    found = re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", written.strip())
    try:
        if found:
            year, month = int(found[1]), int(found[2] or (12 if end else 1))
            day = int(found[3] or (calendar.monthrange(year, month)[1] if end else 1))
            return date(year, month, day)
    except ValueError:
        pass  # a month or a day that the calendar lacks
    raise UndersongError(f"“{written}” is no date for {option}; write 2021-03-31, 2021-03 or 2021.")
