"""Real parts, each started here on loopback or a private display."""

import os
import shutil
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import keyring
import pytest
from keyring.backends import fail

from tests.sense.desktop import Desktop


@pytest.fixture(autouse=True)
def _nothing_of_the_real_desktop(monkeypatch):
    keyring.set_keyring(fail.Keyring())
    for name in "DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "DBUS_SESSION_BUS_ADDRESS":
        monkeypatch.delenv(name, raising=False)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("UNDERSONG_ACTIVITYWATCH", f"127.0.0.1:{closed.getsockname()[1]}")
        yield


@pytest.fixture
def desktop(monkeypatch):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Install Xvfb and xdotool.")
    with Desktop() as desktop:
        monkeypatch.setenv("DISPLAY", desktop.name)
        yield desktop


class Echo(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = f"{self.requestline}\n{self.headers}".encode() + sent
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET  # noqa: N815

    def log_request(self, *_):
        self.server.requests += 1


@pytest.fixture
def site():
    """A web server that answers with the request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        server.requests = 0
        server.permits = lambda *address: address == server.server_address
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def aw_server(tmp_path, monkeypatch):
    """ActivityWatch's own server, not started yet, at the address that sensing will look at."""
    if not (program := os.environ.get("AW_SERVER") or shutil.which("aw-server")):
        pytest.skip("Install aw-server and 'peewee<3.17' in a venv, and set AW_SERVER to it.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("UNDERSONG_ACTIVITYWATCH", f"127.0.0.1:{port}")
    started = []

    def start():
        command = [program, "--host", "127.0.0.1", "--port", str(port)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        started.append(subprocess.Popen(command, env={"HOME": str(tmp_path)}, **quiet))
        return started[-1]

    start.url = f"http://127.0.0.1:{port}/api/0/"
    yield start
    for process in started:
        process.kill()
        process.wait()
