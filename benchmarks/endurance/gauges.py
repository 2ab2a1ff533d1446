"""What the server and the browser hold, and whether that grows."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import psutil
from scipy.stats import theilslopes

from benchmarks.endurance.devtools import DevTools

WARM_UP = 0.2
"""The share of a run in which caches fill, and each panel is opened for the first time."""
FLAT = 0.01
"""The most that a gauge may grow in 1,000 tracks, as a share of its level."""

_SHARED = "/memfd:", "/dev/shm/"


class Trend(NamedTuple):
    level: float
    slope: float
    """For each 1,000 tracks."""

    @property
    def flat(self) -> bool:
        return self.slope <= FLAT * self.level


def trend(readings: Mapping[int, float]) -> Trend:
    """Of one gauge by track, after the warm-up. Theil and Sen's slope is not led by a spike."""
    tracks = [track for track in readings if track >= WARM_UP * max(readings)]
    values = [readings[track] for track in tracks]
    return Trend(float(np.median(values)), 1000 * theilslopes(values, tracks).slope)


def of_processes(name: str, pid: int) -> dict[str, float]:
    """A process and those under it. Files take in sockets, and memory is what was written to.

    Chromium shares the pictures that it has decoded. They are counted apart, so that their bulk
    cannot hide a small leak. Programs' pages come and go with whatever else the machine runs.
    """
    total, root = Counter({"MB": 0, "shared MB": 0}), psutil.Process(pid)
    for process in root, *root.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            for x in process.memory_maps():
                shared = x.path.startswith(_SHARED)
                total["shared MB" if shared else "MB"] += (x.rss if shared else x.anonymous) / 1e6
            total.update(threads=process.num_threads(), files=process.num_fds())
    return {f"{name} {gauge}": value for gauge, value in total.items()}


def of_page(page: DevTools) -> dict[str, float]:
    """What is left after a collection of garbage."""
    page.call("HeapProfiler.collectGarbage")
    counted, heap = page.call("Memory.getDOMCounters"), page.call("Runtime.getHeapUsage")
    return {
        "JS heap kB": heap["usedSize"] / 1e3,
        "DOM heap kB": heap["embedderHeapUsedSize"] / 1e3,
        "DOM nodes": counted["nodes"],
        "Listeners": counted["jsEventListeners"],
    }
