"""The weather report's charts."""

from calendar import month_abbr
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from undersong.app.weather.findings import Findings, Tie
from undersong.app.weather.report import MODELS, brief
from undersong.plots.canvas import ACCENT, FAINT, INK, SECOND, legible
from undersong.plots.report import Charts

_MOST_NAMES, _LONGEST_NAME = 10, 26
_LINES = {
    "popularity": (FAINT, "o-"),
    "lr3": (SECOND, "s--"),
    "als": (INK, "^:"),
    "default": (ACCENT, "o-"),
}


def _ties(axes: Axes, ties: Sequence[Tie], label: str) -> None:
    # There is room for the title alone. The table has the rest, and what cannot be drawn.
    titles = {tie: tie.name.split(" - ", 1)[-1] for tie in ties[:_MOST_NAMES]}
    shown = {
        tie: title if legible(title) == title else f"Row {row}: {legible(title)}"
        for row, (tie, title) in enumerate(titles.items(), 1)
    }
    ties = sorted(shown, key=lambda tie: tie.ratio)
    places = range(len(ties))
    axes.hlines(places, [x.low for x in ties], [x.high for x in ties], ACCENT, linewidth=1)
    axes.plot([x.ratio for x in ties], places, "o", color=ACCENT, markersize=4)
    axes.axvline(1, color=FAINT, linewidth=0.8)
    axes.set_yticks(places, [brief(shown[tie], _LONGEST_NAME) for tie in ties], fontsize=8)
    axes.set(xscale="log", xlabel=label, ylim=(-0.7, len(ties) - 0.3))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _clusters(axes: Axes, found: Findings) -> None:
    names = [cluster.name for cluster in found.clusters]
    axes.barh(names, [cluster.days for cluster in found.clusters], 0.65, color=ACCENT)
    axes.set(xlabel="Days of listening")
    axes.invert_yaxis()
    axes.tick_params(axis="y", length=0, labelsize=8)


def _months(axes: Axes, found: Findings) -> None:
    hits = {month.month: month.hits for month in found.months}
    year = range(1, 13)
    for model, (colour, style) in _LINES.items():
        means = [hits[month][model] if month in hits else float("nan") for month in year]
        axes.plot(year, means, style, color=colour, label=MODELS[model], markersize=3)
    axes.set_xticks(year, [month_abbr[month][0] for month in year])
    axes.set(xlabel="Month", ylabel="Hits among 100", ylim=(0, 1.25 * axes.get_ylim()[1]))
    axes.legend(frameon=False, ncols=4, loc="upper center", columnspacing=0.8, fontsize=8)


def _alphas(axes: Axes, found: Findings) -> None:
    alphas, hits = [x.alpha for x in found.alphas], [x.hits for x in found.alphas]
    axes.plot(alphas, hits, "o-", color=ACCENT, markersize=3)
    chosen = next(x for x in found.alphas if x.chosen)
    axes.plot(chosen.alpha, chosen.hits, "o", color=SECOND, label="Chosen on training days")
    axes.set(xlabel="Alpha, from popularity to ALS", ylabel="Hits among 100")
    axes.legend(frameon=False, fontsize=8)


CHARTS: Charts[Findings] = {
    "rain": lambda axes, found: _ties(axes, found.rain, "Times as likely in rain"),
    "snow": lambda axes, found: _ties(axes, found.snow, "Times as likely in snow"),
    "clusters": _clusters,
    "months": _months,
    "alphas": _alphas,
}
