"""Chromium with one page, through the DevTools protocol and nothing more.

Playwright follows the network, and for that the page's process keeps what it has received.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_FLAGS = (
    "--headless --remote-debugging-pipe --autoplay-policy=no-user-gesture-required --mute-audio "
    "--disable-gpu --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync --disable-quic --no-proxy-server "
    # A laptop's layout at a quarter of its pixels: painting without a GPU is the largest cost.
    "--window-size=1280,800 --force-device-scale-factor=0.5 --force-prefers-reduced-motion"
)
_ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# Chromium reads the protocol from descriptor 3, and writes it to 4.
_WITH_PIPES = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'


class DevTools:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self._calls, self._unread, self._session = 0, b"", {}
        page = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **page)

    def call(self, method: str, **params: object) -> Any:
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params} | self._session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self._read()).get("id") != self._calls:
            pass
        if failure := answer.get("error") or answer["result"].get("exceptionDetails"):
            raise RuntimeError(f"{method}: {failure}")
        return answer["result"]

    def _read(self) -> Any:
        while b"\0" not in self._unread:
            if not (more := self.process.stdout.read1()):
                raise RuntimeError("Chromium has ended.")
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)


@contextmanager
def chromium(program: str) -> Iterator[DevTools]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [*_FLAGS.split(), f"--user-data-dir={profile}"]
        flags += [_ONLY_LOOPBACK, *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        command = ["sh", "-c", _WITH_PIPES, "sh", program, *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield DevTools(process)
            finally:
                process.terminate()
