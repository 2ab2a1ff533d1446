"""The hash key: in the system's keyring where there is one, and otherwise in a file of its own.

The file names the keyring's entry, or holds the key.
"""

import json
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from undersong.app.home import write_privately

SERVICE = "undersong-sensing"
# A locked keyring waits for its password for as long as it takes.
_PATIENCE_S = 3.0


def obtain(path: Path) -> bytes | None:
    """The key, made if need be. None while it lies in a keyring that does not answer."""
    entry = _entry(path)
    if "key" in entry:
        return bytes.fromhex(entry["key"])
    if "account" in entry:
        kept = _ask(lambda keyring: keyring.get_password(SERVICE, entry["account"]) or "")
        if kept != "":
            return bytes.fromhex(kept) if kept else None
    account, key = secrets.token_hex(8), secrets.token_hex(32)

    def keep(keyring: Any) -> str | None:
        keyring.set_password(SERVICE, account, key)
        # Some backends accept a secret and keep nothing.
        return key if keyring.get_password(SERVICE, account) == key else None

    # The account is noted either way, since a slow keyring may yet take the key.
    write_privately(path, {"account": account} | ({} if _ask(keep) else {"key": key}))
    return bytes.fromhex(key)


def destroy(path: Path) -> bool:
    """Take the key out of the keyring. False if it is there and the keyring does not answer."""
    if "account" not in (entry := _entry(path)):
        return True

    def delete(keyring: Any) -> str:
        if keyring.get_password(SERVICE, entry["account"]):
            keyring.delete_password(SERVICE, entry["account"])
        return "gone"

    return bool(_ask(delete)) or "key" in entry


def _entry(path: Path) -> dict[str, str]:
    try:
        entry = dict(json.loads(path.read_text()))
        bytes.fromhex(entry.get("key", ""))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
    return entry


def _ask(question: Callable[[Any], str | None]) -> str | None:
    """The keyring's answer, or None if there is no keyring, or it fails, or it hangs."""
    answers: list[str | None] = []

    def ask() -> None:
        with suppress(Exception):  # Each backend raises errors of its own.
            import keyring

            answers.append(question(keyring))

    thread = threading.Thread(target=ask, name="keyring", daemon=True)
    thread.start()
    thread.join(_PATIENCE_S)
    return answers[0] if answers else None
