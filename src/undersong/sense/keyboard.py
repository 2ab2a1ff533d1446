"""Classes of keys, clicks and scrolling, from `hook` in a process of its own.

So no character ever enters the player's process, a crash in a system hook cannot stop the music,
and a busy player cannot hold up the keyboard, for which Windows makes every program wait.
"""

import subprocess
import sys
import threading
from collections.abc import Iterable

from undersong.domain.concentration import Aspect, Kind
from undersong.sense.hook import READY, REFUSED
from undersong.sense.source import Inbox, Report, Reports, SourceError, require_desktop

_START_S = 20


class Keyboard:
    name = "keyboard and mouse"
    every_s = 2.0

    def watch(self) -> Reports:
        require_desktop("pynput")
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "undersong.sense.hook"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # A traceback could name a key.
            text=True,
            start_new_session=True,  # Ctrl-C is for the player, which then ends the hook.
        ) as hook:
            assert hook.stdout
            inbox = Inbox()
            reader = threading.Thread(target=_read, args=(hook.stdout, inbox), daemon=True)
            deadline = threading.Timer(_START_S, hook.kill)
            deadline.daemon = True
            try:
                deadline.start()
                _expect_ready(hook.stdout.readline().strip())
                deadline.cancel()
                reader.start()
                while hook.poll() is None:
                    yield Report(Aspect.INPUT, inbox.take())
                raise SourceError("The listener for keys stopped; it will be started again.")
            finally:
                deadline.cancel()
                hook.kill()
                if reader.is_alive():
                    reader.join()


def _expect_ready(greeting: str) -> None:
    if greeting == REFUSED:
        raise SourceError(
            "macOS has not allowed this; in System Settings, under Privacy & Security, give your "
            "terminal Accessibility and Input Monitoring, then restart it."
        )
    if greeting != READY:
        raise SourceError(
            "pynput could not listen; on X11, check DISPLAY and the server's RECORD extension."
        )


def _read(lines: Iterable[str], inbox: Inbox) -> None:
    for line in lines:
        inbox.put(Kind(line.strip()))
