"""Turning sensing on and off, and erasing it. While it is off, every call does nothing."""

import shutil
import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from undersong.app.home import Home
from undersong.app.sensing import key
from undersong.app.sensing.folder import Folder, Settings
from undersong.app.sensing.sources import Sources, usual_sources
from undersong.domain.clock import Clock, local_time
from undersong.domain.concentration import LEVELS, Reading, Status, Stretch
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Concentration

if TYPE_CHECKING:
    from undersong.app.sensing.watch import Watch


class Sensing:
    """Call it from any thread. Only switching waits for anything, and it holds up no other call."""

    def __init__(
        self,
        home: Home,
        *,
        clock: Clock = local_time,
        sources: Sources = usual_sources,
    ) -> None:
        self._home, self._folder, self._clock, self._sources = home, Folder(home), clock, sources
        self._switching = threading.RLock()
        self._watch: Watch | None = None

    def resume(self) -> None:
        """Start the sources, if the listener left sensing on."""
        self._start(resumed=True)

    def _start(self, *, resumed: bool) -> None:
        with self._switching:
            settings = self._folder.settings()
            if settings.profile is not None and not self._on:
                from undersong.app.sensing.watch import Watch

                self.close()
                port = settings.proxy_port
                sources = self._sources(port)
                self._watch = Watch(
                    self._folder, settings.profile, port, sources, self._clock, resumed=resumed
                )

    def close(self) -> None:
        """Stop the sources and finish writing. The listener's choice stands for the next run."""
        with self._switching:
            watch, self._watch = self._watch, None
            if watch:
                watch.close()

    def turn_on(self, profile: str, *, proxy: bool = False) -> None:
        from undersong.sense.proxy import free_port

        with self._switching:
            before = self._folder.settings()
            settings = Settings(profile, proxy, before.port or (free_port() if proxy else None))
            if settings != before:
                self.close()
                self._home.create()
                self._save(settings)
            self._start(resumed=False)

    def turn_off(self) -> None:
        """Stop sensing, and keep what it has learnt."""
        with self._switching:
            self.close()
            if (settings := self._folder.settings()).profile is not None:
                self._save(replace(settings, profile=None))

    def erase(self) -> None:
        with self._switching:
            self.close()
            erase(self._home)

    @property
    def status(self) -> Status:
        return watch.status if (watch := self._on) else Status()

    def begin(self, stretch: str) -> None:
        """A track has started to sound. A stretch that was never ended is dropped."""
        if watch := self._on:
            watch.begin(stretch)

    def pause(self, paused: bool) -> None:
        if watch := self._on:
            watch.pause(paused)

    def reading(self) -> Reading:
        """Of the last two minutes of work, whatever was playing."""
        return watch.reading() if (watch := self._on) else Reading()

    def end(self) -> Stretch | None:
        """Judge and store the stretch that was begun, if one was."""
        return watch.end() if (watch := self._on) else None

    def answer(self, stretch: str, level: int) -> None:
        """Label an ended stretch. One that had no reading has no counts, and takes no label."""
        if level not in LEVELS:
            raise UndersongError(f"{level} is not a level of concentration; give 1 to 5.")
        if watch := self._on:
            watch.answer(stretch, level)

    def correct(self, concentration: Concentration | None) -> None:
        """Label the present, and read so for ten minutes. None withdraws a correction."""
        if watch := self._on:
            watch.correct(concentration)

    @property
    def _on(self) -> "Watch | None":
        watch = self._watch
        return watch if watch and not watch.stopped.is_set() else None

    def _save(self, settings: Settings) -> None:
        try:
            self._folder.save(settings)
        except OSError as error:
            raise UndersongError(
                f"{self._folder.path} cannot be written; check its owner and its disk."
            ) from error


def erase(home: Home) -> None:
    """Turn sensing off, and remove every profile's counts and answers, and the key.

    The estimator is never stored, only refitted from these. A running server notices and stops.
    """
    folder = Folder(home)
    # Moved aside first, so that a running server can add nothing while it is emptied.
    doomed = folder.path.with_suffix(".erased")
    try:
        destroyed = key.destroy(folder.key)
        if doomed.exists():
            shutil.rmtree(doomed)
        if folder.path.exists():
            shutil.rmtree(folder.path.rename(doomed))
    except OSError as error:
        raise UndersongError(
            f"{error.filename} could not be erased; delete it yourself."
        ) from error
    if not destroyed:
        raise UndersongError(
            "The counts and answers are erased, but the keyring did not answer; the key in it is "
            f"now useless, and you can delete it there under {key.SERVICE}."
        )
