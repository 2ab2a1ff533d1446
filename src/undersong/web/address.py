"""Taking the data folder's port."""

import errno
import secrets
import socket
from contextlib import suppress

from undersong.app.home import Address, Home
from undersong.domain.errors import UndersongError

_FIRST_PORT = 8437


def listen(home: Home, port: int | None) -> tuple[socket.socket, Address]:
    """Listen on loopback: on this port, or else on last time's, or if that is taken on any."""
    last = home.address() or Address(_FIRST_PORT, secrets.token_urlsafe(24))
    listener = None
    if port is None:
        with suppress(UndersongError):
            listener = _bind(last.port)
    listener = listener or _bind(port or 0)
    # Connections inherit this. Without it, a small answer can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = Address(listener.getsockname()[1], last.token)
    if address != home.address():
        home.save_address(address)
    return listener, address


def _bind(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = "is in use by another program" if error.errno == errno.EADDRINUSE else "is reserved"
        raise UndersongError(f"Port {port} {cause}; choose another with --port.") from error
