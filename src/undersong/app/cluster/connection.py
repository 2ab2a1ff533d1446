"""Reaching a scheduler, with Dask's own settings for TLS and patience."""

import asyncio
import logging
import ssl
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import cache
from urllib.parse import urlsplit

import dask.config
from dask.utils import parse_timedelta
from distributed import Client
from distributed.versions import VersionMismatchWarning

from undersong.app.workers import PoolError
from undersong.connect.internet import leads_out

# Dask tries a closed port until its time is up, which should not be long for a mistyped address.
_CONNECT_S = 10.0
_FAREWELL_S = 2.0
_THREAD = "undersong.cluster"
_SECURE, _REQUIRE_TLS = ("tls://", "wss://"), "distributed.comm.require-encryption"

_CHECK_ADDRESS = "give the address that `dask scheduler` prints, such as tcp://HOST:8786"
_CHECK_TLS = "check the certificates under `distributed.comm.tls` in Dask's configuration"


def patience_s() -> float:
    """How long to bear a silence, or having no worker: 30 s unless Dask is told otherwise."""
    return float(parse_timedelta(dask.config.get("distributed.comm.timeouts.connect")))


@contextmanager
def loop_on_a_thread() -> Iterator[asyncio.AbstractEventLoop]:
    """Leaving cancels every task that is still on it."""
    started: Future[asyncio.AbstractEventLoop] = Future()
    leaving = asyncio.Event()

    async def serve() -> None:
        started.set_result(asyncio.get_running_loop())
        await leaving.wait()

    thread = threading.Thread(target=asyncio.run, args=(serve(),), name=_THREAD, daemon=True)
    thread.start()
    try:
        yield started.result()
    finally:
        started.result().call_soon_threadsafe(leaving.set)
        thread.join()


async def connect(address: str) -> Client:
    _hush_dask()
    _refuse_in_the_open(address)
    limit_s = min(_CONNECT_S, patience_s())
    try:
        async with AsyncExitStack() as on_failure:
            client = Client(  # type: ignore[no-untyped-call]
                address, asynchronous=True, set_as_default=False, name="undersong", timeout=limit_s
            )
            on_failure.push_async_callback(disconnect, client)
            # Dask's limit leaves out the handshake, which another service at that port never ends.
            await asyncio.wait_for(client, 1.5 * limit_s)
            on_failure.pop_all()
    # What a stranger's answer or a bad setting makes Dask raise is of no one kind.
    except Exception as error:
        raise PoolError(f"The scheduler at {address} {_trouble(address, error)}.") from error
    return client


async def disconnect(client: Client) -> None:
    """The scheduler then cancels the client's tasks. One that is lost is not waited for."""
    try:
        with suppress(OSError):
            await client.close(timeout=_FAREWELL_S)  # type: ignore[no-untyped-call]
    finally:
        # Or else Dask would try again when the client is collected, on a loop that is gone.
        client.status = "closed"


def lost(address: str) -> PoolError:
    return PoolError(
        f"The scheduler at {address} was lost; scan again when it is back, "
        "which goes on from what was analysed."
    )


def _refuse_in_the_open(address: str) -> None:
    """Whoever sits on the way could send us pickles. Dask's own setting is None until it is set."""
    if address.startswith(_SECURE) or dask.config.get(_REQUIRE_TLS) is False:
        return
    with suppress(ValueError):  # Dask says what is wrong with such an address.
        if leads_out(urlsplit(f"//{address.rpartition('://')[2]}").hostname or ""):
            raise PoolError(
                f"The scheduler at {address} would be reached unencrypted across the internet; use "
                f"tls://, or on a network of your own set Dask's `{_REQUIRE_TLS}` to false."
            )


@cache
def _hush_dask() -> None:
    """Its tables of versions and tracebacks of closed connections add nothing to our sentences."""
    warnings.filterwarnings("ignore", category=VersionMismatchWarning)
    for name in ("distributed.client", "distributed.batched"):
        logging.getLogger(name).addFilter(lambda record: record.threadName != _THREAD)


def _trouble(address: str, error: BaseException) -> str:
    secure = address.startswith(_SECURE)
    match error:
        case ssl.SSLCertVerificationError():
            return f"is not trusted ({error.verify_message}); {_CHECK_TLS}"
        case ssl.SSLError() | FileNotFoundError() | PermissionError():
            return f"cannot be reached over TLS ({error.strerror}); {_CHECK_TLS}"
        case OSError(__cause__=ssl.SSLError() as reason):
            return _trouble(address, reason)
        case TypeError() if secure:
            return f"needs TLS, which is not set up here; {_CHECK_TLS}"
        case RuntimeError() if "encryption required" in str(error):
            return "would be reached unencrypted, which Dask is set to refuse; use tls://"
        case ValueError():
            return f"cannot be reached ({error}); {_CHECK_ADDRESS}"
        case _:
            return f"does not answer; {_CHECK_ADDRESS}{f', and {_CHECK_TLS}' if secure else ''}"
