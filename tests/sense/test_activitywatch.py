import socket
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.waiting import until
from undersong.app.home import Home
from undersong.app.sensing import Sensing
from undersong.domain.concentration import Aspect, Kind
from undersong.sense.activitywatch import ActivityWatch
from undersong.sense.source import SourceError


class Watchers:
    def __init__(self, url):
        self._client = httpx.Client(base_url=url, trust_env=False)
        until(self._answers)

    def _answers(self):
        with suppress(httpx.TransportError):
            return self._client.get("info").is_success

    def beat(self, kind, ago_s, data, host=None):
        host = host or socket.gethostname()
        bucket = f"buckets/{kind}_{host}"
        self._client.post(bucket, json={"client": "test", "type": kind, "hostname": host})
        at = datetime.now(UTC) - timedelta(seconds=ago_s)
        event = {"timestamp": at.isoformat(), "duration": 0, "data": data}
        self._client.post(f"{bucket}/heartbeat?pulsetime=60", json=event).raise_for_status()


def test_it_passes_on_applications_hosts_and_totals_once_each(aw_server):
    aw_server()
    beat = Watchers(aw_server.url).beat
    with pytest.raises(SourceError, match="none of its watchers"):
        next(ActivityWatch().watch())
    beat("web.tab.current", 50, {"url": "https://earlier.example/"})
    beat("currentwindow", 50, {"app": "editor", "title": "secret"})
    beat("os.hid.input", 3600, {"presses": 9})
    beat("afkstatus", 1, {"status": "not-afk"}, host="another-computer")
    with closing(ActivityWatch().watch()) as reports:
        first = next(reports)
        assert first.aspects == Aspect.WINDOWS | Aspect.WEB
        assert [operation.place for operation in first.operations] == ["editor"]

        beat("currentwindow", 9, {"app": "browser", "title": "secret"})
        beat("web.tab.current", 8, {"url": "https://me:secret@docs.example/secret", "title": "a"})
        beat("web.tab.current", 7, {"url": "https://me:secret@docs.example/secret", "title": "b"})
        beat("web.tab.current", 6, {"url": "https://secret.example/", "incognito": True})
        beat("web.tab.current", 5, {"url": "file:///secret"})
        beat("os.hid.input", 4, {"presses": 2, "clicks": 1})
        assert [operation[:2] for operation in next(reports).operations] == [
            (Kind.SWITCH, "browser"),
            (Kind.WEB, "docs.example"),
            (Kind.CLICK, ""),
            *[(Kind.KEY, "")] * 2,
        ]

        beat("afkstatus", 200, {"status": "afk"})
        next(reports)
        beat("afkstatus", 150, {"status": "afk"})
        absence, front = next(reports).operations
        assert (absence.kind, front.place) == (Kind.PRESENT, "browser")
        assert absence.age_s >= 200


def test_it_is_found_when_it_starts_later_and_missed_when_it_dies(aw_server, home, monkeypatch):
    monkeypatch.setattr(ActivityWatch, "every_s", 0.05)
    monkeypatch.setattr("undersong.app.sensing.sources._LAST_RETRY_S", 0.1)
    with closing(Sensing(Home(home), sources=lambda _port: [ActivityWatch()])) as sensing:
        sensing.turn_on("ada")
        assert "start ActivityWatch" in until(lambda: sensing.status.notices)[0]
        server = aw_server()
        Watchers(aw_server.url).beat("currentwindow", 0, {"app": "editor"})
        until(lambda: sensing.status.sources[0].working)
        assert sensing.status.notices == ()
        server.kill()
        until(lambda: not sensing.status.sources[0].working)


def test_another_program_at_its_address_is_not_taken_for_it(site):
    with pytest.raises(SourceError, match="does not answer as ActivityWatch"):
        next(ActivityWatch(f"127.0.0.1:{site.server_port}").watch())
