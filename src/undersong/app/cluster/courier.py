"""Taking orders to a worker as Dask's tasks, and bringing back the answers."""

import asyncio
import pickle
from concurrent.futures import CancelledError
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker

from undersong.app import jobs
from undersong.app.cluster.fitness import UnfitError, complaint
from undersong.app.cluster.remote import Order, unpack
from undersong.app.cluster.roster import Member, Roster

Answer = tuple[Any, BaseException | None] | None
"""A job's result and its error, or None if the worker was lost."""

# A task costs Dask more than it costs to read a file's tags, so readings that come together share
# one. A scan has 32 in flight for each thread, which then still has several tasks.
_READINGS_A_TASK, _GATHERING_S = 8, 0.01


class Courier:
    """It lives on the client's event loop."""

    def __init__(self, client: Client, roster: Roster) -> None:
        self._client, self._roster = client, roster
        self._gathering: dict[Member, tuple[list[Order], asyncio.Task[list[Answer]]]] = {}

    async def deliver(self, member: Member, order: Order) -> Answer:
        member.jobs += 1
        try:
            if order.job is jobs.read_label:
                return await self._in_company(member, order)
            return (await self._send(member, [order]))[0]
        finally:
            member.jobs -= 1

    async def _in_company(self, member: Member, order: Order) -> Answer:
        orders, answers = self._gathering.get(member) or self._gather(member)
        place = len(orders)
        orders.append(order)
        if len(orders) == _READINGS_A_TASK:
            del self._gathering[member]
        return (await answers)[place]

    def _gather(self, member: Member) -> tuple[list[Order], asyncio.Task[list[Answer]]]:
        async def send_soon() -> list[Answer]:
            await asyncio.sleep(_GATHERING_S)
            if len(orders) < _READINGS_A_TASK:
                del self._gathering[member]
            return await self._send(member, orders)

        orders: list[Order] = []
        self._gathering[member] = orders, asyncio.create_task(send_soon())
        return self._gathering[member]

    async def _send(self, member: Member, orders: list[Order]) -> list[Answer]:
        """The task is tied to the worker, since Dask would use any newcomer."""
        key, parcel = f"undersong.{orders[0].job.__name__}-{uuid4().hex}", pickle.dumps(orders)
        task = self._client.submit(pickle.loads, parcel, key=key, workers=[member.address])
        answer = asyncio.ensure_future(task.result())
        try:
            await asyncio.wait([answer, member.gone], return_when=asyncio.FIRST_COMPLETED)
            if answer.done() and not answer.cancelled() and all(packed := answer.result()):
                return list(map(unpack, packed))
        except (KilledWorker, CancelledError, OSError):
            pass
        except Exception as error:  # noqa: BLE001  # A job's own errors come as values.
            return [(None, UnfitError(complaint(error)))] * len(orders)
        finally:
            answer.cancel()
            task.release()  # type: ignore[no-untyped-call]
        self._roster.forget(member)
        return [None] * len(orders)
