"""The share of a core that sensing takes under brisk real input, and how long its calls take.

    python -m benchmarks.sensing [--seconds 30] [--aw-server PROGRAM]

On a private X server, xdotool types 600 keys a minute, moves the pointer 100 times a second, and
clicks and scrolls every second; the application changes every five. The busiest minute in the
SWELL-KW data has 382 keys. A reading is taken every second and a track ends every 25. The share
counts this process and the keyboard's, after start-up and with a full window of operations, but not
the X server or ActivityWatch's own server. The proxy is on, with no traffic.
"""

import argparse
import multiprocessing
import os
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import httpx
import psutil

from tests.sense.desktop import Desktop
from tests.waiting import until
from undersong.app.home import Home
from undersong.app.sensing import Sensing

_TRACK_S = 25
_BEATS = {
    "currentwindow": lambda n: {"app": f"App{n // 5 % 3}", "title": str(n)},
    "afkstatus": lambda _: {"status": "not-afk"},
    "web.tab.current": lambda n: {"url": f"https://site{n // 5}.example/", "title": ""},
}


def work(desktop: Desktop, activitywatch: str) -> None:
    """A person and ActivityWatch's watchers, in a process whose time is not counted."""
    moves = [word for x in range(10) for word in ("mousemove", str(x), "9", "sleep", "0.009")]
    second = [word for key in "brisk4work" for word in ("key", "--delay", "0", key, *moves)]
    with httpx.Client(base_url=f"http://{activitywatch}/api/0/buckets/", trust_env=False) as client:
        for n in count():
            if n % 5 == 0:
                desktop.open(f"App{n // 5 % 3}")
            desktop.do(*second, "click", "--delay", "0", "1", "click", "--delay", "0", "4")
            for kind, data in _BEATS.items():
                bucket = {"client": "bench", "type": kind, "hostname": socket.gethostname()}
                event = {"timestamp": datetime.now(UTC).isoformat(), "data": data(n)}
                with suppress(httpx.TransportError):
                    client.post(kind, json=bucket)
                    client.post(f"{kind}/heartbeat?pulsetime=9", json=event)


def measure(sensing: Sensing, desktop: Desktop, seconds: int, skip: list[timedelta]) -> None:
    # Two minutes' keys at once, spread over two minutes of the clock, fill the window.
    for _ in range(6):
        desktop.do("type", "--delay", "1", "x" * 200)
        skip[0] += timedelta(seconds=20)
        sensing.reading()
    time.sleep(1.5)
    (hook,) = (p for p in psutil.Process().children() if "undersong.sense.hook" in p.cmdline())
    before = time.perf_counter(), time.process_time(), sum(hook.cpu_times()[:2])
    calls = []
    sensing.begin("0")
    for second in range(1, seconds + 1):
        time.sleep(1)
        start = time.perf_counter()
        assert sensing.reading().level
        if second % _TRACK_S == 0:
            sensing.answer(sensing.end().id, 4)
            sensing.begin(str(second))
        calls.append(time.perf_counter() - start)
    wall = time.perf_counter() - before[0]
    player, keys = time.process_time() - before[1], sum(hook.cpu_times()[:2]) - before[2]
    print(f"{(player + keys) / wall:.2%} of a core, {keys / wall:.2%} of it in the keyboard's hook")
    print(
        f"calls: median {sorted(calls)[len(calls) // 2] * 1e3:.1f} ms, most {max(calls) * 1e3:.1f}"
    )
    print("sources:", ", ".join(s.name for s in sensing.status.sources if s.working))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--aw-server", help="ActivityWatch's server, to start and to read too")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        desktop = stack.enter_context(Desktop())
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        for name in "WAYLAND_DISPLAY", "XDG_SESSION_TYPE":
            os.environ.pop(name, None)
        os.environ.update(
            DISPLAY=desktop.name,
            UNDERSONG_ACTIVITYWATCH=f"127.0.0.1:{port}",
            PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring",
        )
        if options.aw_server:
            command = [options.aw_server, "--host", "127.0.0.1", "--port", str(port)]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            server = stack.enter_context(subprocess.Popen(command, env={"HOME": folder}, **quiet))
            stack.callback(server.kill)
        person = multiprocessing.get_context("fork").Process(
            target=work, args=(desktop, f"127.0.0.1:{port}"), daemon=True
        )
        person.start()
        stack.callback(person.kill)
        skip = [timedelta()]
        sensing = Sensing(Home(Path(folder, "home")), clock=lambda: datetime.now(UTC) + skip[0])
        stack.enter_context(closing(sensing)).turn_on("benchmark", proxy=True)
        wanted = 5 if options.aw_server else 4
        until(lambda: sum(source.working for source in sensing.status.sources) == wanted)
        measure(sensing, desktop, options.seconds, skip)


if __name__ == "__main__":
    main()
