"""What the operations run on. Each thing is set up when one first needs it, and is not timed."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest import mock

import httpx
import psutil

from benchmarks.generate import generate
from benchmarks.interfaces import FOUR, import_weather, options, situation
from benchmarks.scan import UNDERSONG
from tests import open_meteo
from tests.real_mpd import RealMpd, real_mpd
from tests.supysonic import Supysonic
from undersong import Library, Session, Situation, Track
from undersong.app import shelf
from undersong.app.browsing import browser
from undersong.audio.synth import DEMO, write_piece
from undersong.domain.clock import local_time
from undersong.guides.activity.pipeline.songs import LEAST

PLAY = ("play", *options(FOUR))
_KNOWN = 1000
_LOG = "server.log"


@contextmanager
def cut_off() -> Iterator[None]:
    """With a local Open-Meteo, and with no keyring, desktop or ActivityWatch to be reached."""
    with socket.socket() as deaf, open_meteo.serving():
        deaf.bind(("127.0.0.1", 0))
        settings = dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"), "") | {
            "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
            "UNDERSONG_ACTIVITYWATCH": f"http://127.0.0.1:{deaf.getsockname()[1]}",
        }
        with mock.patch.dict(os.environ, settings):
            yield


def warm(library: Library) -> None:
    """Bring the snapshots to where a scan leaves them."""
    shelf.prepare(library.database, library.profile)
    browser.load(library.database)


class Stage(ExitStack):
    """One copy of a home's store and cache, in an empty folder. The music stays where it is."""

    def __init__(self, original: Path, folder: Path) -> None:
        super().__init__()
        self.folder, self.home = folder, folder / "home"
        self.server: psutil.Popen | None = None
        self.last: Any = None
        """What the last route or call gave."""
        with Library(original) as library:
            warm(library)
        shutil.copytree(library.home.cache, self.home / library.home.cache.name)
        shutil.copy(library.home.database, self.home)
        self.library = self.enter_context(Library(self.home))
        # Today's backup, so that none is made in passing. Backups are only read or unlinked.
        (backups := self.library.database.backups).mkdir()
        (backups / f"library-{local_time().date()}.db").hardlink_to(library.home.database)
        import_weather(self.library)
        self.known: list[Track] = list(islice(self.library.tracks(), _KNOWN))
        self.first, self.second = self.known[0], self.known[-1]
        self.word = self.first.title.split()[0]
        self.four: Situation = situation(self.library, FOUR)
        heard = next(x.listen for x in self.library.history(_KNOWN) if not x.listen.entry)
        self.days: list[date] = [heard.at.date() - timedelta(n) for n in range(28)]
        """Back from the end of the generated journal."""
        self.callback(self.stop)

    def launch(self, *words: str) -> psutil.Process:
        line = [UNDERSONG, "--home", self.home, *words, "--port=0", "--no-browser"]
        with (self.folder / _LOG).open("w") as said:
            self.server = psutil.Popen(line, stdout=subprocess.PIPE, stderr=said)
        return self.server

    def await_sound(self) -> None:
        """Until the server that was launched has sent a track's audio."""
        if not self.server.stdout.readline():
            self.stop()
            raise RuntimeError((self.folder / _LOG).read_text())
        address = self.library.home.address()
        self.api = httpx.Client(
            base_url=f"http://127.0.0.1:{address.port}/api",
            headers={"Authorization": f"Bearer {address.token}"},
            timeout=None,
            trust_env=False,
        )
        self.api.get(f"tracks/{self.state['now']['track']['id']}/audio").raise_for_status()

    def serve(self) -> None:
        """Have a server running, with any scan over."""
        if not (self.server and self.server.poll() is None):
            warm(self.library)
            self.launch(*PLAY)
            self.await_sound()
        while self.state["library"]["scan"]:
            time.sleep(0.2)

    def stop(self) -> None:
        if self.server:
            self.server.terminate()
            self.server.communicate()
        self.server = None

    def get(self, route: str) -> Any:
        return self.api.get(route).raise_for_status().json()

    @property
    def state(self) -> dict[str, Any]:
        return self.get("session")

    @property
    def entry(self) -> str:
        """The one that is playing, heard for long enough that a press on it is journalled."""
        now = self.api.post("session/claim", json={"client": "tab"}).json()["now"]
        heard = {"client": "tab", "entry": now["id"], "position_s": 9, "heard_s": 9}
        self.api.post("session/progress", json=heard).raise_for_status()
        return now["id"]

    @property
    def held(self) -> dict[str, Any]:
        """An entry that the session never had, as a page would hand it back."""
        return self.state["now"] | {"id": os.urandom(4).hex(), "track": self.second.id}

    @cached_property
    def session(self) -> Session:
        return self.library.session(self.four)

    @cached_property
    def plays(self) -> Path:
        rows = (f"2020-01-01,{x.artist},{x.title}" for x in self.known)
        return self._written("plays.csv", "date,artist,title", *rows)

    @cached_property
    def playlist(self) -> Path:
        return self._written("hundred.m3u8", *(x.path for x in self.known[:100]))

    @cached_property
    def laptop(self) -> Path:
        """The export of a small library, whose listens fall among the latest here."""
        generate(self.folder / "laptop", 200, seed=1)
        with Library(self.folder / "laptop") as library:
            library.export(path := self.folder / "laptop.zip", analysis=False)
        return path

    @cached_property
    def music(self) -> Path:
        """A folder of pieces just long enough for a list, as many as training needs."""
        (folder := self.folder / "music").mkdir()
        for n, piece in enumerate(islice(cycle(DEMO), 2 * LEAST)):
            short = replace(piece, title=f"{piece.title} {n}", form="VCV", seed=n)
            write_piece(short, folder / f"{n}.flac")
        return folder

    @property
    def scanned(self) -> Path:
        """That folder, as a part of the library."""
        if self.music not in self.library.folders():
            self.library.scan(self.music)
        return self.music

    @cached_property
    def real(self) -> list[Track]:
        """Its tracks, the calmest first."""
        return sorted(
            self.library.playlist(within=self.scanned, remember=False).tracks,
            key=lambda x: x.arousal,
        )

    @cached_property
    def mpd(self) -> RealMpd:
        return self.enter_context(real_mpd(self.scanned))

    @cached_property
    def subsonic(self) -> Supysonic:
        return self.enter_context(Supysonic(self.scanned, self.folder / "subsonic"))

    def file_examples(self) -> None:
        self.library.activities.add("sleep", *self.real[:LEAST])
        self.library.activities.add("running", *self.real[LEAST:])

    def drop_caches(self) -> None:
        self.stop()
        shelf.snapshots(self.library.database).drop()

    def drop_backups(self) -> None:
        shutil.rmtree(self.library.database.backups)

    def lose_store(self) -> None:
        self.library.close()
        self.library.home.database.write_bytes(b"")

    def _written(self, name: str, *lines: str) -> Path:
        (path := self.folder / name).write_text("\n".join(lines))
        return path
