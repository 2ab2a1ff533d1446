"""What it costs the others when a member erases something, or is removed."""

# ruff: noqa: F811

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

from filelock import FileLock

from tests.waiting import until
from tests.web.household import PASSWORD, cheap_hashes, household  # noqa: F401
from undersong.app.accounts.departures import Departures
from undersong.app.keeping import daily
from undersong.mix.events import OutputLeft
from undersong.store import erasures

PLACE = {"name": "Marzipan", "latitude": 51.5, "longitude": -0.1}


def test_a_members_erasures_count_at_once_and_are_scrubbed_in_one_go(household):
    ben, database = household.signed_in("ben"), household.library.database

    def traces():
        files = (x for x in database.path.parent.rglob("library*") if x.is_file())
        return [x for x in files if b"Marzipan" in x.read_bytes()]

    ben.post("/api/weather/place", json=PLACE).raise_for_status()
    ben.post("/api/situations", json={"name": "Marzipan", "situation": {"focus": True}})
    backup = database.back_up(str(date.min))
    before = backup.read_bytes()
    with FileLock(household.library.home.server_lock):
        assert ben.post("/api/weather/forget", json=PLACE).json()["stays"] == []
        assert ben.post("/api/erase", json={"kinds": ["situations"]}).json() == {"erased": 1}
        export = ben.get("/api/export").content
        ben.post("/api/imports", params={"name": "a.zip"}, content=export).raise_for_status()
    assert (backup.read_bytes(), backup in traces()) == (before, True)
    daily.look_after(database)
    assert (traces(), backup.exists()) == ([], True)


def test_a_members_erasure_does_not_interrupt_the_owners_sensing(household, monkeypatch):
    stopped = []
    monkeypatch.setattr(household.station.sensing, "close", lambda: stopped.append(True))
    household.signed_in("ben").post("/api/erase", json={"kinds": ["listens"]}).raise_for_status()
    assert not stopped


def test_the_music_goes_on_while_the_store_is_scrubbed(household, monkeypatch):
    olga, begun, done = household.signed_in("olga"), threading.Event(), threading.Event()
    before = olga.get("/api/session").json()["session"]
    monkeypatch.setattr(erasures, "rewrite", lambda _: (begun.set(), done.wait()))
    with ThreadPoolExecutor() as pool:
        erasing = pool.submit(olga.post, "/api/erase", json={"kinds": ["listens"]})
        try:
            until(begun.is_set)
            assert olga.get("/api/session").json()["session"] != before
        finally:
            done.set()
    assert erasing.result().status_code == 200


def test_a_removed_members_session_ends_and_keeps_its_last_listen(household):
    household.accounts.add("cleo", PASSWORD)
    cleo, station = household.signed_in("cleo"), household.station
    departures = Departures(household.accounts, station.dismiss)
    now = cleo.post("/api/session/claim", json={"client": "tab"}).json()["now"]
    heard = {"client": "tab", "entry": now["id"], "position_s": 5, "heard_s": 5}
    cleo.post("/api/session/progress", json=heard).raise_for_status()
    anas = station.session("ana")
    household.accounts.remove("cleo")
    departures.look()
    station.send("cleo", OutputLeft("tab"))  # As her stream does when it ends.
    assert (station.sessions.get("cleo"), station.session("ana")) == (None, anas)
    assert [x.heard_s for x in household.library.as_heard_by("cleo").listens()] == [5]
