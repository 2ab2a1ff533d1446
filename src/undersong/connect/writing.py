"""Writing a file whole or not at all, on whatever drive or device it lies."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """In one step, so that a full disk leaves the old file whole and a hard link is let be."""
    draft = path.with_name(f".undersong-{secrets.token_hex(4)}.new")
    try:
        write_new(draft, [content])
        with suppress(OSError):  # There may be no old file, and FAT has no modes.
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_new(path: Path, blocks: Iterable[bytes]) -> None:
    """Make a file that is not there yet, and return once it is on the disk."""
    with path.open("xb") as file:
        file.writelines(blocks)
        file.flush()
        try:
            os.fsync(file.fileno())
        except OSError as error:
            # A phone that is mounted over MTP knows no such request, and sends the file on closing.
            if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS):
                raise
