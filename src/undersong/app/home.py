"""The data folder. Quick to import, because `undersong skip` needs it and little else."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from undersong.domain.errors import UndersongError, cause
from undersong.domain.remote import server_of

Folder = str | os.PathLike[str]

DEFAULT_PROFILE = "default"

_OWN_NAMES = (
    "library.",
    "scan.",
    "server.",
    "backups",
    "cache",
    "demo",
    "sensing",
    "accounts.",
    "secrets.",
    ".",
)


def absolute(path: Folder) -> Path:
    """A path as the listener typed it. Unlike pathlib, this lets "~Music" be a folder's name."""
    if "\0" in os.fspath(path):
        raise UndersongError("No path can hold a null character; check the name.")
    if server_of(path):
        return Path(path)
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111


@dataclass(frozen=True, slots=True)
class Address:
    """Where the data folder's server listens. It is kept, so that a bookmark goes on working."""

    port: int
    token: str


@dataclass(frozen=True, slots=True)
class Home:
    path: Path

    @classmethod
    def at(cls, path: Folder | None = None) -> "Home":
        """The named folder, or else `UNDERSONG_HOME`, or else the platform's place for data."""
        if not (path := path or os.environ.get("UNDERSONG_HOME")):
            from platformdirs import user_data_dir

            path = user_data_dir("undersong", appauthor=False)
        return cls(absolute(path))

    @property
    def database(self) -> Path:
        return self.path / "library.db"

    @property
    def scan_lock(self) -> Path:
        return self.path / "scan.lock"

    @property
    def server_lock(self) -> Path:
        return self.path / "server.lock"

    @property
    def cache(self) -> Path:
        return self.path / "cache"

    @property
    def demo(self) -> "Home":
        return Home(self.path / "demo")

    def create(self) -> None:
        """Make sure that the folder exists, and that only its owner can read what we keep there."""
        try:
            if not self.database.exists():
                self.check_disk()
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A folder that others use too, such as /tmp, is not ours to close.
            if all(entry.name.startswith(_OWN_NAMES) for entry in self.path.iterdir()):
                self.path.chmod(0o700)
            if not self.database.exists():
                self.database.touch(mode=0o600)
        except OSError as error:
            raise UndersongError(
                f"{self.path} cannot be the data folder ({cause(error)}); name another with --home."
            ) from error
        self._take_in_caches()

    def check_disk(self) -> None:
        """SQLite's log is indexed in shared memory, which no share passes between computers."""
        from undersong.connect.mounts import is_share

        if is_share(self.path.resolve()):
            raise UndersongError(
                f"{self.path} is on a network share, where the store can be damaged; keep the data "
                "folder on this computer's own disk, and name it with --home or UNDERSONG_HOME."
            )

    def _take_in_caches(self) -> None:
        """A service or a container may have no home folder, and would compile on every run."""
        if not os.access(os.environ.get("XDG_CACHE_HOME") or absolute("~"), os.W_OK):
            os.environ.setdefault("NUMBA_CACHE_DIR", str(self.path / ".numba"))
            os.environ.setdefault("MPLCONFIGDIR", str(self.path / ".matplotlib"))

    def is_served(self) -> bool:
        """Whether a server runs. Its address outlives it, and a stranger may have that port."""
        from filelock import FileLock, Timeout

        if not self.server_lock.exists():
            return False
        try:
            with FileLock(self.server_lock, blocking=False):
                return False
        except Timeout:
            return True

    def address(self) -> Address | None:
        try:
            return Address(**json.loads((self.path / "server.json").read_text()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def save_address(self, address: Address) -> None:
        write_privately(self.path / "server.json", asdict(address))


def write_privately(path: Path, content: object) -> None:
    """As JSON, whole or not at all, and for its owner's eyes only."""
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    with draft.open("wb") as file:
        file.write(json.dumps(content).encode())
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
