"""Named secrets: in the system's keyring where there is one, and otherwise in an owner-only file.

For each name, the file tells the keyring's entry, or holds the secret.
"""

import json
import secrets
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from filelock import FileLock

from undersong.app.home import write_privately
from undersong.domain.errors import UndersongError
from undersong.store.database import Database

# A locked keyring waits for its password for as long as it takes. Whoever has just given a secret
# is there to type that too.
_PATIENCE_S, _TYPING_S = 3.0, 60.0
_NO_KEYRING = "PYTHON_KEYRING_BACKEND=keyring.backends.null.Keyring"


class LockedError(UndersongError):
    def __init__(self, otherwise: str = "and try again") -> None:
        super().__init__(f"The keyring does not answer; unlock it, {otherwise}.")


@dataclass(frozen=True, slots=True)
class Vault:
    path: Path
    service: str
    """What the keyring lists its entries under."""

    @classmethod
    def of(cls, database: Database) -> Self:
        """The one for the servers of this library."""
        return cls(database.path.with_name("secrets.json"), "undersong")

    def get(self, name: str) -> str | None:
        """None if there is no such secret. A keyring that holds it may raise `LockedError`."""
        entry = self._entries().get(name, {})
        if "secret" in entry or "account" not in entry:
            return entry.get("secret")
        kept = _ask(lambda keyring: keyring.get_password(self.service, entry["account"]) or "")
        if kept is None:
            raise LockedError
        return kept or None

    def put(self, name: str, secret: str, *, attended: bool = True) -> None:
        """A locked keyring raises `LockedError`, for it is no reason to write a secret out."""
        if (account := self._entries().get(name, {}).get("account")) is None:
            # Beforehand, since a keyring that is too slow may yet take the secret.
            self._note(name, {"account": (account := secrets.token_hex(8))})

        def keep(keyring: Any) -> str | None:
            keyring.set_password(self.service, account, secret)
            # Some backends accept a secret and keep nothing.
            return "kept" if keyring.get_password(self.service, account) == secret else None

        try:
            kept = _ask(keep, attended=attended)
        except LockedError:
            raise LockedError(f"or set {_NO_KEYRING} to use a file") from None
        self._note(name, {"account": account} | ({} if kept else {"secret": secret}))

    def drop(self, name: str) -> bool:
        """Forget a secret. False if it stays in a keyring that does not answer."""
        if (entry := self._entries().get(name)) is None:
            return True

        def delete(keyring: Any) -> str:
            if keyring.get_password(self.service, entry["account"]):
                keyring.delete_password(self.service, entry["account"])
            return "gone"

        gone = "secret" in entry
        with suppress(LockedError):
            gone |= bool(_ask(delete))
        self._note(name, None)
        return gone

    def keep_only(self, kind: str, wanted: Collection[str]) -> bool:
        """`drop` every other name that begins with `kind`. False if any stays in the keyring."""
        spent = (name for name in self._entries() if name.startswith(kind) and name not in wanted)
        return False not in list(map(self.drop, spent))

    def _entries(self) -> dict[str, dict[str, str]]:
        try:
            return {name: dict(x) for name, x in dict(json.loads(self.path.read_text())).items()}
        except (FileNotFoundError, ValueError, TypeError):
            return {}

    def _note(self, name: str, entry: dict[str, str] | None) -> None:
        with FileLock(self.path.with_suffix(".lock"), mode=0o600):
            entries = self._entries() | {name: entry}
            write_privately(self.path, {name: x for name, x in entries.items() if x})


def _ask(question: Callable[[Any], str | None], *, attended: bool = False) -> str | None:
    """The keyring's answer, or None if there is none that works. Raises `LockedError`."""
    import keyring.errors

    answers: list[str | None] = []

    def ask() -> None:
        try:
            with suppress(keyring.errors.KeyringLocked):
                answers.append(question(keyring))
        except Exception:  # noqa: BLE001  # Each backend raises errors of its own.
            answers.append(None)

    thread = threading.Thread(target=ask, name="keyring", daemon=True)
    thread.start()
    thread.join(_TYPING_S if attended else _PATIENCE_S)
    if not answers:
        raise LockedError
    return answers[0]
