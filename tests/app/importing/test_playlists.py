import json

import pytest

from tests.build import NOON
from undersong import Library
from undersong.app.exporting.lists import write_playlist
from undersong.app.importing.playlists import import_playlist
from undersong.connect.playlists import FORMATS
from undersong.store import imports, journal


@pytest.fixture
def library(scanned_home):
    with Library(scanned_home) as library:
        yield library


@pytest.fixture
def tracks(library):
    return list(library.tracks())[::-3]


def filed(library):
    with library.database.read() as db:
        return {name: set(ids) for name, ids in journal.filed(db, library.profile).items()}


@pytest.mark.parametrize("form", FORMATS)
def test_a_list_for_another_machine_comes_back_in_order(
    library, tracks, demo_music, tmp_path, form
):
    file = tmp_path / f"list.{form}"
    write_playlist(file, tracks, prefixes=[(demo_music, "D:\\Tunes")])
    imported = import_playlist(library, file, "Workout", NOON)
    assert (imported.matched, imported.missed) == (tuple(track.path for track in tracks), 0)
    assert filed(library) == {"exercising": {track.id for track in tracks}}


def test_importing_twice_changes_nothing_and_one_undo_takes_it_back(library, tracks, tmp_path):
    write_playlist(file := tmp_path / "list.m3u", [*tracks, tracks[0]])
    first = import_playlist(library, file, "dinner", NOON)
    again = import_playlist(library, file, "dinner", NOON.replace(year=2031))
    assert (len(first.matched), first.new) == (len(tracks) + 1, len(tracks))
    assert (again.matched, again.batch, again.new) == (first.matched, first.batch, 0)
    with library.database.write() as db:
        imports.undo(db, library.profile, None, NOON)
    assert filed(library) == {}


def test_misses_are_listed_in_order_as_safe_lines(library, tracks, tmp_path):
    file = tmp_path / "list.m3u"
    file.write_text(f"#EXTINF:9,Eve - Lost\n/gone/a.mp3\n{tracks[0].path}\n/gone/\x1b[2Jb.mp3\n")
    imported = import_playlist(library, file, "dinner", NOON)
    assert (imported.matched, imported.missed) == ((tracks[0].path,), 2)
    assert [m.name for m in imported.misses] == ["Eve - Lost (/gone/a.mp3)", "/gone/ [2Jb.mp3"]


@pytest.mark.parametrize(
    ("stem", "activity", "name", "words"),
    [
        ("Road Trip", None, "driving", "after its name"),
        ("Monday", None, None, "Nothing was filed"),
        ("Gym", "Cooking", "cooking", "a new activity."),
        ("Gym", "runing", "runing", "if you meant running"),
    ],
)
def test_it_says_what_the_tracks_were_filed_under(
    library, tracks, tmp_path, stem, activity, name, words
):
    write_playlist(file := tmp_path / f"{stem}.m3u8", tracks)
    imported = import_playlist(library, file, activity, NOON)
    assert len(imported.matched) == len(tracks)
    assert list(filed(library)) == ([name] if name else [])
    assert words in imported.notes[0]


def test_a_list_goes_to_a_watch_and_back_by_the_commands(run, scanned_home, tmp_path):
    options = "--activity", "running", "--tracks", 3, "--copy-to", tmp_path / "watch", "--json"
    chosen = [json.loads(line)["path"] for line in run("playlist", *options).stdout.splitlines()]
    imported = json.loads(run("import", tmp_path / "watch/Running.m3u8", "--json").stdout)
    assert (len(chosen), imported["matched"], imported["missed"]) == (3, chosen, 0)
