import signal
import subprocess
import sys
from contextlib import contextmanager
from unittest.mock import Mock

import psutil
import pytest

from benchmarks.cluster import stored
from tests.app.cluster import errands
from tests.build import tone
from tests.supysonic import Supysonic
from tests.waiting import until
from undersong import Library, UndersongError
from undersong.app.cluster import fitness, pool_at
from undersong.app.jobs import read_label
from undersong.app.workers import CrashError, PoolError, outcome
from undersong.domain.errors import BadAudioError, ReadError


@contextmanager
def staffed(dask, count=2):
    with pool_at(dask.address) as pool:
        until(lambda: pool.count == count)
        yield pool


def do(pool, job, *arguments, timeout_s=60):
    return outcome(pool.submit(job, *arguments, timeout_s=timeout_s))


def refusals(caplog):
    return [x.getMessage() for x in caplog.records if x.name == "undersong.app.cluster"]


def test_a_lost_workers_job_is_done_by_another_and_the_pool_follows_the_size(dask, tmp_path):
    with staffed(dask) as pool:
        jobs = [pool.submit(errands.hold, tmp_path, timeout_s=600) for _ in range(2)]
        until(lambda: (tmp_path / "one").exists() and (tmp_path / "two").exists())
        dask.kill("two")
        until(lambda: pool.count == 1)
        (tmp_path / "go").touch()
        assert [outcome(job) for job in jobs] == ["one", "one"]
        dask.hire("two")
        until(lambda: pool.count == 2)


def test_a_nanny_does_not_slow_the_analysis_with_its_allocator_setting(dask):
    with staffed(dask) as pool:
        jobs = [pool.submit(errands.setting, "MALLOC_TRIM_THRESHOLD_", timeout_s=60) for _ in "12"]
        assert dict(map(outcome, jobs)) == {"one": None, "two": None}


def test_a_workers_profiler_slows_only_while_all_its_threads_are_ours(dask, tmp_path):
    from distributed import Client

    def periods_ms():
        asked = observer.run(
            lambda dask_worker: dask_worker.periodic_callbacks["profile"].callback_time
        )
        return sorted(asked.values())

    with staffed(dask) as pool, Client(dask.address, set_as_default=False) as observer:
        job = pool.submit(errands.hold, tmp_path, timeout_s=600)
        until(lambda: periods_ms() == [10, 250])
        (tmp_path / "go").touch()
        job.result(60)
        assert periods_ms() == [10, 10]


def test_readings_of_tags_share_tasks_and_each_gets_its_own_answer(dask, tmp_path, monkeypatch):
    files = [tone(tmp_path / f"{n}.flac", n, seconds=1, title=str(n)) for n in range(20)]
    files[7].write_bytes(b"")
    monkeypatch.setattr("undersong.app.cluster.courier._GATHERING_S", 0.3)
    with staffed(dask) as pool:
        monkeypatch.setattr(pool._client, "submit", submit := Mock(wraps=pool._client.submit))
        jobs = [pool.submit(read_label, file, None, timeout_s=60) for file in files]
        labels = list(map(outcome, jobs))
    assert isinstance(labels.pop(7), BadAudioError)
    titles = [tags.title for label in labels for tags in label.parts.values()]
    assert titles == [str(n) for n in range(20) if n != 7]
    assert submit.call_count < len(files)


def test_a_bad_file_costs_only_itself_and_shows_in_no_log(dask, caplog):
    with staffed(dask) as pool:
        assert isinstance(do(pool, errands.fail_on, "all", "crash"), CrashError)
        assert isinstance(do(pool, errands.fail_on, "all", "bad"), BadAudioError)
        hung = do(pool, errands.fail_on, "all", "hang", timeout_s=0.2)
        assert (type(hung), str(hung)) == (ReadError, "reading it took too long")
        assert str(do(pool, errands.fail_on, "all", "a private matter")) == "a private matter"
        assert pool.count == 2
    assert not refusals(caplog)
    assert "Remove worker" not in dask.log("scheduler").rpartition("Receive client")[2]
    assert not any("private matter" in dask.log(name) for name in dask.processes)


def test_a_worker_that_fails_where_others_succeed_is_refused_and_costs_no_file(dask, caplog):
    with staffed(dask) as pool:
        while pool.count == 2:
            fault = errands.fail_on, "two", "permission denied"
            jobs = [pool.submit(*fault, timeout_s=60) for _ in range(4)]
            assert {outcome(job) for job in jobs} == {"one"}
    (sentence,) = refusals(caplog)
    assert sentence.startswith("The worker two at tcp://127.0.0.1:")
    assert "fails on files that others can read (permission denied)" in sentence


def test_latecomers_with_another_version_or_none_are_refused_by_name(
    dask, no_undersong, tmp_path, caplog
):
    (record := tmp_path / "undersong-0.0.1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: undersong\nVersion: 0.0.1\n")
    with staffed(dask) as pool:
        dask.hire("old", tmp_path)
        dask.hire("bare", no_undersong)
        until(lambda: len(refusals(caplog)) == 2)
        jobs = [pool.submit(errands.name, timeout_s=60) for _ in range(8)]
        assert {outcome(job) for job in jobs} == {"one", "two"}
    bare, old = sorted(refusals(caplog))
    assert bare.startswith("The worker bare at ")
    assert "has no Undersong; install" in bare
    assert old.startswith("The worker old at ")
    assert "has version 0.0.1 of Undersong, not " in old


@pytest.mark.parametrize("part", ["the model", "the rhythm descriptors"])
def test_every_job_checks_the_versions_again(dask, part, monkeypatch, caplog):
    with staffed(dask) as pool:
        ours = fitness.edition()[part]
        monkeypatch.setitem(fitness.edition(), part, "99")
        job = pool.submit(errands.name, timeout_s=60)
        until(lambda: len(refusals(caplog)) == 2)
        assert not job.done()
    assert all(f"has version {ours} of {part}, not 99" in x for x in refusals(caplog))


def test_workers_that_cannot_see_the_folder_are_refused(dask, music, monkeypatch, caplog):
    # Only this process finds the folder by its bare name.
    monkeypatch.chdir(music.parent)
    with (
        pool_at(dask.address, [music.relative_to(music.parent), music / "offline"]) as pool,
        pytest.raises(PoolError, match="has no worker that can be used"),
    ):
        do(pool, errands.name)
    assert len(refusals(caplog)) == 2
    assert all("cannot see music (no such file or directory); mount" in x for x in refusals(caplog))


def test_leaving_kills_the_jobs_in_flight(dask, tmp_path):
    with staffed(dask) as pool:
        jobs = [pool.submit(errands.hold, tmp_path, timeout_s=600) for _ in range(4)]
        until(lambda: (tmp_path / "one").exists() and (tmp_path / "two").exists())
        pids = [int((tmp_path / name).read_text()) for name in ("one", "two")]
    assert all(job.cancelled() for job in jobs)
    until(lambda: not any(map(psutil.pid_exists, pids)))
    with staffed(dask) as pool:  # Those that were waiting would hold their workers for good.
        jobs = [pool.submit(errands.name, timeout_s=60) for _ in range(2)]
        assert {job.result(60) for job in jobs} == {"one", "two"}


def test_ctrl_c_just_as_the_client_has_connected_closes_it(dask):
    def interrupted(step):
        del pool._wait_for
        pool._wait_for(step)
        raise KeyboardInterrupt

    pool = pool_at(dask.address)
    pool._wait_for = interrupted
    with pytest.raises(KeyboardInterrupt), pool:
        pass
    assert pool._client.status == "closed"


def test_ctrl_c_stops_the_command_quietly_and_the_next_goes_on(dask, tmp_path, run):
    tone(tmp_path / "music" / "a.flac", 0)
    arguments = "scan", tmp_path / "music", "--cluster", dask.address
    clients = dask.log("scheduler").count("Receive client")
    with staffed(dask) as pool:
        for _ in range(2):
            pool.submit(errands.hold, tmp_path, timeout_s=600)
        command = [sys.executable, "-m", "undersong", *arguments]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as scan:
            until(lambda: dask.log("scheduler").count("Receive client") == clients + 2)
            scan.send_signal(signal.SIGINT)
            said = scan.communicate(timeout=60)[1]
        (tmp_path / "go").touch()
    assert (
        said.strip() == "Stopped. What was analysed is kept, and the next scan goes on from here."
    )
    assert run(*arguments).stderr == "Analysed 1 file. Tracks: 1 playable.\n"


def test_workers_read_a_server_and_dask_keeps_no_trace_of_its_credential(
    dask, library, music, tmp_path
):
    from distributed import Client

    def dump_midway(progress):
        if progress.phase == "analysing" and progress.done and not dump.exists():
            observer.dump_cluster_state(str(dump), exclude=(), format="yaml")

    dump = tmp_path / "state.yaml"
    with (
        Supysonic(music, tmp_path / "server") as server,
        Client(dask.address, set_as_default=False) as observer,
    ):
        server.add_to(library)
        report = library.scan(cluster=dask.address, on_progress=dump_midway)
        sent = [request["parameters"] for request in server.requests()]
    assert (report.analysed, report.statuses) == (3, {"playable": 3})
    secrets = {value for x in sent for name in ("p", "t") for value in x.get(name, [])}
    traces = dump.read_text() + "".join(map(dask.log, dask.processes))
    assert secrets
    assert "undersong.analyse-" in traces
    assert not [x for x in (*secrets, server.password[:12], server.url) if x in traces]


def test_the_store_equals_a_local_scans_though_a_worker_is_killed(
    dask, demo_music, scanned_home, tmp_path
):
    def kill_midway(progress):
        if "two" in dask.processes and progress.phase == "analysing" and progress.done >= 3:
            assert progress.done < progress.total
            dask.kill("two")

    with staffed(dask), Library(tmp_path / "far") as library:
        report = library.scan(demo_music, cluster=dask.address, on_progress=kill_midway)
    assert "two" not in dask.processes
    assert (report.analysed, report.postponed) == (12, {})
    assert len(stored(scanned_home)["traits"]) == 12
    assert stored(tmp_path / "far") == stored(scanned_home)


def test_a_cluster_takes_no_number_of_jobs(library, music):
    with pytest.raises(UndersongError, match="either jobs or cluster"):
        library.scan(music, jobs=2, cluster="tcp://127.0.0.1:0")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UndersongError, match=r"\.\[cluster\]"):
        pool_at("tcp://127.0.0.1:0")
