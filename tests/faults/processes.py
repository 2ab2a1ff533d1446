"""The real command line in a process of its own, and what can be done to it on Linux."""

import multiprocessing
import os
import resource
import signal
import time
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from tests.forks import FORKS, Command
from undersong.app import workers
from undersong.domain import clock
from undersong.store import database

# So that a small import takes as many transactions as a large one does.
_ROWS_AT_ONCE, _PAUSE_S = 500, 0.001


def fork_workers():
    """That saves a second a scan. They are still its children, and share its limits."""
    workers.LokyContext = lambda: multiprocessing.get_context("fork")


class Process(Command):
    """`undersong ARGUMENTS`, in a folder that holds its data folder, `home`."""

    def __init__(self, folder, *arguments, days_ahead=0, prepare=fork_workers):
        """`prepare` is called in the new process first. With None, workers start as usual."""
        self._days_ahead = FORKS.RawValue("d", days_ahead)
        self._cpu_s = 0.0
        super().__init__(*arguments, cwd=folder, prepare=partial(_rig, self._days_ahead, prepare))

    @property
    def cpu_s(self):
        """Its own time on a core, as last seen."""
        with suppress(OSError):
            # The id that clock_getcpuclockid(3) gives on Linux, which Python does not wrap.
            self._cpu_s = time.clock_gettime(~self.pid << 3 | 2)
        return self._cpu_s

    def watch(self, condition):
        """Until the condition holds or it ends. It looks often, to catch it in the act."""
        while self.running and not condition():
            time.sleep(0.001)

    def kill(self):
        """It alone, as the kernel does when memory runs out."""
        self.send_signal(signal.SIGKILL)

    def interrupt(self):
        self.send_signal(signal.SIGINT)

    def fill_disk(self, full=True):
        """The kernel refuses its writes past the first page of any file."""
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        with suppress(ProcessLookupError):
            limits = 4096 if full else most, most
            resource.prlimit(self.pid, resource.RLIMIT_FSIZE, limits)

    def move_clock(self, days_ahead):
        self._days_ahead.value = days_ahead


def _rig(days_ahead, prepare):
    class Moved(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days_ahead.value)

    os.environ["UNDERSONG_HOME"] = "home"
    clock.datetime = Moved
    database._ROWS_AT_ONCE, database._PAUSE_S = _ROWS_AT_ONCE, _PAUSE_S
    if prepare:
        prepare()
