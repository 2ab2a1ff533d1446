import json
import logging
import sqlite3
import zipfile
from contextlib import closing

import httpx

from tests.sense.scripted import Clock
from tests.waiting import until
from undersong import Library, Session, Situation
from undersong.app.home import Home
from undersong.app.sensing import Sensing
from undersong.mix import events as e
from undersong.sense.front import Front
from undersong.sense.keyboard import Keyboard
from undersong.sense.proxy import Proxy

# Of the same classes in the same order, though not of the same case or punctuation.
SECRETS = {"Tr0ub4dor&3": "/clinic/results?patient=ada", "zq7 X9-wvk5": "/payroll"}


def copies(home, export):
    """A backup and an export, by the names of their parts."""
    with Library(home, "ada") as library:
        library.database.back_up("now")
        library.export(export)
    with zipfile.ZipFile(export) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return parts | {path.name: path.read_bytes() for path in (home / "backups").iterdir()}


def test_a_password_and_a_url_can_be_neither_found_nor_rebuilt(
    desktop, site, scanned_home, tmp_path, caplog, capfd
):
    home = scanned_home
    # These are the test's own browser.
    for name in "httpx", "httpcore":
        caplog.set_level(logging.ERROR, name)
    caplog.set_level(logging.DEBUG)
    desktop.open("Bankbrowser", "Overdraft statement")
    clock = Clock()

    def sources(port):
        made = Keyboard(), Front(), Proxy(port, site.permits)
        for source in made:
            source.every_s = 0.02
        return made

    with (
        Library(home) as library,
        closing(Sensing(Home(home), clock=clock, sources=sources)) as sensing,
    ):
        focus = Situation(focus=True)
        session = Session(library.database, "ada", focus, clock=clock, sensing=sensing)
        session.send(e.OutputClaimed("tab"))
        for password, path in SECRETS.items():
            sensing.turn_on("ada", proxy=True)
            watch = sensing._watch
            until(lambda: all(source.working for source in sensing.status.sources))
            until(lambda watch=watch: watch._memory.key)
            key, entry = watch._memory.key, session.state.now.id
            session.send(e.Progressed("tab", entry, 1, 1))
            clock.move(10)
            desktop.do("type", password)
            until(lambda watch=watch: len(watch._desk._operations) == 11)
            clock.move(10)
            proxy = f"http://127.0.0.1:{sensing.status.proxy_port}"
            url = f"http://localhost:{site.server_port}{path}"
            assert path in httpx.get(url, proxy=proxy, trust_env=False).text
            until(lambda watch=watch: len(watch._desk._operations) == 12)
            clock.move(10)
            session.send(e.Skipped(entry))
            sensing.answer(entry, 4)
            sensing.turn_off()

    parts = copies(home, tmp_path / "ada.zip")
    copied = b"".join(parts.values())
    assert parts["events.jsonl"].count(b'"skipped"') == 2
    assert copied.count(b'"skipped"') >= 4  # In the backup too.
    kept = copied + b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    kept = (kept + (caplog.text + "".join(capfd.readouterr())).encode()).lower()
    for secret in *SECRETS, "clinic", "patient", "payroll", "localhost", "bankbrowser", "overdraft":
        assert secret.lower().encode() not in kept
        assert secret.lower().encode("utf-16-le") not in kept

    with closing(sqlite3.connect(home / "sensing/counts.db")) as db:
        first, second = db.execute("SELECT seconds, counts FROM stretches")
    assert first == second
    _, hashed, kinds = json.loads(first[1])
    # Eleven keys, a visit and a lull were really counted.
    assert sum(n for _, n in hashed) == sum(n for *_, n in kinds) == 12
    # Neither those counts nor the key of their hashes is copied anywhere.
    for private in first[1].encode(), b'"letter"', key, key.hex().encode():
        assert private not in copied
