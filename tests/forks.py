"""Commands and workers in real processes, which are forked from one that has imported everything.

A new interpreter takes a second or two to load NumPy, Numba and FastAPI, and a fork takes 20 ms.
"""

import io
import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from multiprocessing import forkserver
from multiprocessing.connection import Connection

from pebble import ProcessPool

from undersong import cli
from undersong.app import workers

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["tests.warm"])


def start_pool(count, background):
    """For `workers._start_pool`. They never yield, or a busy machine would starve them."""
    streams = [Connection(os.dup(number)) for number in (1, 2)]
    return ProcessPool(count, 0, _work, (dict(os.environ), streams), FORKS)


def warm_workers():
    workers._start_pool = start_pool


class Command:
    """`undersong ARGUMENTS`, whose lines gather in `out` and `err`.

    `prepare` is called in the new process first. By default, it has the workers forked too.
    """

    def __init__(self, *arguments, cwd=".", input="", prepare=warm_workers):  # noqa: A002
        sources, streams = zip(*(FORKS.Pipe(duplex=False) for _ in range(2)), strict=True)
        forkserver.ensure_running()
        setting = dict(os.environ), streams, _way_to_the_server(), cwd, input, prepare
        self._process = FORKS.Process(target=_run, args=([*map(str, arguments)], *setting))
        self._process.start()
        self.out, self.err = [], []
        self._readers = []
        for source, stream, lines in zip(sources, streams, (self.out, self.err), strict=True):
            stream.close()
            self._readers.append(threading.Thread(target=_read, args=(source, lines), daemon=True))
            self._readers[-1].start()

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process.is_alive()

    def send_signal(self, number):
        """To it alone, and not to its workers."""
        if self.running:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def wait(self, timeout_s=120):
        """Gives its exit code. Its workers may live on."""
        self._process.join(timeout_s)
        assert not self.running, "it hangs"
        return self._process.exitcode

    def is_all_gone(self, timeout_s):
        """Its pipes close only when every process that it started has ended too."""
        for reader in self._readers:
            reader.join(timeout_s)
        return not any(reader.is_alive() for reader in self._readers)

    def close(self):
        """End what a failed test has left of it."""
        if not self.is_all_gone(0):
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)


def _read(source, lines):
    with source, open(source.fileno(), errors="replace", closefd=False) as text:
        for line in text:
            lines.append(line.rstrip("\n"))


def _way_to_the_server():
    """A fork is not told it, and would start a server of its own for its workers."""
    known = vars(forkserver._forkserver)
    return {name: known[name] for name in known if name.endswith(("_address", "_authkey"))}


def _inherit(environment, streams):
    """What a child gets from its parent, which a fork would get from the server."""
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    for number, stream in enumerate(streams, 1):
        os.dup2(stream.fileno(), number)
        stream.close()


def _work(environment, streams):
    _inherit(environment, streams)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_follow, daemon=True).start()


def _follow():
    multiprocessing.parent_process().join()
    os._exit(1)


def _run(arguments, environment, streams, way, cwd, typed, prepare):
    os.setpgrp()
    os.chdir(cwd)
    # On a full disk, some Pythons would leave half of a .pyc for every later run.
    _inherit(environment | {"PYTHONDONTWRITEBYTECODE": "1"}, streams)
    sys.dont_write_bytecode = True
    sys.stdin = io.TextIOWrapper(io.BytesIO(typed.encode()))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    vars(forkserver._forkserver).update(way, ensure_running=lambda: None)
    prepare()
    sys.argv = ["undersong", *arguments]
    cli.main()
