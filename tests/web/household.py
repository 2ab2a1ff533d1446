"""A real server with three accounts, in this process, behind a proxy that the tests play."""

import itertools
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import httpx
import pytest
import uvicorn
from argon2 import PasswordHasher, profiles
from fastapi import FastAPI

from tests.forks import warm_workers
from tests.server import LOOPBACK
from undersong import Library
from undersong.app.accounts import Accounts, passwords
from undersong.app.home import Address
from undersong.app.station import Station
from undersong.web.keys import Keys
from undersong.web.server import create_app
from undersong.web.site import Site

PASSWORD = "correct horse"

_hosts = itertools.count(1)


def hash_cheaply(assign=setattr):
    """Real Argon2, at its least cost. The test behind nginx pays the real one."""
    assign(passwords, "_hasher", PasswordHasher.from_parameters(profiles.CHEAPEST))


def rig_a_server():
    """For the `prepare` of one that is started by its command."""
    warm_workers()
    hash_cheaply()


@pytest.fixture(scope="module", autouse=True)
def cheap_hashes():
    with pytest.MonkeyPatch.context() as patch:
        hash_cheaply(patch.setattr)
        yield


@dataclass(frozen=True)
class Household:
    library: Library
    accounts: Accounts
    station: Station
    app: FastAPI
    address: Address
    stack: ExitStack

    def stranger(self, **headers):
        url = f"http://127.0.0.1:{self.address.port}"
        return self.stack.enter_context(httpx.Client(base_url=url, headers=headers, **LOOPBACK))

    def afar(self):
        """Through the proxy, from an address of its own."""
        return self.stranger(**{"X-Forwarded-For": f"192.168.7.{next(_hosts)}"})

    def signed_in(self, name, browser=None):
        browser = browser or self.stranger()
        browser.post("/api/sign-in", json={"name": name, "password": PASSWORD}).raise_for_status()
        return browser

    def program(self):
        return self.stranger(Authorization=f"Bearer {self.address.token}")


@contextmanager
def serving(home, names, public_url=None):
    with ExitStack() as stack:
        library = stack.enter_context(Library(home))
        accounts = stack.enter_context(Accounts(library.home))
        for name in names:
            accounts.add(name, PASSWORD)
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = Address(listener.getsockname()[1], "the data folder's token")
        keys = Keys(address, accounts, Site.parse(None, public_url))
        station = stack.enter_context(Station(library))
        app = create_app(station, keys)
        config = uvicorn.Config(app, log_level="error", ws="none", proxy_headers=False)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        yield Household(library, accounts, station, app, address, stack)


@pytest.fixture(scope="module")
def household(tmp_path_factory, _scanned_home, cheap_hashes):
    """Olga is the owner."""
    home = shutil.copytree(_scanned_home, tmp_path_factory.mktemp("household") / "home")
    with serving(home, ["olga", "ana", "ben"], "http://music.test") as served:
        yield served
