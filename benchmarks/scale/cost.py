"""Seconds by the clock, and the highest resident size meanwhile, from Linux's /proc."""

import ctypes
import gc
import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_LOOK_EVERY_S = 0.1
# An idle server wakes now and then, and takes a far smaller share of a core than this.
_BUSY_SHARE = 0.3
_LONGEST_AFTERMATH_S = 300
# A child begins with its parent's peak of memory, so commands are started by a small process.
_GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
if status := subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL):
    sys.exit(status)
print([time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000])
"""


@dataclass(slots=True)
class Cost:
    seconds: float = 0.0
    megabytes: float = 0.0


def of_command(line: list[str], typed: str) -> Cost:
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    runner = psutil.Popen([sys.executable, "-c", _GO_BETWEEN, *line], text=True, **pipes)
    with _sampled(lambda: runner.children(recursive=True)) as together:
        printed, said = runner.communicate(typed)
    if runner.returncode:
        raise RuntimeError(said.strip().rpartition("\n")[2] or f"status {runner.returncode}")
    seconds, largest = json.loads(printed)
    return Cost(seconds, max([largest, *together]))


@contextmanager
def in_server(server: psutil.Process) -> Iterator[Cost]:
    """The memory is with its workers', and with what it goes on to do after it has answered."""

    def family() -> list[psutil.Process]:
        return [server, *server.children(recursive=True)]

    with _sampled(family) as together:
        with _in_process(server.pid) as cost:
            yield cost
        _await_rest(family)
    cost.megabytes = max([_peak(server.pid), *together])


@contextmanager
def here() -> Iterator[Cost]:
    """What earlier calls have freed is given back first."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    with _in_process("self") as cost:
        yield cost


@contextmanager
def _in_process(pid: int | str) -> Iterator[Cost]:
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # The peak starts again from here.
    cost, start = Cost(), time.perf_counter()
    yield cost
    cost.seconds, cost.megabytes = time.perf_counter() - start, _peak(pid)


def _peak(pid: int | str) -> float:
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1000


@contextmanager
def _sampled(family: Callable[[], list[psutil.Process]]) -> Iterator[list[float]]:
    """Their megabytes in all, now and then. A file that two have mapped counts twice."""
    sums, done = [], threading.Event()

    def sample() -> None:
        while not done.wait(_LOOK_EVERY_S):
            with suppress(psutil.NoSuchProcess):
                sums.append(sum(x.memory_info().rss for x in family()) / 1024 / 1000)

    (thread := threading.Thread(target=sample)).start()
    try:
        yield sums
    finally:
        done.set()
        thread.join()


def _await_rest(family: Callable[[], list[psutil.Process]]) -> None:
    for _ in range(int(_LONGEST_AFTERMATH_S / _LOOK_EVERY_S)):
        with suppress(psutil.NoSuchProcess):
            before = {x: sum(x.cpu_times()[:2]) for x in family()}
            time.sleep(_LOOK_EVERY_S)
            used_s = sum(sum(x.cpu_times()[:2]) - used for x, used in before.items())
            if used_s < _BUSY_SHARE * _LOOK_EVERY_S:
                return
