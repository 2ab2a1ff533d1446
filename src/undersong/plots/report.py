"""A report's charts: each by itself for the player, or all on one sheet."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from math import ceil
from typing import TypeVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from undersong.app.report import Part, Report
from undersong.domain.errors import UndersongError
from undersong.plots.canvas import render

Found = TypeVar("Found")
Charts = Mapping[str, Callable[[Axes, Found], None]]
"""What draws each part of a report, by the part's name."""
_Chart = Callable[[Axes], None]

# Small enough that its words can still be read at the width of a phone.
_WIDE, _HIGH = 4.0, 2.4


def singly(report: Report) -> dict[str, bytes]:
    """An SVG with a clear background for each part that has something to draw, by its name."""

    def draw(chart: _Chart, figure: Figure) -> None:
        figure.set_facecolor("none")
        chart(figure.add_subplot(facecolor="none"))

    size = _WIDE, _HIGH
    return {part.name: render(partial(draw, chart), size, "svg") for part, chart in _drawn(report)}


def sheet(report: Report, form: str) -> bytes:
    if not (drawn := _drawn(report)):
        raise UndersongError("There is nothing to draw yet; the report says what each part needs.")
    columns, rows = min(len(drawn), 2), ceil(len(drawn) / 2)

    def draw(figure: Figure) -> None:
        for place, (part, chart) in enumerate(drawn, 1):
            chart(figure.add_subplot(rows, columns, place, title=part.title))

    return render(draw, (1.3 * _WIDE * columns, 1.3 * _HIGH * rows), form)


def _drawn(report: Report) -> list[tuple[Part, _Chart]]:
    charts = import_module(f"undersong.plots.{report.guide}").CHARTS

    def chart(name: str, axes: Axes) -> None:
        charts[name](axes, report.found)

    return [(x, partial(chart, x.name)) for x in report.parts if x.tables and x.name in charts]
