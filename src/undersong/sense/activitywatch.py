"""Windows, web tabs, absence and totals of input, from a running ActivityWatch.

Its events carry titles and URLs. Only an application's name and a host leave this module.
"""

import os
import socket
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, urlsplit

import httpx

from undersong.domain.concentration import Aspect, Kind, Operation
from undersong.sense.source import Report, Reports, SourceError

ADDRESS_VARIABLE = "UNDERSONG_ACTIVITYWATCH"
_DEFAULT_ADDRESS = "http://127.0.0.1:5600"

# What each type of bucket shows, and for how many seconds after its last event its watcher is
# taken to be running. The watcher of absence is silent for its first three idle minutes.
_BUCKETS = {
    "currentwindow": (Aspect.WINDOWS, 60),
    "afkstatus": (Aspect.PRESENCE, 240),
    "web.tab.current": (Aspect.WEB, 300),
    "os.hid.input": (Aspect.INPUT, 60),
}
# Watchers send a few events in the time between two reports.
_LATEST = 12
_TIMEOUT_S = 2
# More keys or clicks than this in one five-second total were not made by hand.
_MOST_INPUTS = 200


class ActivityWatch:
    name = "ActivityWatch"
    every_s = 5.0

    def __init__(self, address: str | None = None) -> None:
        address = address or os.environ.get(ADDRESS_VARIABLE) or _DEFAULT_ADDRESS
        self._address = address.rstrip("/") if "://" in address else f"http://{address}"

    def watch(self) -> Reports:
        try:
            # Without trust_env, a system proxy (perhaps our own) never sees these requests.
            with httpx.Client(
                base_url=f"{self._address}/api/0/", timeout=_TIMEOUT_S, trust_env=False
            ) as client:
                cursors: dict[str, _Cursor] = {}
                while True:
                    yield _report(client, cursors)
        except httpx.TransportError:
            raise SourceError(
                f"Nothing answers at {self._address}; start ActivityWatch, and it will be found."
            ) from None
        except (
            httpx.HTTPError,
            httpx.InvalidURL,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
        ):
            raise SourceError(
                f"{self._address} does not answer as ActivityWatch does; check {ADDRESS_VARIABLE}."
            ) from None


@dataclass(slots=True)
class _Cursor:
    """How far a bucket has been read. Heartbeats lengthen its last event, which is not news."""

    seen: set[datetime]
    page: int = 0
    """A hash of the last tab's URL: a page that only changes its title is not visited again."""


def _report(client: httpx.Client, cursors: dict[str, _Cursor]) -> Report:
    aspects = Aspect.NOTHING
    operations: list[Operation] = []
    for name, bucket in _local(client.get("buckets/").raise_for_status().json()).items():
        aspect, running_s = _BUCKETS[bucket["type"]]
        reply = client.get(f"buckets/{quote(name, safe='')}/events", params={"limit": _LATEST})
        now = datetime.now(UTC)
        stamped = {
            datetime.fromisoformat(e["timestamp"]): e for e in reply.raise_for_status().json()
        }
        # Events from before the clock was set back lie in the future.
        starts = sorted(start for start in stamped if (start - now).total_seconds() < 1)
        # What happened before sensing began is not ours to read.
        cursor = cursors.setdefault(name, _Cursor(set(starts)))
        for start in starts:
            event, age_s = stamped[start], (now - start).total_seconds()
            ended_s = max(age_s - event["duration"], 0)
            if ended_s > running_s:
                continue
            aspects |= aspect
            new, last = start not in cursor.seen, start == starts[-1]
            if new or (last and aspect in Aspect.WINDOWS | Aspect.PRESENCE):
                operations += _operations(aspect, event["data"], age_s, ended_s, cursor)
        cursor.seen = set(starts)
    if not aspects:
        raise SourceError("It is running, but none of its watchers is; start them.")
    return Report(aspects, sorted(operations, key=lambda operation: -operation.age_s))


def _local(buckets: dict[str, Any]) -> dict[str, Any]:
    """Buckets of the types we read, without those synced from another computer."""
    here = socket.gethostname().partition(".")[0].lower()
    return {
        name: bucket
        for name, bucket in buckets.items()
        if bucket["type"] in _BUCKETS
        and bucket["hostname"].partition(".")[0].lower() in (here, "unknown")
    }


def _operations(
    aspect: Aspect, data: dict[str, Any], age_s: float, ended_s: float, cursor: _Cursor
) -> Iterator[Operation]:
    match aspect:
        case Aspect.WINDOWS if data.get("app"):
            yield Operation(Kind.SWITCH, str(data["app"]), age_s)
        case Aspect.PRESENCE:
            # An absence starts at the last input, and a presence ends at it.
            yield Operation(Kind.PRESENT, age_s=age_s if data.get("status") == "afk" else ended_s)
        case Aspect.WEB if not data.get("incognito"):
            url = str(data.get("url"))
            if hash(url) != cursor.page and (host := _host(url)):
                yield Operation(Kind.WEB, host, age_s)
            cursor.page = hash(url)
        case Aspect.INPUT:
            kinds = [Kind.SCROLL] * bool(data.get("scrollX") or data.get("scrollY"))
            kinds += [Kind.CLICK] * min(int(data.get("clicks", 0)), _MOST_INPUTS)
            kinds += [Kind.KEY] * min(int(data.get("presses", 0)), _MOST_INPUTS)
            for i, kind in enumerate(kinds):
                yield Operation(kind, age_s=age_s - (age_s - ended_s) * i / len(kinds))


def _host(url: str) -> str | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    return parts.hostname if parts.scheme in ("http", "https") else None
