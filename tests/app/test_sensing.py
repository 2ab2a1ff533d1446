import shutil
import stat
import subprocess
import sys
import threading

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

from tests.sense.scripted import Clock, Scripted, flitting, typing, work
from tests.waiting import until
from undersong.app import sensing as api
from undersong.app.home import Home
from undersong.app.sensing import Reading, Sensing, Status, key
from undersong.app.sensing.folder import Folder
from undersong.domain.concentration import Aspect, Kind
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Concentration
from undersong.guides.focus.concentration.estimator import QUESTIONS_A_DAY
from undersong.sense.source import SourceError
from undersong.store import sensing as store

HIGH, LOW = Concentration.HIGH, Concentration.LOW
# Slow typing in one application, of which the prior has little to say.
MIDDLING = typing(keys=1)


class Vault(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.secrets, self.unlocked = {}, threading.Event()
        self.unlocked.set()

    def get_password(self, service, username):
        self.unlocked.wait()
        return self.secrets.get((service, username))

    def set_password(self, service, username, password):
        self.unlocked.wait()
        self.secrets[service, username] = password

    def delete_password(self, service, username):
        del self.secrets[service, username]


@pytest.fixture(autouse=True)
def vault():
    keyring.set_keyring(vault := Vault())
    yield vault
    vault.unlocked.set()
    keyring.set_keyring(fail.Keyring())


class Room:
    def __init__(self, home):
        self.home, self.clock, self.sources = Home(home), Clock(), [Scripted()]
        self.sensing = Sensing(self.home, clock=self.clock, sources=lambda _port: self.sources)

    def work(self, seconds, operations=()):
        work(self.clock, self.sources[0], seconds, operations)

    def track(self, name, operations, seconds=60):
        self.sensing.begin(name)
        self.work(seconds, operations)
        return self.sensing.end()

    def restart(self):
        self.sensing.close()
        self.sensing.resume()
        self.settle()

    def settle(self):
        until(lambda: self.sensing._watch._memory.asked is not None)

    def stored(self):
        self.sensing.close()
        return api.timeline(self.home, "ada")

    def examples(self):
        self.sensing.close()
        return api.reports._examples(self.home, "ada")


@pytest.fixture
def room(home):
    room = Room(home)
    room.sensing.turn_on("ada")
    room.settle()
    yield room
    room.sensing.close()


def test_it_is_off_until_turned_on_and_then_leaves_no_trace(home):
    sensing = Sensing(Home(home), sources=lambda _port: pytest.fail("a source was made"))
    sensing.resume()
    sensing.begin("a")
    sensing.correct(HIGH)
    sensing.answer("a", 5)
    assert (sensing.status, sensing.reading(), sensing.end()) == (Status(), Reading(), None)
    assert api.timeline(Home(home), "ada") == []
    sensing.turn_off()
    sensing.erase()
    assert not home.exists()


def test_importing_it_is_light():
    code = (
        "import sys, undersong.app.sensing; print({'numpy', 'httpx', 'keyring'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_choice_and_the_proxys_port_outlive_a_run(room):
    room.sensing.turn_on("ada", proxy=True)
    port = room.sensing.status.proxy_port
    room.restart()
    assert (room.sensing.status.profile, room.sensing.status.proxy_port) == ("ada", port)
    room.sensing.turn_on("ada")
    assert room.sensing.status.proxy_port is None
    room.sensing.turn_off()
    room.sensing.resume()
    assert room.sensing.status == Status()
    room.sensing.turn_on("ada", proxy=True)
    assert room.sensing.status.proxy_port == port > 0


def test_it_reads_work_on_the_first_day(room):
    assert room.track("a", typing()).reading.concentration is HIGH
    assert room.track("b", flitting(), 120).reading.concentration is LOW
    assert room.sensing.reading().concentration is LOW
    first, second = room.stored()
    assert (first.stretch, second.stretch, second.at) == ("a", "b", room.clock.now)
    assert first.level > 3 > second.level


def test_answers_outweigh_the_prior_survive_a_restart_and_belong_to_one_profile(room):
    for n in range(8):
        room.track(f"a{n}", flitting())
        room.sensing.answer(f"a{n}", 5)
    room.restart()
    assert room.track("b", flitting()).reading.concentration is HIGH
    room.sensing.turn_on("bob")
    room.settle()
    assert room.track("c", flitting()).reading.concentration is LOW


def test_a_second_answer_replaces_the_first(room):
    room.track("a", typing())
    room.sensing.answer("a", 1)
    room.sensing.answer("a", 4)
    room.sensing.answer("never played", 2)
    with pytest.raises(UndersongError, match="1 to 5"):
        room.sensing.answer("a", 6)
    assert [example.level for example in room.examples()] == [4]


def test_a_correction_holds_for_a_while_and_is_learnt(room):
    room.work(60, typing())
    room.sensing.correct(LOW)
    assert room.sensing.reading().concentration is LOW
    room.work(605, typing(keys=40))
    assert room.sensing.reading().confidence < 1
    assert [(example.level, example.exact) for example in room.examples()] == [(2, False)]
    assert room.stored() == []


def test_questions_keep_to_a_budget_that_survives_restarts(room):
    for n in range(10):
        room.track(f"taught{n}", flitting())
        room.sensing.answer(f"taught{n}", 1)
    room.clock.move(24 * 3600)
    asked = 0
    for n in range(QUESTIONS_A_DAY + 2):
        room.clock.move(3600)
        room.restart()
        assert not room.track(f"sure{n}", flitting()).ask
        room.clock.move(60)
        asked += room.track(f"unsure{n}", MIDDLING).ask
        assert not room.track(f"soon after{n}", MIDDLING).ask
    assert asked == QUESTIONS_A_DAY
    room.clock.move(24 * 3600)
    assert room.track("tomorrow", MIDDLING).ask


def test_a_track_skipped_at_once_takes_no_label(room):
    room.work(60, typing())
    room.sensing.begin("a")
    room.clock.move(1)
    stretch = room.sensing.end()
    room.sensing.answer("a", 1)
    assert (stretch.reading, stretch.ask, stretch.unattended) == (Reading(), False, False)
    assert room.sensing.end() is None
    assert room.stored() == []


def test_an_empty_room_teaches_nothing(room):
    room.work(30, typing())
    stretch = room.track("a", (), 240)
    assert (stretch.unattended, stretch.ask, stretch.reading) == (True, False, Reading(away=True))
    assert room.sensing.reading() == Reading(away=True)
    assert room.stored() == []


def test_two_sources_of_one_thing_count_it_once_and_the_second_takes_over(room):
    first, second = room.sources = [Scripted("first", Aspect.INPUT), Scripted("second")]
    room.restart()
    first.send()
    second.send()
    room.sensing.begin("a")
    for _ in range(6):
        room.clock.move(5)
        first.send(typing(keys=10))
        second.send(typing(keys=10))
    room.sensing.end()
    first.aspects = Aspect.NOTHING
    first.send()
    room.sensing.begin("b")
    work(room.clock, second, 30, typing(keys=10))
    room.sensing.end()
    room.sensing.answer("a", 4)
    room.sensing.answer("b", 4)
    assert [x.counts.kinds for x in room.examples()] == [{(Kind.LETTER, Kind.LETTER): 59}] * 2


def test_a_dead_source_is_reported_once_and_the_rest_go_on(room):
    class Dead:
        name, every_s, tries = "dead", 0, 0

        def watch(self):
            self.tries += 1
            raise SourceError("Plug it in.") if self.tries == 1 else OSError("https://a.example")

    room.sources.append(dead := Dead())
    room.sensing.close()
    room.sensing.turn_on(Folder(room.home).settings().profile)
    room.settle()
    until(lambda: "OSError" in room.sensing.status.sources[1].detail)
    assert room.sensing.status.notices == ("Sensing goes on without dead. Plug it in.",)
    assert "example" not in repr(room.sensing.status)
    assert room.track("a", typing(), 150).reading.concentration is HIGH
    assert dead.tries > 1
    assert room.sensing.status.notices == ()
    assert [source.working for source in room.sensing.status.sources] == [True, False]
    room.restart()
    until(lambda: "OSError" in room.sensing.status.sources[1].detail)
    assert room.sensing.status.notices == ()


def test_a_damaged_store_is_reported_and_readings_go_on(room, home):
    room.sensing.close()
    (home / "sensing/counts.db").write_bytes(b"not a database" * 100)
    room.sensing.resume()
    assert room.track("a", typing()).reading.concentration is HIGH
    (notice,) = until(lambda: room.sensing.status.notices)
    assert "damaged" in notice


def test_the_key_is_in_the_keyring_and_erasing_leaves_nothing(room, home, vault):
    room.track("a", typing())
    room.sensing.answer("a", 5)
    room.restart()
    (secret,) = vault.secrets.values()
    assert stat.S_IMODE((home / "sensing").stat().st_mode) == 0o700
    assert not any(secret.encode() in path.read_bytes() for path in (home / "sensing").iterdir())
    room.sensing.erase()
    assert (room.sensing.status, vault.secrets) == (Status(), {})
    assert [path.name for path in home.rglob("*")] == ["library.db"]


def test_erasing_from_outside_stops_a_running_server(room, home):
    api.erase(room.home)
    until(lambda: room.sensing.status == Status())
    assert not (home / "sensing").exists()


def test_a_locked_keyring_holds_nothing_up(room, home, vault, monkeypatch):
    monkeypatch.setattr("undersong.app.vault._PATIENCE_S", 0.05)
    vault.unlocked.clear()
    room.restart()
    assert "keyring" in room.sensing.status.notices[0]
    assert room.track("a", typing()).reading.concentration is HIGH
    room.sensing.answer("a", 4)
    assert room.examples()[0].counts.hashed == {}
    with pytest.raises(UndersongError, match="are erased"):
        room.sensing.erase()
    assert not (home / "sensing").exists()


def test_a_locked_keyring_is_no_reason_to_write_a_new_key_out(tmp_path, vault, monkeypatch):
    path = tmp_path / "key.json"
    with monkeypatch.context() as hurried:
        hurried.setattr("undersong.app.vault._PATIENCE_S", 0.05)
        vault.unlocked.clear()
        assert (key.obtain(path), "secret" in path.read_text()) == (None, False)
    vault.unlocked.set()
    (late,) = until(lambda: list(vault.secrets.values()))
    assert key.obtain(path).hex() == late


def test_with_no_keyring_the_key_has_a_private_file(tmp_path):
    keyring.set_keyring(fail.Keyring())
    path = tmp_path / "key.json"
    assert key.obtain(path) == key.obtain(path) != key.obtain(tmp_path / "other.json")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert key.destroy(path)


def test_what_is_stored_is_bounded(room, home, monkeypatch):
    for name, most in ("MOST_STRETCHES", 4), ("MOST_ANSWERS", 2), ("MOST_AWAITING", 1):
        monkeypatch.setattr(store, name, most)
    for n in range(10):
        room.track(str(n), typing(), 20)
        if n < 4:
            room.sensing.answer(str(n), 4)
    room.sensing.answer("8", 4)
    assert [(point.stretch, point.answer) for point in room.stored()] == [
        *(("2", 4), ("3", 4)),
        *((name, None) for name in "6789"),
    ]
    assert (home / "sensing/counts.db").read_bytes().count(b'"letter","letter"') == 3


def test_reports_need_no_server(room, tmp_path):
    for n in range(20):
        assert n != 19 or api.evaluate(room.home, "ada") is None
        room.track(str(n), flitting() if n % 2 else typing(), 20)
        room.sensing.answer(str(n), 1 if n % 2 else 5)
    room.sensing.close()
    home = Home(shutil.copytree(room.home.path, tmp_path / "copy"))
    assert (len(api.lessons(home, "ada")), api.lessons(home, "bob")) == (20, [])
    assert sum(point.answer is not None for point in api.timeline(home, "ada")) == 20
    assert api.evaluate(home, "ada").two.confusion == ((10, 0), (0, 10))
    assert api.evaluate(home, "ada", paper=True).two_without_web.f1 == 1
    assert {weight.name: weight.weight for weight in api.weights(home, "ada")}["steady input"] > 0
