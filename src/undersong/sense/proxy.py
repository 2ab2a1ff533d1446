"""Host names of web activity, from an HTTP proxy on loopback (section 4.1).

HTTPS passes through as an opaque tunnel. Nothing is decrypted, cached or logged.
"""

import asyncio
import random
import socket
import threading
from asyncio import StreamReader, StreamWriter
from collections.abc import Callable
from contextlib import closing, suppress
from ipaddress import ip_address
from math import inf
from time import monotonic
from urllib.parse import urlsplit

from undersong.domain.concentration import Aspect, Kind
from undersong.sense.source import Inbox, Report, Reports, SourceError

_LOOPBACK = "127.0.0.1"
# Below the ranges from which systems give ports to outgoing connections.
_PORTS = range(20_000, 32_768)
# A page fetches from dozens of hosts at once. The first is the one that was visited.
_BURST_S = 3.0
_PATIENCE_S = 30
# Each address of a host gets this long, so that a dead IPv6 route does not use up our patience.
_CONNECT_S = 5
_CHUNK = 2**16
_END_OF_HEAD = b"\r\n\r\n"
_HOP_HEADERS = (b"connection:", b"keep-alive:", b"proxy-")


def free_port() -> int:
    for port in random.sample(_PORTS, 100):
        with suppress(OSError), socket.create_server((_LOOPBACK, port)):
            return port
    raise SourceError("No port is free for the proxy; turn sensing on without it.")


def is_elsewhere(address: str, _port: int) -> bool:
    """False for loopback and link-local addresses, whose services trust whoever reaches them."""
    ip = ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return not (ip.is_loopback or ip.is_unspecified or ip.is_link_local or ip.is_multicast)


class Proxy:
    name = "web proxy"
    every_s = 3.0

    def __init__(self, port: int, permits: Callable[[str, int], bool] = is_elsewhere) -> None:
        self._port, self._permits = port, permits
        self._inbox = Inbox()
        self._visited = -inf

    def watch(self) -> Reports:
        try:
            listener = socket.create_server((_LOOPBACK, self._port))
        except OSError as error:
            raise SourceError(
                f"Another program has port {self._port}; close it, or take the proxy out of your "
                "browser's settings."
            ) from error
        stop = threading.Event()
        thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(listener, stop)), name="proxy", daemon=True
        )
        with listener:
            thread.start()
            try:
                while thread.is_alive():
                    yield Report(Aspect.WEB, self._inbox.take())
                raise SourceError("The proxy stopped; it will be started again.")
            finally:
                stop.set()
                thread.join()

    async def _serve(self, listener: socket.socket, stop: threading.Event) -> None:
        # asyncio's own handler would log the addresses of a failed connection.
        asyncio.get_running_loop().set_exception_handler(lambda _loop, _context: None)
        with closing(await asyncio.start_server(self._converse, sock=listener)):
            while not stop.is_set():
                await asyncio.sleep(1)

    async def _converse(self, client: StreamReader, reply: StreamWriter) -> None:
        with closing(reply), suppress(OSError, EOFError, asyncio.LimitOverrunError):
            try:
                async with asyncio.timeout(_PATIENCE_S):
                    host, port, head = _parse(await client.readuntil(_END_OF_HEAD))
                    server, request = await self._connect(host, port)
            except (ValueError, asyncio.LimitOverrunError):
                reply.write(_refusal("400 Not a request for a proxy"))
            except PermissionError:
                reply.write(_refusal("403 This proxy does not lead to this computer"))
            except OSError:
                reply.write(_refusal("502 The site could not be reached"))
            else:
                self._note(host)
                with closing(request):
                    if head:
                        request.write(head)
                    else:
                        reply.write(b"HTTP/1.1 200 Connected" + _END_OF_HEAD)
                    upload = asyncio.create_task(_relay(client, request))
                    try:
                        if head:
                            await _relay_heads(server, reply)
                        await _relay(server, reply)
                    finally:
                        upload.cancel()

    async def _connect(self, host: str, port: int) -> tuple[StreamReader, StreamWriter]:
        """Connects to the very addresses it checked, since a name may resolve anew."""
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        addresses = [str(entry[4][0]) for entry in found]
        if not (permitted := [address for address in addresses if self._permits(address, port)]):
            raise PermissionError
        for address in permitted[:-1]:
            with suppress(OSError):
                return await asyncio.wait_for(asyncio.open_connection(address, port), _CONNECT_S)
        return await asyncio.open_connection(permitted[-1], port)

    def _note(self, host: str) -> None:
        if monotonic() - self._visited >= _BURST_S:
            self._visited = monotonic()
            self._inbox.put(Kind.WEB, host)


def _parse(head: bytes) -> tuple[str, int, bytes]:
    """The host, the port, and the head to send there, which is empty for a tunnel."""
    line, *headers = head.removesuffix(_END_OF_HEAD).split(b"\r\n")
    method, target, version = line.decode("latin-1").split(" ")
    tunnel = method == "CONNECT"
    url = urlsplit(f"//{target}" if tunnel else target)
    if not url.hostname or not (url.port if tunnel else url.scheme == "http"):
        raise ValueError
    path = "/" + target[len(f"http://{url.netloc}") :].removeprefix("/")
    line = f"{method} {path} {version}".encode("latin-1")
    return url.hostname, url.port or 80, b"" if tunnel else _closing(line, headers)


def _closing(line: bytes, headers: list[bytes]) -> bytes:
    """A head that ends its connection, so that no request for one host is sent to another."""
    kept = [header for header in headers if not header.lower().startswith(_HOP_HEADERS)]
    return b"\r\n".join([line, *kept, b"Connection: close"]) + _END_OF_HEAD


def _refusal(status: str) -> bytes:
    body = status.encode()
    return _closing(b"HTTP/1.1 " + body, [b"Content-Length: %d" % len(body)]) + body


async def _relay_heads(server: StreamReader, reply: StreamWriter) -> None:
    # Any number of interim responses, such as 100 Continue, may come first.
    while (head := await server.readuntil(_END_OF_HEAD)).partition(b" ")[2].startswith(b"1"):
        reply.write(head)
        await reply.drain()
    line, *headers = head.removesuffix(_END_OF_HEAD).split(b"\r\n")
    reply.write(_closing(line, headers))


async def _relay(source: StreamReader, sink: StreamWriter) -> None:
    try:
        while chunk := await source.read(_CHUNK):
            sink.write(chunk)
            await sink.drain()
        sink.write_eof()
    except OSError:
        sink.close()
