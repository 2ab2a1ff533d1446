# ruff: noqa: E402

import gc

from undersong.app.threads import keep_numpy_to_one_thread

# Both as the command line has them, and before the imports that they speed up.
keep_numpy_to_one_thread()
gc.set_threshold(100_000)

import os
import shutil
import socket
from contextlib import ExitStack, closing
from subprocess import CompletedProcess

import pytest
from filelock import FileLock
from hypothesis import settings

from tests import forks
from tests.open_meteo import open_meteo  # noqa: F401  # a fixture for every test
from tests.server import Server
from undersong import Library
from undersong.app import workers
from undersong.app.demo import write_demo
from undersong.app.home import Home
from undersong.connect.open_meteo.calls import Service
from undersong.sense.activitywatch import ADDRESS_VARIABLE

pytest_plugins = ["tests.schedule"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Or the modules and the tests would be searched for cycles again and again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI may skip nothing. {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A data folder that does not exist yet. No test can touch the real one."""
    monkeypatch.setenv("UNDERSONG_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session", autouse=True)
def _nothing_of_the_desktop():
    """There is no screen, keyring, ActivityWatch or Open-Meteo but those that a test starts."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        for name in (ADDRESS_VARIABLE, *(service.setting for service in Service)):
            patch.setenv(name, f"http://127.0.0.1:{closed.getsockname()[1]}")
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "MPD_HOST", "MPD_PORT"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _warm_workers(pytestconfig):
    """Workers are forked, at a hundredth of the cost. Gives the product's way to start them."""
    with pytest.MonkeyPatch.context() as patch:
        usual = workers._start_pool
        patch.setattr(workers, "_start_pool", forks.start_pool)
        # There is one server to fork from, and the code under test would choose its imports.
        patch.setattr("multiprocessing.forkserver.set_forkserver_preload", lambda _: None)
        # For `tests.warm` to be found, whatever the first test's working folder.
        patch.setenv("PYTHONPATH", str(pytestconfig.rootpath), prepend=os.pathsep)
        yield usual


@pytest.fixture
def fresh_workers(_warm_workers, monkeypatch):
    """Workers start as they do for a listener."""
    monkeypatch.setattr(workers, "_start_pool", _warm_workers)


@pytest.fixture(scope="session")
def once(tmp_path_factory, pytestconfig):
    """`once(name, fill)` is a folder that the first of xdist's processes to ask has filled."""
    base = tmp_path_factory.getbasetemp().resolve()

    def once(name, fill):
        folder = (base.parent if hasattr(pytestconfig, "workerinput") else base) / name
        with FileLock(f"{folder}.lock"):
            if not (filled := folder.with_suffix(".filled")).exists():
                fill(folder)
                filled.touch()
        return folder

    return once


@pytest.fixture(scope="session")
def demo_music(once):
    """The demo's twelve files, shared by all tests, so never to be changed."""
    return once("demo", lambda folder: write_demo(Home(folder))) / "music"


@pytest.fixture(scope="session")
def _scanned_home(once, demo_music):
    def scan(home):
        with Library(home) as library:
            library.scan(demo_music)

    return once("scanned", scan)


@pytest.fixture
def scanned_home(home, _scanned_home):
    """`home`, with `demo_music` analysed and an empty journal."""
    return shutil.copytree(_scanned_home, home)


@pytest.fixture
def run():
    """Runs the command line to its end. The options are those of `forks.Command`."""

    def run(*arguments, **options):
        with closing(forks.Command(*arguments, **options)) as command:
            code = command.wait()
            assert command.is_all_gone(60)
        out, err = ("".join(f"{line}\n" for line in x) for x in (command.out, command.err))
        return CompletedProcess(arguments, code, out, err)

    return run


@pytest.fixture
def serve():
    """Starts a server, as in `serve("play", folder, "--port", 0)`, and stops it after the test."""
    with ExitStack() as stack:

        def serve(*arguments):
            server = stack.enter_context(closing(Server(*arguments)))
            assert server.link.startswith("http://127.0.0.1:")
            return server

        yield serve
