"""Calling Open-Meteo within its limits, which all processes of a data folder share."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from undersong.connect.open_meteo.calls import LIMITS, Call, UnavailableError
from undersong.store.database import Database
from undersong.store.weather import calls

T = TypeVar("T")

PATIENT_S = 15.0
HURRIED_S = 0.8
"""For a call that music waits on."""

_OUR_SHARE = 0.9
"""Of each limit. The rest is for retries, and for others behind the same address."""
AFTER_FAILURE_S = 300


@dataclass(frozen=True, slots=True)
class Caller:
    database: Database
    now: datetime
    within_s: float = PATIENT_S
    insistent: bool = False
    """Whether to try even just after a failure, as when the listener has asked for it."""
    began: float = field(default_factory=time.monotonic)

    def ask(self, call: Call, read: Callable[[Mapping[str, Any]], T]) -> T:
        """What `read` makes of the reply, or an `UnavailableError`."""
        at = self.now.timestamp() + time.monotonic() - self.began
        self._take_turn(call, at)
        from undersong.connect.open_meteo import client

        try:
            answer = read(client.ask(call, within_s=self.within_s))
        except UnavailableError as error:
            until = at + (error.wait_s or AFTER_FAILURE_S)
            with self.database.write(durable=False) as db:
                pause = calls.Pause(until, error.wait_s is not None, str(error))
                calls.begin_pause(db, call.service, at, pause)
            raise
        with self.database.write(durable=False) as db:
            calls.end_pause(db, call.service)
        return answer

    def _take_turn(self, call: Call, at: float) -> None:
        with self.database.read() as db:
            pause = calls.pause(db, call.service, at)
        if pause and (pause.asked or not self.insistent):
            raise UnavailableError(pause.reason)
        with self.database.write(durable=False) as db:
            for span_s, limit in LIMITS.items():
                if calls.spent(db, at - span_s, at + span_s) + call.weight > limit * _OUR_SHARE:
                    raise UnavailableError("Open-Meteo allows no more requests for the moment")
            calls.spend(db, at, call.weight)
