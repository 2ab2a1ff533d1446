"""A real server that several tests share, with a local Open-Meteo behind it."""

import os
import shutil
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from tests.open_meteo import OpenMeteo, serving
from tests.server import Server


@dataclass(frozen=True)
class Shared:
    link: str
    home: Path
    meteo: OpenMeteo


@contextmanager
def sharing(home, *options, **how):
    with ExitStack() as stack:
        # Only this server is to know of its Open-Meteo.
        with mock.patch.dict(os.environ):
            meteo = stack.enter_context(serving())
            server = Server("--home", home, "play", *options or ("--port", 0), **how)
        yield Shared(stack.enter_context(closing(server)).link, home, meteo)


@pytest.fixture(scope="module")
def shared(tmp_path_factory, _scanned_home):
    """One server for a module's tests, which keep apart by listening as different profiles."""
    home = shutil.copytree(_scanned_home, tmp_path_factory.mktemp("shared") / "home")
    with sharing(home) as server:
        yield server
