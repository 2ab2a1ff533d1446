"""The folder that holds all that sensing keeps, so that erasing is removing it."""

import json
from dataclasses import asdict, dataclass

from undersong.app.home import Home, write_privately


@dataclass(frozen=True, slots=True)
class Settings:
    profile: str | None = None
    """Whose work is sensed. None when sensing is off."""
    proxy: bool = False
    port: int | None = None
    """The proxy's. It is kept while the proxy is off, since a browser's settings name it."""

    @property
    def proxy_port(self) -> int | None:
        return self.port if self.proxy else None


class Folder:
    def __init__(self, home: Home) -> None:
        self.path = home.path / "sensing"
        self.database = self.path / "counts.db"
        self.key = self.path / "key.json"
        self._settings = self.path / "settings.json"

    def settings(self) -> Settings:
        """What cannot be read means off."""
        try:
            return Settings(**json.loads(self._settings.read_text()))
        except (OSError, ValueError, TypeError):
            return Settings()

    def save(self, settings: Settings) -> None:
        self.path.mkdir(mode=0o700, exist_ok=True)
        write_privately(self._settings, asdict(settings))
