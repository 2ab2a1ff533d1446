"""A report's charts: each by itself for the player, or all on one sheet."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import ceil
from typing import TypeVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from undersong.app.report import Part
from undersong.domain.errors import UndersongError
from undersong.plots.canvas import render

Found = TypeVar("Found")
Charts = Mapping[str, Callable[[Axes, Found], None]]
"""What draws each part of a report, by the part's name."""

# Small enough that its words can still be read at the width of a phone.
_WIDE, _HIGH = 4.0, 2.4


def singly(charts: Charts[Found], found: Found, parts: Iterable[Part]) -> dict[str, bytes]:
    """An SVG with a clear background for each part that has something to draw, by its name."""

    def draw(name: str, figure: Figure) -> None:
        figure.set_facecolor("none")
        charts[name](figure.add_subplot(facecolor="none"), found)

    names = _titles(charts, parts)
    return {name: render(partial(draw, name), (_WIDE, _HIGH), "svg") for name in names}


def sheet(charts: Charts[Found], found: Found, parts: Iterable[Part], form: str) -> bytes:
    if not (titles := _titles(charts, parts)):
        raise UndersongError("There is nothing to draw yet; the report says what each part needs.")
    columns, rows = min(len(titles), 2), ceil(len(titles) / 2)

    def draw(figure: Figure) -> None:
        for place, (name, title) in enumerate(titles.items(), 1):
            charts[name](figure.add_subplot(rows, columns, place, title=title), found)

    return render(draw, (1.3 * _WIDE * columns, 1.3 * _HIGH * rows), form)


def _titles(charts: Charts[Found], parts: Iterable[Part]) -> dict[str, str]:
    return {part.name: part.title for part in parts if part.tables and part.name in charts}
