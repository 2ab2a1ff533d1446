"""The focus report's charts."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from undersong.app.focus.report import Findings
from undersong.guides.focus.tables import Rate
from undersong.plots.canvas import ACCENT, FAINT, SECOND
from undersong.plots.report import Charts

_FEWEST_HOURS = 8
_LINES = {"Focus": (ACCENT, "o-"), "Favourites": (SECOND, "s--")}


def _day(axes: Axes, found: Findings) -> None:
    hours = [hour.hour for hour in found.day]
    middles = [hour + 0.5 for hour in hours]
    # The pale bar tells an hour of low concentration from an hour with no work.
    axes.bar(middles, 1, 0.86, color=FAINT, alpha=0.25)
    axes.bar(middles, [hour.high for hour in found.day], 0.86, color=ACCENT)
    margin = max(_FEWEST_HOURS - (hours[-1] + 1 - hours[0]), 0) / 2
    axes.set_xlim(max(hours[0] - margin, 0), min(hours[-1] + 1 + margin, 24))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=(1, 2, 3, 4, 6, 10)))
    axes.xaxis.set_major_formatter("{x:.0f}:00")
    _shares(axes, "Hour of the day", "Time in high concentration")


def _presses(axes: Axes, found: Findings) -> None:
    _line(axes, "Focus", [(x.first + (x.tracks - 1) / 2) for x in found.presses], found.presses)
    axes.set_xlim(0, found.tracks_at_work)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=(1, 2, 5, 10)))
    _shares(axes, "Tracks heard in focus", "Tracks with a press")


def _weights(axes: Axes, found: Findings) -> None:
    names = [weight.name for weight in found.weights]
    sizes = [weight.weight for weight in found.weights]
    colours = [ACCENT if size > 0 else SECOND for size in sizes]
    # The edge lets the slightest weight still show its sign.
    axes.barh(names, sizes, 0.65, color=colours, edgecolor=colours, linewidth=1.5)
    axes.axvline(0, color=FAINT, linewidth=0.8, zorder=0)
    reach = 1.05 * max(map(abs, sizes))
    axes.set_xticks((-reach / 2, reach / 2), ("← Low", "High →"))
    axes.set(xlim=(-reach, reach), xlabel="A sign of concentration")
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines["left"].set_visible(False)


def _settling(axes: Axes, found: Findings) -> None:
    for mode, rates in found.settling.items():
        _line(axes, mode, [rate.first for rate in rates], rates)
    ticks = {rate.first: rate.places for rates in found.settling.values() for rate in rates}
    axes.set_xticks(list(ticks), ticks.values())
    axes.legend(frameon=False, ncols=2)
    _shares(axes, "Place in a sitting", "Tracks with a press")


def _line(axes: Axes, mode: str, places: Sequence[float], rates: Sequence[Rate]) -> None:
    colour, style = _LINES[mode]
    shares, errors = [rate.share for rate in rates], [rate.error for rate in rates]
    axes.errorbar(
        places, shares, errors, fmt=style, color=colour, label=mode, markersize=4, elinewidth=0.8
    )


def _shares(axes: Axes, across: str, up: str) -> None:
    axes.set(xlabel=across, ylabel=up, ylim=(-0.03, 1.03), yticks=(0, 0.25, 0.5, 0.75, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(color=FAINT)


CHARTS: Charts[Findings] = {
    "day": _day,
    "presses": _presses,
    "weights": _weights,
    "settling": _settling,
}
