import json
from itertools import permutations

import pytest

from tests import exports
from tests.build import NOON, listen, tone
from tests.exports import play, saved, zipped
from undersong import Library
from undersong.app import shelf
from undersong.app.importing import batches, import_files, undo
from undersong.app.importing.result import Miss
from undersong.audio.synth import DEMO
from undersong.domain.errors import UndersongError
from undersong.store import database, erasures, imports, journal

# One song three times running, and a long one whose scrobble is far from its end.
PLAYS = [play(0), play(3.4), play(6.8), play(20, "Salt", 1200), play(3000, "Harbour")]


@pytest.fixture
def library(home):
    with Library(home) as library:
        yield library


@pytest.fixture
def bring(library, tmp_path):
    def bring(content):
        (result,) = import_files(library, [saved(tmp_path / "export", content)])
        return result

    return bring


def test_plays_under_no_header_in_another_order_are_refused_for_that(bring):
    with pytest.raises(UndersongError, match="no header, and its times are in column 1"):
        bring("07 Jan 2030 12:00,Tide,Harbour,Ada\n07 Jan 2030 12:05,Salt,Harbour,Ada")


def history(library):
    return shelf.load_history(library.database, library.profile)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        *permutations([exports.extended, exports.basic, exports.lastfm], 2),
        (exports.lastfm, exports.lastfm_without_header),
        (exports.listenbrainz, exports.lastfm),
        (exports.lastfm, exports.apple),
        (exports.table, exports.days),
    ],
)
def test_two_records_of_the_same_plays_count_once(library, bring, first, second):
    earlier = bring(first(PLAYS[:4]))
    assert (earlier.new, bring(second(PLAYS)).new, len(history(library))) == (4, 1, 5)
    undo(library)
    assert len(history(library)) == 4


def test_the_record_that_tells_more_stands_for_both(library, bring):
    bring(exports.lastfm([play(0, "Tide (feat. Bo)")]))
    bring(exports.extended([play(0, "Tide - Remastered")]))
    assert list(history(library).outcome) == ["finished"]
    undo(library)
    assert list(history(library).outcome) == ["played"]


def test_both_of_spotifys_layouts_in_one_zip_count_once(library, bring):
    result = bring(zipped({"a.json": exports.basic(PLAYS), "b.json": exports.extended(PLAYS[1:])}))
    assert (result.missed, result.new, result.misses[0]) == (5, 5, Miss("Ada - Tide", 3))
    assert list(history(library).outcome) == ["played"] + ["finished"] * 4


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (exports.extended([play(0)]), exports.lastfm([play(30)])),
        (exports.extended([play(0)]), exports.extended([play(3.4)])),
        (exports.extended([play(0)]), exports.basic([play(3.4)])),
        (exports.extended([play(0)]), exports.apple([play(0)])),
        (exports.extended([play(0)]), exports.lastfm([play(0, artist="Bo")])),
        (exports.days([play(0)]), exports.days([play(0), play(0)])),
    ],
    ids=range(6),
)
def test_separate_plays_stay_separate(library, bring, first, second):
    bring(first)
    bring(second)
    assert len(history(library)) == 2


@pytest.mark.parametrize("layout", [exports.lastfm, exports.days])
def test_a_song_renamed_between_two_exports_counts_once(library, bring, layout):
    bring(layout([play(0), play(5)]))
    bring(layout([play(0, "Tide (Remastered)"), play(5, "Tide (Remastered)")]))
    assert len(history(library)) == 2


def test_undoing_one_of_two_overlapping_files_keeps_the_others_plays(library, bring):
    first = bring(exports.extended(PLAYS[:3]))
    assert bring(exports.extended(PLAYS[1:])).new == 2
    undo(library, first.batch)
    assert len(history(library)) == 4
    undo(library)
    assert len(history(library)) == 0
    with pytest.raises(UndersongError, match="no import to undo"):
        undo(library)
    assert bring(exports.extended(PLAYS[:3])).new == len(history(library)) == 3
    assert [batch.undone for batch in batches(library)] == [True, True, False]


def test_the_same_file_again_is_the_same_import(library, bring):
    first, again = bring(exports.days(PLAYS)), bring(exports.days(PLAYS))
    assert (again.batch, first.new, again.new) == (first.batch, 5, 0)


def test_what_was_erased_can_be_imported_again(library, bring):
    bring(exports.days(PLAYS))
    with library.database.write() as db:
        erasures.erase(db, library.profile, "title = 'Tide'")
    assert bring(exports.days(PLAYS)).new == 3
    undo(library)
    assert (bring(exports.days(PLAYS)).new, len(history(library))) == (3, 5)


def test_profiles_import_apart(library, bring, home, tmp_path):
    mine = bring(exports.days(PLAYS))
    with Library(home, "bo") as other:
        with pytest.raises(UndersongError):
            undo(other, mine.batch)
        assert [x.new for x in import_files(other, [tmp_path / "export"])] == [5]


def test_an_import_cut_short_shows_nothing_and_lets_presses_through(library, bring, monkeypatch):
    monkeypatch.setattr(database, "_ROWS_AT_ONCE", 2)
    seen = []

    def between_turns(_):
        with library.database.write() as db:
            journal.add_listen(db, library.profile, listen("a track"))
        seen.append(int(history(library).imported.sum()))
        if len(seen) == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(database.time, "sleep", between_turns)
        with pytest.raises(KeyboardInterrupt):
            bring(exports.extended(PLAYS))
    assert (seen, batches(library)) == ([0, 0, 0], [])

    assert bring(exports.extended(PLAYS[2:])).new == history(library).imported.sum() == 3
    with library.database.read() as db:
        assert db.execute("SELECT count(*) FROM events WHERE kind = 'play'").fetchone() == (3,)


def test_undo_hides_events_of_every_kind_and_tells_a_running_player(library):
    day = imports.Event("table", "weather", 0, {"rain_mm": 3})
    imports.add(library.database, library.profile, [day], file="w.csv", kind="weather", at=NOON)
    before = shelf.revision(library.database)
    undo(library)
    assert shelf.revision(library.database) != before
    with library.database.read() as db:
        assert not db.execute("SELECT 1 FROM standing WHERE kind = 'weather'").fetchall()


def test_a_play_in_the_future_is_pointed_out(bring):
    result = bring("date,artist,title\n2024-03-01,Ada,Tide\n2124-03-02,Ada,Tide\n")
    assert result.notes == ("Plays that are dated in the future, and were kept as written: 1.",)


def test_no_address_is_kept(library, bring):
    bring(exports.extended(PLAYS))
    with library.database.read() as db:
        dump = "".join(db.iterdump())
    assert "Harbour" in dump
    assert "192.0.2.77" not in dump


def test_a_missed_play_matches_when_its_music_arrives(library, bring, tmp_path):
    result = bring(exports.lastfm([*PLAYS, play(60, "TIDE - Remastered")]))
    assert (result.matched, result.missed, result.misses[0]) == (0, 6, Miss("Ada - Tide", 4))
    tone(tmp_path / "music" / "tide.flac", 0, artist="Ada & Bo", title="Tide")
    library.scan(tmp_path / "music", jobs=1)
    assert (shelf.load_catalog(library.database).rows(history(library).track) >= 0).sum() == 4


def test_the_command_imports_each_file_lists_and_undoes(run, scanned_home, tmp_path):
    owned = play(0, f"{DEMO[0].title} - 2011 Remaster", artist=DEMO[0].artist.upper())
    good = saved(tmp_path / "good.csv", exports.days([owned, play(1)]) + "someday,Ada,Salt\n")
    bad = saved(tmp_path / "bad.csv", "colour,size\nred,3\n")

    imported = run("import", bad, good, "--json", "--units", "metric", "--date-order", "dmy")
    result = json.loads(imported.stdout)
    assert (imported.returncode, result["matched"], result["missed"]) == (1, 1, 1)
    assert "bad.csv is not a history" in imported.stderr
    assert "good.csv, line 4: 'someday'" in imported.stderr
    assert run("import", "--undo").stdout.startswith(result["batch"])
    assert "(undone)" in run("import", "--list").stdout
