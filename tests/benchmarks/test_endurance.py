import subprocess
import sys

import numpy as np
import pytest

from benchmarks.endurance.gauges import of_processes, trend

TRACKS = np.arange(200, 5001, 200)


def judged(values):
    return trend(dict(zip(TRACKS.tolist(), values, strict=True)))


def test_a_leak_of_two_percent_in_a_thousand_tracks_is_seen_through_noise():
    noise = np.random.default_rng(0).normal(size=len(TRACKS))
    leaking = judged(400 + 0.008 * TRACKS + noise)
    assert not leaking.flat
    assert leaking.slope == pytest.approx(8, abs=0.6), "three standard errors"
    assert judged(400 + noise).flat


def test_neither_warming_up_nor_a_last_spike_is_a_leak():
    values = np.minimum(TRACKS, 1000.0)
    values[-1] *= 2
    assert judged(values) == (1000, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="It reads Linux's maps of memory.")
def test_what_a_child_holds_is_counted_with_its_parent():
    hold = "import os; x = b'x' * 50_000_000, [os.dup(0) for _ in range(30)]; print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["sh", "-c", '"$0" -Suc "$1"; :', sys.executable, hold], **pipes) as sh:
        sh.stdout.readline()
        held = of_processes("Shell", sh.pid)
        sh.communicate(b"\n")
    assert 50 < held["Shell MB"] < 70, "an interpreter takes a few"
    assert (held["Shell threads"], held["Shell files"]) == (2, 30 + 2 * 3)
