"""A `Pool` whose workers are a Dask cluster's."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from typing import Any, NoReturn, Self, TypeVar

from distributed import Client

from undersong.app.cluster import connection
from undersong.app.cluster.courier import Courier
from undersong.app.cluster.dispatch import see_through
from undersong.app.cluster.fitness import edition, visible
from undersong.app.cluster.remote import Order
from undersong.app.cluster.roster import Roster

T = TypeVar("T")

_CANCEL_AGAIN_S = 0.5


class Cluster:
    """Entering connects, and leaving cancels what is in flight. Dask runs on a thread of its own.

    Once the scheduler is lost or no worker is left, every job ends in a `PoolError`.
    """

    _client: Client
    _courier: Courier
    _roster: Roster
    _keeping: "asyncio.Task[NoReturn]"

    def __init__(self, address: str, folders: Iterable[Path]) -> None:
        self._address, self._folders = address, list(folders)
        self._closing, self._opened = ExitStack(), AsyncExitStack()
        self._tasks: list[asyncio.Task[Any]] = []

    @property
    def count(self) -> int:
        """At least one, so that a scan has a job waiting for the first worker."""
        return max(self._roster.threads, 1)

    def submit(self, job: Callable[..., T], *arguments: object, timeout_s: float) -> Future[T]:
        order = Order(edition(), job, arguments, timeout_s)
        return asyncio.run_coroutine_threadsafe(self._run(order), self._loop)

    def __enter__(self) -> Self:
        # A server is no folder, and one that is offline here is no fault of a worker.
        folders = visible(self._folders)
        with ExitStack() as stack:
            self._loop = stack.enter_context(connection.loop_on_a_thread())
            # First, since Ctrl-C may come while the client is being connected.
            stack.callback(lambda: self._wait_for(self._close()))
            self._wait_for(self._open(folders))
            self._closing = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def _wait_for(self, step: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(step, self._loop).result()

    async def _open(self, folders: list[Path]) -> None:
        self._tasks += filter(None, [asyncio.current_task()])
        self._client = await connection.connect(self._address)
        self._opened.push_async_callback(connection.disconnect, self._client)
        self._roster = Roster(self._client, self._address, folders)
        self._opened.callback(self._roster.disband)
        self._courier = Courier(self._client, self._roster)
        self._keeping = asyncio.create_task(self._roster.keep())
        self._tasks.append(self._keeping)

    async def _close(self) -> None:
        # A call to Dask may swallow a cancellation that comes just as it ends.
        while running := [task for task in self._tasks if task.cancel()]:
            await asyncio.wait(running, timeout=_CANCEL_AGAIN_S)
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._opened.aclose()

    async def _run(self, order: Order) -> Any:
        job = asyncio.create_task(see_through(self._courier, self._roster, order))
        try:
            await asyncio.wait([job, self._keeping], return_when=asyncio.FIRST_COMPLETED)
            return (job if job.done() else self._keeping).result()
        finally:
            job.cancel()
