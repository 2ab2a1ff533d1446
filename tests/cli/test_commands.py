import json
import resource
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.build import tone
from tests.waiting import until
from undersong.audio.synth import DEMO
from undersong.names import clock

CONTRACT = set(
    """id recording source path start_s end_s title artist album album_artist composer genre year
    disc number status reason duration_s loudness_lufs bpm key choruses valence arousal energy
    danceability acousticness instrumentalness speechiness archetypes embedding""".split()  # noqa: SIM905
)


def objects(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def refusal(result):
    assert (result.returncode, result.stdout) == (1, "")
    (sentence,) = result.stderr.splitlines()
    return sentence


def test_analyze_gives_what_a_scan_stores(run, scanned_home, tmp_path):
    (stored,) = objects(run("tracks", DEMO[0].title.upper(), "--json"))
    assert stored.keys() >= CONTRACT
    (alone,) = objects(run("--home", tmp_path / "unused", "--json", "analyze", stored["path"]))
    assert alone.pop("embedding") == pytest.approx(stored.pop("embedding"), abs=1e-4)
    assert alone == {key: stored[key] for key in stored.keys() - {"id", "recording"}}
    assert not (tmp_path / "unused").exists()


def test_a_scan_reports_bad_files_and_still_succeeds(run, tmp_path):
    music = tmp_path / "music"
    tone(music / "good.flac", 0, title="\x1b]0;owned\x07[bold]Good\nNews")
    tone(music / "blip\x1b[2J.flac", 1, seconds=2)
    (music / "empty.mp3").touch()
    scan, listing = run("scan", music), run("tracks")
    assert (scan.returncode, scan.stdout) == (0, "")
    assert f"Failed (the file is empty):\n  {music}/empty.mp3\n" in scan.stderr
    assert scan.stderr.endswith("Tracks: 1 playable, 1 set-aside, 1 failed.\n")
    assert "[bold]Good News" in listing.stdout
    assert "\x1b" not in scan.stderr + listing.stdout


def test_a_playlist_follows_its_seed_and_says_why(run, scanned_home, tmp_path):
    arguments = "playlist", "--tracks", 5, "--seed", 1
    picks = objects(run(*arguments, "--json"))
    assert len({pick["id"] for pick in picks}) == 5
    assert all(pick["why"] and pick.keys() >= CONTRACT for pick in picks)
    printed = run(*arguments).stdout
    assert printed.splitlines()[2::2] == [pick["path"] for pick in picks]
    assert run(*arguments, "-o", tmp_path / "work.m3u8").stdout == ""
    assert (tmp_path / "work.m3u8").read_text() == printed


def test_a_playlist_has_the_minutes_asked_for_or_says_that_it_is_short(run, scanned_home):
    picks = objects(run("playlist", "--minutes", 6, "--json"))
    # No demo piece is longer than 100 s.
    assert sum(pick["duration_s"] for pick in picks) == pytest.approx(360, abs=50)
    assert "only 12 tracks" in run("playlist", "--tracks", 50).stderr


def test_a_playlist_of_a_folder_scans_it_and_keeps_to_it(run, scanned_home, tmp_path):
    paths = {str(tone(tmp_path / "new" / f"{seed}.flac", seed)) for seed in range(3)}
    assert {pick["path"] for pick in objects(run("playlist", tmp_path / "new", "--json"))} == paths


def test_like_takes_words_an_id_or_any_file(run, scanned_home, tmp_path):
    (track,) = objects(run("tracks", DEMO[4].title, "--json"))
    outside = shutil.copy(track["path"], tmp_path / "outside.flac")
    lists = [
        objects(run("playlist", "--like", name, "--tracks", 3, "--seed", 0, "--json"))
        for name in (DEMO[4].title.lower(), track["id"], outside)
    ]
    assert lists[0] == lists[1] == lists[2]
    assert DEMO[4].title in lists[0][0]["why"][0]
    assert objects(run("playlist", "--like", tone(tmp_path / "new.flac", 0), "--json"))
    assert len(objects(run("tracks", "--json"))) == 12


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("scan nowhere", "nowhere does not exist; check"),
        ("scan ~Music", "~Music does not exist; check"),
        ("play nowhere", "nowhere does not exist; check"),
        ("play empty", "empty holds no music files; name"),
        ("scan notes.txt", "is a file; name the folder"),
        ("scan", "No folder is known yet; name one"),
        ("scan --forget empty", "is not a remembered folder"),
        ("analyze notes.txt", "notes.txt cannot be analysed"),
        ("analyze gone.mp3", "gone.mp3 cannot be analysed"),
        ("playlist", "No track is playable"),
        ("playlist --like nothing", "No file or track matches “nothing”"),
        ("playlist -o song.mp3", "end it with .m3u8"),
        ("analyze notes.txt --plot song.mp3", "end it with .png"),
        ("playlist --focus --favourites", "give --favourites by itself"),
        ("playlist --tracks 1 --minutes 1", "either --tracks or --minutes"),
        ("tracks --home notes.txt", "cannot be the data folder"),
        ("skip", "Nothing is playing; start"),
    ],
)
def test_an_expected_failure_is_one_sentence(run, tmp_path, arguments, words):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("Not music.\n" * 50)
    assert words in refusal(run(*arguments.split(), cwd=tmp_path))


def test_a_port_in_use_is_one_sentence(run, scanned_home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        sentence = refusal(run("play", "--no-browser", "--port", taken.getsockname()[1]))
    assert "is in use by another program; choose another with --port" in sentence


def no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))


def test_a_store_that_cannot_grow_is_one_sentence_and_works_afterwards(run, demo_music):
    assert "disk" in refusal(run("scan", demo_music, prepare=no_room))
    assert run("tracks").returncode == 0


def test_the_remote_commands_drive_the_session(run, scanned_home, serve):
    serve("play", "--port", 0)

    def state(command):
        return objects(run(command, "--json"))[0]

    first = state("status")["now"]["track"]
    assert first["title"] in run("status").stdout
    assert state("keep")["now"]["kept"]
    assert [state("pause")["paused"], state("pause")["paused"]] == [True, False]
    assert state("skip")["now"]["track"] != first
    assert state("previous")["now"]["track"] == first


def test_status_tells_a_tracks_length_from_where_focus_moves_on(run, scanned_home, serve):
    serve("play", "--focus", "--port", 0)
    entries = (objects(run("skip", "--json"))[0]["now"] for _ in DEMO)
    now = next(x for x in entries if x["abridged"])
    length, end = clock(now["track"]["duration_s"]), clock(now["end_s"])
    assert length != end
    assert f"(0:00 of {length}, moves on at {end})" in run("status").stdout


def test_a_second_play_joins_the_first_and_can_change_its_music(run, scanned_home, serve):
    server = serve("play", "--port", 0)
    assert run("play", "--no-browser", "--like", DEMO[1].title).stdout == server.link + "\n"
    assert objects(run("status", "--json"))[0]["situation"]["like"]["name"] == DEMO[1].title
    assert objects(run("status", "--json", "--profile", "guest"))[0]["situation"]["like"] is None


def test_with_no_music_play_is_the_demo_in_its_own_data_folder(run, home, serve, demo_music):
    shutil.copytree(demo_music, home / "demo/music")
    serve("play", "--port", 0)
    now = until(lambda: objects(run("status", "--json"))[0]["now"])
    assert Path(now["track"]["path"]).parent == home / "demo/music"
    assert objects(run("tracks", "--json")) == []


def test_doctor_passes_and_then_names_an_offline_folder(run, tmp_path):
    tone(tmp_path / "music/a.flac", 0)
    run("scan", tmp_path / "music")
    assert {"store", "folder", "analysis"} <= {
        x["subject"] for x in objects(run("doctor", "--json"))
    }
    shutil.rmtree(tmp_path / "music")
    result = run("doctor")
    assert result.returncode == 1
    assert f"PROBLEM folder       {tmp_path / 'music'} is offline" in result.stdout


def test_a_shared_folder_as_home_is_left_open_but_the_store_is_not(run, tmp_path):
    (tmp_path / "someone-elses.txt").touch()
    tmp_path.chmod(0o755)
    run("tracks", "--home", tmp_path)
    assert [p.stat().st_mode & 0o777 for p in (tmp_path, tmp_path / "library.db")] == [0o755, 0o600]


@pytest.mark.parametrize("command", ["--help", "skip"])
def test_quick_commands_import_nothing_heavy(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "undersong", command]
    log = subprocess.run(arguments, capture_output=True, text=True, check=False).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "rich", "fastapi", "av", "sqlite3", "pydantic"}


def test_analyze_prints_a_card_and_draws_a_picture(run, demo_music, tmp_path):
    card = run("analyze", min(demo_music.iterdir()), "--plot", tmp_path / "track.png").stdout
    assert card.startswith(f"{DEMO[0].artist} - {DEMO[0].title}\n")
    assert f"key               {DEMO[0].key}\n" in card
    assert "valence" in card
    assert (tmp_path / "track.png").read_bytes().startswith(b"\x89PNG")


def test_sensing_is_switched_with_or_without_a_player_and_erased(run, scanned_home, serve):
    assert "never stores what you type" in run("focus", "sensing", "on").stderr
    serve("play", "--port", 0)
    assert "Sensing is on" in run("status").stdout
    guest = objects(run("status", "--profile", "guest", "--json"))[0]["sensing"]
    assert (guest["on"], guest["elsewhere"], guest["sources"]) == (False, True, [])
    assert run("focus", "sensing", "erase").returncode == 0
    assert not objects(run("status", "--json"))[0]["sensing"]["on"]
    assert not (scanned_home / "sensing").exists()
