import asyncio
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from undersong.web.server import _Server


def test_a_browser_that_connects_as_the_server_stops_is_not_left_waiting():
    """The demo's process lives on, and would keep such a connection open and unanswered."""
    listener = socket.create_server(("127.0.0.1", 0))
    config = uvicorn.Config(FastAPI(), lifespan="off", log_config=None, timeout_graceful_shutdown=1)
    with socket.socket() as browser:

        class Interrupted(_Server):
            async def main_loop(self):
                browser.connect(listener.getsockname())
                await asyncio.sleep(1e-9)  # The real loop too ends upon a timer.

        (server := Interrupted(config)).run([listener])
        browser.settimeout(5)
        with suppress(ConnectionResetError):
            assert browser.recv(1) == b""
        assert not server.server_state.connections
