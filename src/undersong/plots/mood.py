"""The mood report's charts."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from undersong.app.mood.report import WORDS, Findings
from undersong.domain.mood import EMOTIONS
from undersong.guides.mood.plane import SIDE
from undersong.plots.canvas import ACCENT, FAINT, INK, SECOND
from undersong.plots.report import Charts

_CELL = 2 / SIDE


def _journeys(axes: Axes, found: Findings) -> None:
    journeys = found.journeys[::-1]
    places = range(1, len(journeys) + 1)
    starts = [x.start.distance(x.target) for x in journeys]
    closest = [np.nan if x.closest is None else x.closest for x in journeys]
    axes.vlines(places, starts, closest, color=FAINT, zorder=0)
    axes.plot(places, starts, "s", color=SECOND, markersize=4, label="At the start", clip_on=False)
    axes.plot(places, closest, "o", color=ACCENT, markersize=5, label="Closest", clip_on=False)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.set(xlabel="Journeys, oldest first", ylabel="Distance from the target")
    axes.set(xlim=(0.5, len(journeys) + 0.5), ylim=(0, 1.25 * np.nanmax([*starts, *closest, 1])))
    axes.legend(frameon=False, ncols=2, loc="upper right", borderaxespad=0)


def _archive(axes: Axes, found: Findings) -> None:
    most = max(place.answers for place in found.archive)
    for place in found.archive:
        across, up = place.centre.valence - _CELL / 2, place.centre.arousal - _CELL / 2
        shade = 0.08 + 0.5 * place.answers / most
        axes.add_patch(Rectangle((across, up), _CELL, _CELL, fc=(ACCENT, shade), ec="white"))
        axes.text(across + 0.03, up + 0.04, str(place.answers), fontsize=7, color=INK)
    for name, feeling in EMOTIONS.items():
        # Each name stands in the top of its cell, clear of the count.
        across, up = ((x + 1) // _CELL * _CELL - 1 for x in (feeling.valence, feeling.arousal))
        axes.text(across + _CELL / 2, up + 0.28, name, fontsize=7.5, ha="center", va="center")
    axes.set(xlabel="Valence", ylabel="Arousal", xlim=(-1, 1), ylim=(-1, 1))
    axes.set(xticks=(-1, 0, 1), yticks=(-1, 0, 1))


def _effects(axes: Axes, found: Findings) -> None:
    places = np.arange(len(found.effects))
    for axis, shift, colour, marker in (
        ("valence", -0.17, SECOND, "s"),
        ("arousal", 0.17, ACCENT, "o"),
    ):
        sizes = [getattr(effect, axis) for effect in found.effects]
        errors = [getattr(effect, f"{axis}_error") for effect in found.effects]
        axes.errorbar(
            sizes, places + shift, xerr=errors, fmt=marker, color=colour, label=axis.title(), ms=3
        )
    axes.axvline(0, color=FAINT, linewidth=0.8, zorder=0)
    axes.set_yticks(places, [WORDS[effect.feature][1].capitalize() for effect in found.effects])
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.set(xlabel="Change in feeling after one track", ylim=(len(places) - 0.5, -1.6))
    axes.legend(frameon=False, ncols=2, loc="upper center", borderaxespad=0, borderpad=0)


CHARTS: Charts[Findings] = {"journeys": _journeys, "archive": _archive, "effects": _effects}
