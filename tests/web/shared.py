"""A real server that several tests share, with a local Open-Meteo behind it."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.open_meteo import OpenMeteo, serving


@dataclass(frozen=True)
class Shared:
    link: str
    home: Path
    meteo: OpenMeteo


@pytest.fixture(scope="module")
def shared(tmp_path_factory, _scanned_home):
    """One server for a module's tests, which keep apart by listening as different profiles."""
    home = shutil.copytree(_scanned_home, tmp_path_factory.mktemp("shared") / "home")
    command = [sys.executable, "-m", "undersong", "--home", home, "play", "--port", "0"]
    with (
        serving() as meteo,
        subprocess.Popen([*command, "--no-browser"], stdout=subprocess.PIPE, text=True) as process,
    ):
        try:
            yield Shared(process.stdout.readline().strip(), home, meteo)
        finally:
            process.terminate()
