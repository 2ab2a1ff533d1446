"""The way from the demo to the listener's own music, which has a data folder of its own."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from undersong.app import folders
from undersong.app.home import Address, Folder, Home, absolute
from undersong.app.library import Library
from undersong.domain.errors import UndersongError


@dataclass(slots=True)
class Welcome:
    own: Home
    stop_demo: Callable[[], object]
    chosen: Path | None = None
    """Once it is set, whoever started the demo starts the listener's own player."""

    def choose(self, folder: Folder) -> Address:
        """Add the folder to the listener's library, whose player takes over the demo's port."""
        if self.own.is_served():
            raise UndersongError("Your own player is running already; add the folder there.")
        if absolute(folder).resolve().is_relative_to(self.own.demo.path.resolve()):
            raise UndersongError("That is the demo's own music; choose a folder of yours.")
        with Library(self.own.path) as library:
            (chosen,) = folders.remember(library.database, [folder])
        demo, last = self.own.demo.address(), self.own.address()
        assert demo, "The demo is being served."
        address = Address(demo.port, last.token if last else secrets.token_urlsafe(24))
        self.own.save_address(address)
        self.chosen = chosen
        return address
