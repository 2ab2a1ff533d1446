"""Which sources there are, keeping one running, and saying which work here."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from undersong.domain.concentration import Aspect, SourceStatus
from undersong.domain.errors import UndersongError

if TYPE_CHECKING:
    from undersong.sense.source import Report, Source

Sources = Callable[[int | None], Sequence["Source"]]
"""Makes the sources, given the proxy's port if it is wanted. For each aspect, the first wins."""

_FIRST_RETRY_S, _LAST_RETRY_S = 1.0, 60.0
_SIGHTS = {
    Aspect.INPUT: "keys and clicks",
    Aspect.WINDOWS: "applications",
    Aspect.WEB: "host names",
    Aspect.PRESENCE: "whether you are there",
}


def usual_sources(proxy_port: int | None) -> list["Source"]:
    """The desktop's own are prompter than ActivityWatch, which unlike the proxy knows incognito."""
    from undersong.sense.activitywatch import ActivityWatch
    from undersong.sense.front import Front
    from undersong.sense.idle import Idle
    from undersong.sense.keyboard import Keyboard
    from undersong.sense.proxy import Proxy

    sources: list[Source] = [Keyboard(), Front(), Idle(), ActivityWatch()]
    return [*sources, Proxy(proxy_port)] if proxy_port else sources


def diagnose() -> list[SourceStatus]:
    """Whether each source works here, and if not what to do. Nothing is recorded."""
    from undersong.sense.proxy import Proxy

    statuses = []
    for source in usual_sources(None):
        try:
            with closing(source.watch()) as reports:
                statuses.append(_working(source, next(reports)))
        except Exception as error:  # noqa: BLE001
            statuses.append(_broken(source, error))
    return [*statuses, SourceStatus(Proxy.name, True, "Sees host names, only if you ask for it.")]


def follow(
    source: "Source",
    deliver: Callable[[SourceStatus, "Report | None"], object],
    stop: threading.Event,
) -> None:
    """Pass on a source's reports until told to stop. One that fails is tried ever less often."""
    retry_s = _FIRST_RETRY_S
    while True:
        try:
            with closing(source.watch()) as reports:
                for report in reports:
                    deliver(_working(source, report), report)
                    if stop.wait(source.every_s):
                        return
        except Exception as error:  # noqa: BLE001
            deliver(_broken(source, error), None)
        if stop.wait(retry_s):
            return
        retry_s = min(2 * retry_s, _LAST_RETRY_S)


def _working(source: "Source", report: "Report") -> SourceStatus:
    sights = "; ".join(_SIGHTS[aspect] for aspect in report.aspects)
    return SourceStatus(source.name, True, f"Sees {sights}.")


def _broken(source: "Source", error: Exception) -> SourceStatus:
    """No fault of a source may stop the music. Only our own messages are sure to name no URL."""
    unforeseen = f"It failed ({type(error).__name__}); it will be tried again."
    detail = str(error) if isinstance(error, UndersongError) else unforeseen
    return SourceStatus(source.name, False, detail)
