import socket
from unittest.mock import Mock

import pytest
import trustme

from benchmarks.local_dask import LocalDask
from undersong import UndersongError
from undersong.app.cluster import connection, pool_at, roster

config = pytest.importorskip("dask.config", reason="install the extra `cluster`")


def certificates(folder):
    """Dask's settings for a new authority, and one certificate that it has signed."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        folder / "all.pem"
    )
    roles = {f"{role}.cert": folder / "all.pem" for role in ("scheduler", "worker", "client")}
    files = roles | {"ca-file": folder / "ca.pem"}
    return {f"distributed.comm.tls.{name}": str(path) for name, path in files.items()}


def as_environment(settings):
    return {
        f"DASK_{k.replace('.', '__').replace('-', '_').upper()}": v for k, v in settings.items()
    }


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    settings = certificates(folder := tmp_path_factory.mktemp("tls"))
    with LocalDask(folder, "--protocol=tls", **as_environment(settings)) as dask:
        yield dask, settings


def refusal(address):
    with pytest.raises(UndersongError) as raised, pool_at(address):
        pass
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("listening", [False, True])
def test_a_port_that_is_closed_or_silent_is_one_sentence(listening, monkeypatch):
    monkeypatch.setattr(connection, "_CONNECT_S", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listening:
            ours.listen()
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        assert refusal(address).startswith(f"The scheduler at {address} does not answer; give ")


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:port", "gopher://127.0.0.1:0"])
def test_so_is_what_is_no_address(address):
    assert "cannot be reached" in refusal(address)


def test_a_distant_scheduler_needs_tls_unless_dask_is_told_otherwise(monkeypatch):
    monkeypatch.setattr(connection, "leads_out", lambda host: host == "hub.test")
    monkeypatch.setattr(connection, "Client", client := Mock(side_effect=OSError))
    for address in "tcp://hub.test:8786", "hub.test:8786":
        assert "unencrypted across the internet" in refusal(address)
    client.assert_not_called()
    assert "does not answer" in refusal("tls://hub.test:8786")
    with config.set({"distributed.comm.require-encryption": False}):
        assert "does not answer" in refusal("tcp://hub.test:8786")


def test_so_is_each_fault_in_the_certificates(secure, tmp_path):
    dask, settings = secure
    assert "needs TLS, which is not set up" in refusal(dask.address)
    with config.set(certificates(tmp_path)):
        assert "is not trusted" in refusal(dask.address)
    with config.set(settings | {"distributed.comm.tls.ca-file": str(tmp_path / "none.pem")}):
        assert "over TLS (No such file" in refusal(dask.address)
    with config.set(settings | {"distributed.comm.require-encryption": True}):
        assert "use tls://" in refusal(dask.address.replace("tls:", "tcp:"))


def test_over_tls_a_scan_outlasts_having_no_workers_and_losing_the_scheduler(
    secure, library, music, monkeypatch, caplog
):
    def statuses():
        return [track.status for track in library.tracks()]

    def kill_midway(_):
        if "scheduler" in dask.processes and "playable" in statuses():
            dask.kill("scheduler")

    dask, settings = secure
    with config.set(settings):
        with monkeypatch.context() as patch:
            patch.setattr(roster.Roster, "_overdue", lambda *_: True)
            with pytest.raises(UndersongError, match="has no workers; start one"):
                library.scan(music, cluster=dask.address)
        assert statuses() == ["pending"] * 3

        dask.add_worker("one", **as_environment(settings))
        dask.await_workers("one")
        with pytest.raises(UndersongError, match="was lost; scan again"):
            library.scan(music, cluster=dask.address, on_progress=kill_midway)
    assert set(statuses()) == {"playable", "pending"}
    assert not caplog.records
