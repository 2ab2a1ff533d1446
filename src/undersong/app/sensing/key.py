"""The hash key, in a vault of its own, so that it is erased along with all that sensing keeps."""

import secrets
from contextlib import suppress
from pathlib import Path

from undersong.app.vault import LockedError, Vault

SERVICE = "undersong-sensing"


def obtain(path: Path) -> bytes | None:
    """The key, made if need be. None while it lies in a keyring that does not answer."""
    vault = Vault(path, SERVICE)
    with suppress(LockedError):
        if kept := vault.get("key"):
            with suppress(ValueError):  # A damaged key is as good as lost.
                return bytes.fromhex(kept)
        key = secrets.token_bytes(32)
        vault.put("key", key.hex(), attended=False)
        return key
    return None


def destroy(path: Path) -> bool:
    """Take the key out of the keyring. False if it is there and the keyring does not answer."""
    return Vault(path, SERVICE).drop("key")
