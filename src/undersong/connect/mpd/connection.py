"""A connection to MPD, whose every failure is one sentence."""

import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self

import mpd

from undersong.connect.mpd.address import Address
from undersong.domain.errors import UndersongError, cause
from undersong.names import one_line

Command = Sequence[str | int | float | tuple[int, ...]]
"""A command's name and its arguments. A tuple is a range of positions."""

_TIMEOUT_S = 10.0
# Filter expressions came with this version.
_OLDEST = (0, 21)
# MPD hangs up rather than send over 8 MiB, unless it is set otherwise. We ask for 2 at most.
_LARGEST_MIB = 16
_PASSWORD_CURE = "set MPD_HOST=PASSWORD@HOST"


class MpdError(UndersongError):
    """MPD cannot be used as things stand. Connect again before asking it anything more."""


class RefusedError(MpdError):
    """MPD would not carry out one command, and the connection is still good."""


class NotFoundError(RefusedError):
    """MPD has no such song, folder, playlist or entry in its queue."""


def sayable(text: str) -> bool:
    """Whether the protocol can carry it: it has no way to escape the end of a line."""
    return not any(x in "\n\r\0" or "\ud800" <= x <= "\udfff" for x in text)


class Connection:
    """For one thread, but for `interrupt`. MPD drops one that says nothing for a minute."""

    def __init__(self, address: Address, timeout_s: float | None = None) -> None:
        self.address = address
        self._client = _Client()
        self._client.timeout = timeout_s or _usual_timeout_s()
        try:
            with self._explained():
                self._client.connect(address.host, address.port)
                self.version = tuple(map(int, self._client.mpd_version.split(".")))
            if self.version < _OLDEST:
                raise MpdError(f"MPD at {address} is too old; Undersong needs 0.21 or later.")
            if address.password:
                self.call("password", address.password)
            self.call("status")  # Without a password that it needs, this is the first to fail.
        except MpdError:
            self.close()
            raise

    def call(self, name: str, *arguments: str | float | tuple[int, ...]) -> Any:
        """The reply to one command, as python-mpd2 parses it: every value is text."""
        _check(arguments)
        with self._explained():
            return getattr(self._client, name)(*arguments)

    def batch(self, commands: Sequence[Command]) -> list[Any]:
        """The replies to commands that no other client can come between.

        The first that fails ends it, and those before it stand. MPD takes 2 MB of them at most.
        """
        for command in commands:
            _check(command)
        with self._explained():
            self._client.command_list_ok_begin()
            for name, *arguments in commands:
                getattr(self._client, str(name))(*arguments)
            return list(self._client.command_list_end())

    def interrupt(self) -> None:
        """From any thread, end a call that is waiting, such as `idle`, with an `MpdError`."""
        with suppress(OSError):
            self._client.line.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        with suppress(OSError):
            self._client.disconnect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        at = f"MPD at {self.address}"
        try:
            yield
        except mpd.CommandError as error:
            raise _refusal(at, error) from None
        except _FloodError:
            raise MpdError(f"{at} sent over {_LARGEST_MIB} MiB; check the address.") from None
        except TimeoutError:
            raise MpdError(f"{at} does not answer; check the address, and that it runs.") from None
        except socket.gaierror:
            raise MpdError(f"{at} cannot be found; check the name of its host.") from None
        except (mpd.ConnectionError, ConnectionResetError, BrokenPipeError):
            raise MpdError(f"{at} closed the connection; check that it runs.") from None
        except OSError as error:
            raise MpdError(
                f"{at} cannot be reached ({cause(error)}); start it, or check the address."
            ) from None
        except (mpd.MPDError, ValueError):
            raise MpdError(f"{self.address} does not answer as MPD; check the address.") from None


class _FloodError(Exception):
    pass


class _Metered(socket.socket):
    """The library would read a reply without end until memory is full."""

    _unbroken_bytes = 0

    def send(self, *arguments: Any) -> int:
        self._unbroken_bytes = 0
        return super().send(*arguments)

    def recv_into(self, *arguments: Any, **options: Any) -> int:
        count = super().recv_into(*arguments, **options)
        self._unbroken_bytes += count
        if self._unbroken_bytes > _LARGEST_MIB * 2**20:
            raise _FloodError
        return count


class _Client(mpd.MPDClient):  # type: ignore[misc]
    line: socket.socket

    def connect(self, host: str, port: int | None) -> None:
        super().connect(host, port)
        self.line = self._sock

    def _connect_tcp(self, host: str, port: int) -> socket.socket:
        # The library's own asks for AI_ADDRCONFIG, which hides ::1 on a network without IPv6.
        line = _Metered(fileno=socket.create_connection((host, port), self.timeout).detach())
        line.settimeout(self.timeout)
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return line


def _usual_timeout_s() -> float:
    """MPD asks every client to obey this variable, which counts whole seconds."""
    given = os.environ.get("MPD_TIMEOUT", "")
    return (len(given) < 6 and given.isdecimal() and int(given)) or _TIMEOUT_S


def _check(arguments: Command) -> None:
    if not all(sayable(x) for x in arguments if isinstance(x, str)):
        raise RefusedError("MPD takes only names of one line in UTF-8; choose another.")


def _refusal(at: str, error: mpd.CommandError) -> MpdError:
    codes = mpd.FailureResponseCode
    if error.errno is codes.PASSWORD:
        return MpdError(f"{at} refused the password; {_PASSWORD_CURE} with the right one.")
    # The same code also answers a command that is forbidden to everybody.
    if error.errno is codes.PERMISSION and "permission" in error.msg:
        return MpdError(f"{at} needs a password that allows `{error.command}`; {_PASSWORD_CURE}.")
    kind = NotFoundError if error.errno is codes.NO_EXIST else RefusedError
    said = one_line(error.msg or str(error)).rstrip(".")
    return kind(f"{at} refused `{error.command}` ({said}); see its log and mpd.conf.")
