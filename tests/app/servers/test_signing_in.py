import hashlib
import logging
import pickle
import socket
import stat
from unittest.mock import Mock

import keyring
import pytest
import trustme

from tests.subsonic_front import PAGE, Reply
from tests.supysonic import Supysonic
from undersong import UndersongError
from undersong.app import doctor, folders, servers
from undersong.connect.subsonic import Client, Login, ServerError, Way, client


def add(library, url, secret, user="ada", **options):
    return servers.add(library.database, "default", url, user=user, secret=secret, **options)


def refusal(library, *arguments, **options):
    with pytest.raises(UndersongError) as raised:
        add(library, *arguments, **options)
    assert servers.every(library.database) == []
    assert not (library.home.path / "secrets.json").exists()
    return str(raised.value)


def test_the_password_is_kept_in_a_private_file_and_goes_with_the_server(library, server):
    assert add(library, f"{server.url}/rest/", server.password).way == Way.PASSWORD
    holding = [x for x in library.home.path.rglob("*.*") if b"correct horse" in x.read_bytes()]
    assert [(x.name, stat.S_IMODE(x.stat().st_mode)) for x in holding] == [("secrets.json", 0o600)]
    assert servers.client(library.database).call("ping")["status"] == "ok"
    servers.remove(library.database, "127.0.0.1")
    assert (library.folders(), holding[0].read_text()) == ([], "{}")


def test_a_server_that_takes_tokens_is_never_sent_the_password(library, front):
    def check(request):
        given = request.parameters
        right = hashlib.md5(f"sesame{given['s']}".encode()).hexdigest() == given["t"]
        return Reply.of() if right else Reply.refusal(40)

    front.meddle = check
    assert "does not accept the user name or password" in refusal(library, front.url, "wrong")
    assert add(library, front.url, "sesame").way == Way.TOKEN
    for_workers = servers.client(library.database).login.salted()
    assert b"sesame" not in pickle.dumps(for_workers)
    assert Client(for_workers).call("ping")
    assert not any("p" in request.parameters for request in front.seen)


def test_an_api_key_goes_without_a_user(library, server, front):
    assert "takes no API keys" in refusal(library, server.url, "key", user=None)
    front.meddle = lambda x: Reply.of() if x.parameters["apiKey"] == "key" else Reply.refusal(44)
    assert "does not accept the API key" in refusal(library, front.url, "other", user=None)
    assert add(library, front.url, "key", user=None).way == Way.KEY
    assert not any("u" in request.parameters for request in front.seen)


def test_a_wrong_address_or_password_is_one_sentence(library, server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{closed.getsockname()[1]}"
        for url, cause in {
            server.url: "does not accept the user name or password",
            f"{server.url}/music": "does not answer as a Subsonic server",
            server.url.replace("http", "https"): "does not speak TLS",
            f"http://{nowhere}": "cannot be reached",
            nowhere: "not a server's address",
            "http://127.0.0.1:port": "not a server's address",
            f"http://ada:hunter2@{nowhere}": "must hold no user, password",
        }.items():
            said = refusal(library, url, "hunter2")
            assert cause in said
            assert "hunter2" not in said


def test_a_private_authority_is_trusted_only_when_named(library, tmp_path):
    authority = trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "pem")
    (tmp_path / "music").mkdir()
    pem, key = (x.bytes().decode() for x in (authority.cert_pem, authority.private_key_pem))
    with Supysonic(tmp_path / "music", tmp_path / "state", certificate=tmp_path / "pem") as tls:
        other = trustme.CA().cert_pem.bytes().decode()
        for trusted in None, other:
            assert "--ca" in refusal(library, tls.url, tls.password, authority=trusted)
        assert "no certificate" in refusal(library, tls.url, tls.password, authority=key)
        assert add(library, tls.url, tls.password, authority=key + pem).authority == pem.strip()
        assert add(library, tls.url, tls.password).authority == pem.strip()


def test_no_redirect_is_followed(library, server, front):
    goal = f"{server.url}/rest/ping?p=hunter2"
    front.meddle = lambda _: Reply(status=307, headers={"location": goal})
    assert f"redirects to {server.url};" in refusal(library, front.url, "hunter2")
    assert server.requests() == []


@pytest.mark.parametrize(
    ("reply", "cause", "tries"),
    [
        (PAGE, "does not answer as a Subsonic server", 1),
        (Reply(b'{"subsonic-response": 7}'), "does not answer as a Subsonic server", 1),
        (Reply(b" " * 5000), "sent over", 1),
        (Reply(b"[" * 500), "sent over", 1),
        (Reply(b'<subsonic-response><error code="70"/>'), "error 70", 1),
        (Reply.refusal(0, "no hunter2 in p=enc:68756e74657232"), r"\(no … in …\)", 1),
        (Reply(status=503), "HTTP 503", 3),
        (Reply(b"{}", cut_at=1), "broke off", 3),
    ],
)
def test_a_bad_reply_is_an_error_after_a_few_tries(front, monkeypatch, reply, cause, tries):
    monkeypatch.setattr(client, "_LARGEST_BYTES", 4000)
    monkeypatch.setattr(client, "_MOST_VALUES", 400)
    front.meddle = lambda _: reply
    calling = Client(Login(front.url, "ada", "hunter2", Way.PASSWORD))
    for method in "getSong", "createPlaylist":
        with pytest.raises(ServerError, match=cause):
            calling.call(method)
    assert (len(front.calls("getSong")), len(front.calls("createPlaylist"))) == (tries, 1)


def test_a_server_that_never_answers_is_given_up():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        login = Login(f"http://127.0.0.1:{silent.getsockname()[1]}", "ada", "hunter2")
        with pytest.raises(ServerError, match="did not answer in time"):
            Client(login, patience_s=0.05).call("ping")


def test_a_server_that_takes_no_forms_is_asked_in_the_address(added, front):
    front.meddle = lambda request: Reply(status=405) if request.verb == "POST" else None
    assert servers.client(added.database).call("ping")["status"] == "ok"


def test_no_credential_is_logged_or_shown(scanned, server, caplog):
    caplog.set_level(logging.DEBUG)
    (song,) = servers.files_at(scanned.database, ["subsonic:attic/Ash/a.flac"])
    assert b"".join(song.content()) == (server.music / "Ash/a.flac").read_bytes()
    assert "/rest/download" in caplog.text
    told = caplog.text + repr(song) + repr(list(doctor._store(scanned.home)))
    assert "attic: 4 playable" in told
    assert not any(x in told for x in ("horse", server.password.encode().hex()))


def test_a_name_is_taken_over_only_on_purpose(scanned, server, scan):
    with pytest.raises(UndersongError, match="known already, as “attic”"):
        add(scanned, servers.find(scanned.database).url, server.password, name="loft")
    with pytest.raises(UndersongError, match="one word"):
        add(scanned, server.url, server.password, name="../loft")
    add(scanned, server.url, server.password, name="attic")
    assert scan(scanned).statuses == {"playable": 4}
    assert "download" not in {request["method"] for request in server.requests()}


def test_with_a_keyring_the_password_is_there_alone(scanned, server, scan, monkeypatch):
    kept = {}
    monkeypatch.setattr(
        keyring, "set_password", lambda _, name, secret: kept.update({name: secret})
    )
    monkeypatch.setattr(keyring, "get_password", lambda _, name: kept.get(name))
    monkeypatch.setattr(keyring, "delete_password", lambda _, name: kept.pop(name))
    server.add_to(scanned)
    assert list(kept.values()) == [server.password]
    assert "horse" not in (scanned.home.path / "secrets.json").read_text()
    with monkeypatch.context() as locked:
        locked.setattr(keyring, "get_password", Mock(side_effect=keyring.errors.KeyringLocked))
        assert scan(scanned).offline == ["The keyring does not answer; unlock it, and try again."]
    assert scan(scanned).statuses == {"playable": 4}
    assert (servers.remove(scanned.database, "attic").secret_stays, kept) == (False, {})


def test_no_login_crosses_the_internet_unencrypted_unasked(library, server, front, monkeypatch):
    monkeypatch.setattr("undersong.app.servers.register.leads_out", lambda _: True)
    assert "use https" in refusal(library, front.url, server.password)
    assert not front.calls("getMusicFolders")
    add(library, front.url, server.password, unencrypted=True)
    assert add(library, front.url, server.password).url == front.url  # It is known by now.


def test_a_locked_keyring_is_no_reason_to_write_the_password_out(library, server, monkeypatch):
    monkeypatch.setattr(keyring, "set_password", Mock(side_effect=keyring.errors.KeyringLocked))
    with pytest.raises(UndersongError, match="unlock it, or set PYTHON_KEYRING_BACKEND"):
        server.add_to(library)
    assert "horse" not in (library.home.path / "secrets.json").read_text()


def test_a_restored_backup_sends_no_password_to_another_address(added, server, front):
    with added.database.read() as db:
        before = db.execute("SELECT url FROM servers").fetchone()
    server.add_to(added)
    assert front.url not in (added.home.path / "secrets.json").read_text()
    with added.database.write() as db:
        db.execute("UPDATE servers SET url = ?", before)
    front.seen.clear()
    (sentence,) = folders.check_all(added.database).values()
    assert ("is not on this machine" in sentence, front.seen) == (True, [])
