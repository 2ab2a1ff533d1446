import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from filelock import FileLock

from tests.app import faults
from tests.build import tone
from undersong import UndersongError
from undersong.app import jobs, reference
from undersong.app.scan import Phase, run, survey
from undersong.app.scan.agenda import Agenda, Task
from undersong.audio import traits
from undersong.store.files import File
from undersong.store.roots import Root


def statuses(library):
    return {Path(track.path).stem: track.status for track in library.tracks()}


def ids(library):
    return sorted(track.id for track in library.tracks())


def test_each_file_gets_its_status_and_is_decoded_only_once(library, music):
    tone(music / "blip.flac", 9, seconds=3)
    (music / "text.mp3").write_text("This download has expired.\n" * 40)
    before = {path: path.read_bytes() for path in music.rglob("*.*")}

    report = library.scan(music)
    assert (report.analysed, report.statuses) == (4, {"playable": 3, "set-aside": 1, "failed": 1})
    assert [(Path(t.path).stem, bool(t.reason)) for t in report.noted] == [
        ("blip", True),
        ("text", True),
    ]
    (track,) = library.tracks("one b.flac")
    assert (track.title, track.duration_s) == ("B", pytest.approx(21))
    assert library.scan().analysed == 0
    assert {path: path.read_bytes() for path in music.rglob("*.*")} == before


def test_ids_survive_a_move_a_rename_and_a_retag_without_decoding(library, music):
    library.scan(music)
    before = ids(library)
    (music / "one").rename(music / "moved")
    (music / "moved/a.flac").rename(music / "renamed.flac")
    tone(music / "two/c.flac", 2, title="A longer and better title")
    assert library.scan().analysed == 0
    assert ids(library) == before
    assert [t.title for t in library.tracks()] == ["B", "A", "A longer and better title"]


def test_other_audio_under_the_same_name_is_another_track(library, music):
    library.scan(music)
    before = ids(library)
    # It begins exactly as the old one did.
    tone(music / "one/a.flac", 0, seconds=25)
    assert library.scan().analysed == 1
    assert len(set(ids(library)) - set(before)) == 1


def test_a_missing_file_goes_offline_and_comes_back(library, music, tmp_path):
    library.scan(music)
    (music / "one/a.flac").rename(tmp_path / "away")
    library.scan()
    assert statuses(library) == {"a": "offline", "b": "playable", "c": "playable"}
    (tmp_path / "away").rename(music / "one/a.flac")
    assert library.scan().analysed == 0
    assert statuses(library)["a"] == "playable"


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_unplugged_root_is_offline_without_a_scan(library, music, tmp_path, leaves_mount_point):
    library.scan(music)
    music.rename(tmp_path / "away")
    if leaves_mount_point:
        music.mkdir()
    assert set(statuses(library).values()) == {"offline"}
    assert "is offline" in library.scan(music).offline[0]
    with pytest.raises(UndersongError, match="is offline"):
        library.playlist()
    (tmp_path / "away").rename(music)
    assert list(statuses(library).values()) == ["playable"] * 3


def test_a_track_with_two_locations_is_offline_only_when_both_are(library, music, tmp_path):
    backup = shutil.copytree(music, tmp_path / "backup")
    library.scan(music)
    assert library.scan(backup).analysed == 0
    assert len(ids(library)) == 6
    assert len(library.playlist().picks) == 3
    shutil.rmtree(music)
    assert [Path(t.path).is_relative_to(backup) for t in library.tracks()] == [True] * 3
    shutil.rmtree(backup)
    assert [t.status for t in library.tracks()] == ["offline"] * 3


@pytest.mark.parametrize("order", [("", "one"), ("one", "")])
def test_folders_inside_each_other_list_each_file_once(library, music, order):
    assert sum(library.scan(music / name).analysed for name in order) == 3
    assert (len(ids(library)), library.folders()) == (3, [music])
    assert len(library.playlist(within=[music / "one"]).picks) == 2
    assert len(library.playlist(within=[music]).picks) == 3


def test_exclusions_and_folders_are_remembered_until_forgotten(library, music):
    library.scan(music)
    library.scan(exclude=["one"])
    library.scan()
    assert statuses(library) == {"c": "playable"}
    library.forget(music, exclude=["one"])
    assert (library.folders(), statuses(library)) == ([], {})
    assert library.scan(music).analysed == 0
    assert len(ids(library)) == 3


def test_a_crash_a_hang_or_a_read_error_costs_one_file(library, music, monkeypatch):
    library.scan(music)  # Compiles, if need be, while there is time.
    for seed, name in enumerate(["crash", "hang", "flaky", "killed", "fine"], 10):
        tone(music / f"{name}.flac", seed)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "analyse", faults.analyse)
        patch.setattr(run, "timeout_s", lambda size: 4)
        report = library.scan()
    assert {Path(path).stem for path in report.postponed} == {"hang", "flaky", "killed"}
    assert report.statuses == {"playable": 4, "failed": 1, "pending": 3}
    assert statuses(library)["crash"] == "failed"
    assert library.scan().statuses == {"playable": 7, "failed": 1}


def test_an_interrupted_scan_resumes(library, music):
    for seed in range(10, 20):
        tone(music / f"{seed}.flac", seed)

    def interrupt(progress):
        if progress.phase is Phase.ANALYSING and progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.scan(music, jobs=1, on_progress=interrupt)
    pending = list(statuses(library).values()).count("pending")
    assert 0 < pending < 13
    assert library.scan().analysed == pending


def test_part_of_a_folder_is_a_filter_even_through_a_link(library, music, tmp_path):
    tone(tmp_path / "drive/d.flac", 10)
    (music / "linked").symlink_to(tmp_path / "drive")
    library.scan(music)
    sizes = [len(library.playlist(within=music / name).picks) for name in ("linked", "one", "")]
    assert (sizes, library.folders()) == ([1, 2, 4], [music])


def test_an_exclusion_may_be_one_string_and_a_path_as_the_shell_spells_it(
    library, music, monkeypatch
):
    monkeypatch.chdir(music.parent)
    Path("Link").symlink_to(music)
    assert library.scan("Link", exclude="Link/one").excluded == 1
    assert statuses(library) == {"c": "playable"}
    library.forget(exclude="Link/one")
    assert library.scan().statuses == {"playable": 3}


def test_a_folder_forgotten_during_its_scan_stays_forgotten(library, music, monkeypatch):
    monkeypatch.setattr(survey, "_BATCH_FILES", 1)
    library.scan(music, on_progress=lambda _: library.folders() and library.forget(music))
    assert statuses(library) == {}


def test_like_finds_an_exact_title_behind_any_number_of_others(library, music, monkeypatch):
    for seed, title in enumerate(["Love song", "Glove", "Lôve"], 10):
        tone(music / f"{seed}.flac", seed, title=title)
    library.scan(music)
    monkeypatch.setattr(reference, "_MOST_MATCHES", 1)
    assert library.find("love").name == "Lôve"


def test_a_scanned_path_is_found_with_no_worker_until_its_file_changes(library, music, monkeypatch):
    tone(path := music / "Deep" / "one.flac", 10, title="One")
    library.scan(music)
    with monkeypatch.context() as patch:
        patch.delattr(reference, "Workers")
        scanned = library.find(path)
    assert scanned == library.find("deep one")
    tone(path, 11, title="Another")
    assert library.find(path).id != scanned.id


def test_a_second_scan_waits_its_turn(library, music):
    waiting = threading.Event()

    def watch(progress):
        if progress.phase is Phase.WAITING:
            waiting.set()

    with ThreadPoolExecutor() as pool:
        with FileLock(library.home.scan_lock):
            report = pool.submit(library.scan, music, on_progress=watch)
            assert waiting.wait(30)
            assert statuses(library) == {}
        assert report.result().analysed == 3


def test_a_new_model_decodes_nothing_and_a_new_family_decodes_again(library, music):
    library.scan(music)
    before = list(library.tracks())
    with library.database.write() as db:
        db.execute("UPDATE traits SET version = ?, bpm = 1", [traits.VERSION - 1])
    assert list(library.tracks()) == before
    assert library.scan().analysed == 0
    with library.database.write() as db:
        db.execute("UPDATE tracks SET families = 'older:0'")
    assert len(library.playlist().picks) == 3
    assert library.scan().analysed == 3


def test_a_name_that_is_not_utf8_is_kept_as_it_is(library, music):
    path = (music / "two/c.flac").rename(music / os.fsdecode(b"caf\xe9.flac"))
    library.scan(music)
    assert [(t.path, t.status) for t in library.tracks("caf")] == [(str(path), "playable")]


def test_every_album_has_a_track_before_any_has_two_and_tags_come_first():
    agenda, root = Agenda(), Root(1, Path("/music"), True, True)
    for n in range(12):
        agenda.push(
            Task(root, File(n, f"{n // 6}/{n}.mp3", (0, 0, 0), album=str(n // 3), opening="x"))
        )
    agenda.push(Task(root, File(12, "unread.mp3", (0, 0, 0))))
    order = [agenda.pop(music_wanted=n == 0).file for n in range(13)]
    assert order.pop(1).path == "unread.mp3"
    assert [sorted(x.album for x in order[n : n + 4]) for n in (0, 4, 8)] == [list("0123")] * 3
