"""The activity report's charts."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from undersong.app.activity.report import DESCRIPTORS, MEASURES, Findings
from undersong.domain.archetype import Archetype
from undersong.guides.activity.pipeline.ratings import BANDS
from undersong.plots.canvas import ACCENT, FAINT, INK, SECOND, legible
from undersong.plots.report import Charts

# The shapes tell the groups apart where the colours cannot.
_COLOURS = dict(zip(Archetype, (ACCENT, SECOND, "#8c3b62"), strict=True))
_MARKERS = dict(zip(Archetype, "os^", strict=True))
_KEYS = 8  # As many as fit across
_BOX = "whislo", "q1", "med", "q3", "whishi"


def _groups(axes: Axes, found: Findings) -> None:
    places, left = np.arange(len(found.groups)), np.zeros(len(found.groups))
    for name in found.groups[0].shares:
        shares = [x.shares[name] for x in found.groups]
        axes.barh(places, shares, 0.75, left, color=_COLOURS[name], label=name)
        left += shares
    names = [legible(x.activity) for x in found.groups]
    axes.set_yticks(places, names, size=min(9, 110 / len(places)))
    axes.set(xlim=(0, 1), xlabel="Songs in each cluster")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.invert_yaxis()
    _legend(axes)


def _errors(axes: Axes, found: Findings) -> None:
    _by_clusters(axes, found.errors, found.elbow, "Squared error")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))


def _silhouettes(axes: Axes, found: Findings) -> None:
    _by_clusters(axes, found.silhouettes, found.best_parted, "Silhouette")


def _components(axes: Axes, found: Findings) -> None:
    for name, songs in found.components.items():
        across, up = np.transpose(songs)
        axes.scatter(
            across, up, 14, _COLOURS[name], marker=_MARKERS[name], alpha=0.7, lw=0, label=name
        )
    axes.set(xlabel="First component", ylabel="Second component")
    _legend(axes)


def _contrasts(axes: Axes, found: Findings) -> None:
    """Three panels, each with its own scale."""
    axes.set_axis_off()
    for place, (measure, contrast) in enumerate(found.contrasts.items()):
        panel = axes.inset_axes((0.08 + place / 3, 0, 0.23, 1), facecolor="none")
        for across, (name, spread) in enumerate(contrast.groups.items()):
            panel.bxp(
                [dict(zip(_BOX, spread.quantiles, strict=True))],
                [across],
                widths=0.6,
                patch_artist=True,
                showfliers=False,
                boxprops={"facecolor": _COLOURS[name], "linewidth": 0},
                medianprops={"color": "white"},
                whiskerprops={"color": FAINT},
                capprops={"color": FAINT},
            )
        panel.set_xticks(range(len(contrast.groups)), list(contrast.groups), rotation=40, size=8)
        panel.set_xlabel(MEASURES[measure], size=8)
        panel.tick_params("y", labelsize=8, length=0)


def _keys(axes: Axes, found: Findings) -> None:
    counts = {name: Counter(keys) for name, keys in found.keys.items() if keys}
    keys = [key for key, _ in sum(counts.values(), Counter()).most_common(_KEYS)]
    places, width = np.arange(len(keys)), 0.8 / len(counts)
    for nth, (name, count) in enumerate(counts.items()):
        lefts, shares = places - 0.4 + nth * width, [count[key] / count.total() for key in keys]
        axes.bar(lefts, shares, width, align="edge", color=_COLOURS[name], label=name)
    symbols = [key.removesuffix(" major").replace(" minor", "m") for key in keys]
    axes.set_xticks(places, symbols, size=8)
    axes.set(xlabel="Key (m is minor)", ylabel="Of the group's songs")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    _legend(axes)


def _ablation(axes: Axes, found: Findings) -> None:
    for name, scores in found.ablation.items():
        names = [DESCRIPTORS[choice] for choice in scores]
        accuracies = [score.accuracy for score in scores.values()]
        axes.plot(accuracies, names, _MARKERS[name], color=_COLOURS[name], ms=4.5, label=name)
    axes.axvline(0.5, color=INK, linewidth=0.8, linestyle=":")
    axes.set_xlabel("Accuracy, beside a guess's")
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.tick_params("y", labelsize=8, length=0)
    axes.grid(axis="y", color=FAINT, alpha=0.3)
    axes.invert_yaxis()
    _legend(axes)


def _ratings(axes: Axes, found: Findings) -> None:
    for name, agreement in found.ratings.items():
        shares = [x.good / x.ratings if x.ratings else np.nan for x in agreement.bands.values()]
        axes.plot(shares, marker=_MARKERS[name], color=_COLOURS[name], label=name)
    axes.set_xticks(range(len(BANDS)), BANDS)
    axes.set(xlim=(-0.3, 2.3), ylim=(-0.05, 1.05), xlabel="Confidence", ylabel="Rated good")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _legend(axes)


def _by_clusters(axes: Axes, values: Mapping[int, float], best: int, up: str) -> None:
    axes.plot(list(values), list(values.values()), "o-", color=ACCENT, markersize=4)
    axes.axvline(best, color=FAINT, linewidth=0.8, zorder=0)
    axes.set(xticks=list(values), xlabel="Clusters", ylabel=up)


def _legend(axes: Axes) -> None:
    """Beside the chart, where it hides nothing."""
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, handlelength=1, borderpad=0)


CHARTS: Charts[Findings] = {
    "groups": _groups,
    "errors": _errors,
    "silhouettes": _silhouettes,
    "components": _components,
    "contrasts": _contrasts,
    "keys": _keys,
    "ablation": _ablation,
    "ratings": _ratings,
}
