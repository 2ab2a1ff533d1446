import json
import shutil
import zipfile
from datetime import date, timedelta

import pytest
from typer.testing import CliRunner

from tests.build import NOON, listen
from undersong import Library, Situation, UndersongError
from undersong.app import importing, shelf
from undersong.cli import app
from undersong.domain.listen import Outcome
from undersong.domain.mood import journey
from undersong.domain.place import Place
from undersong.store import journal
from undersong.store.database import Database
from undersong.store.weather import cache

SITUATIONS = (
    Situation(focus=True),
    Situation(activity="running"),
    Situation(mood=journey("anxious:calm"), weather="rain"),
)


@pytest.fixture
def laptop(tmp_path):
    with Library(tmp_path / "laptop") as library:
        yield library


@pytest.fixture
def desktop(tmp_path):
    with Library(tmp_path / "desktop") as library:
        yield library


def hear(library, **days_ago):
    with library.database.write() as db:
        for name, days in days_ago.items():
            journal.add_listen(db, library.profile, listen(name, days_ago=days, title=name))


def heard(library):
    return [x.track for x in library.listens()]


def carry(source, target):
    source.export(file := source.home.path.with_suffix(".zip"))
    return target.imports.add(file)[0]


def dump(library):
    with library.database.read() as db:
        return list(db.iterdump())


def plays(folder, *days):
    rows = (f"2024-03-{day:02} 12:00,Abba,Song {day}" for day in days)
    (path := folder / f"plays{days[0]}.csv").write_text("\n".join(["date,artist,title", *rows]))
    return path


def test_an_empty_home_gives_the_same_playlists_and_a_second_import_changes_nothing(
    scanned_home, desktop, tmp_path
):
    with Library(scanned_home) as library:
        tracks = list(library.tracks())
        with library.database.write() as db:
            for n, track in enumerate(tracks * 3):
                outcome = Outcome.SKIPPED if n % 4 else Outcome.KEPT
                facts = {"days_ago": 40 - n, "situation": SITUATIONS[n % 2]}
                journal.add_listen(db, library.profile, listen(track.id, outcome, **facts))
        library.undo(library.history()[3].id)
        library.rules.ban("track", tracks[0].id)
        library.activities.add("running", tracks[1], tracks[2])
        library.imports.add(plays(tmp_path, 1, 2))
        library.save_situation("Mornings", SITUATIONS[0], when="mon-fri 9:00-12:00")
        assert carry(library, desktop).new == 36 + 8

        assert list(desktop.tracks()) == tracks
        assert desktop.situations() == library.situations()
        for situation in SITUATIONS:
            here, there = (
                x.playlist(situation, seed=1, remember=False) for x in (library, desktop)
            )
            assert here.picks == there.picks
        before = dump(desktop)
        assert carry(library, desktop).new == 0
        assert dump(desktop) == before


def test_the_same_music_in_another_folder_is_not_analysed_again(
    scanned_home, demo_music, desktop, tmp_path
):
    desktop.scan(shutil.copytree(demo_music, tmp_path / "mine", ignore=lambda _, x: sorted(x)[1:]))
    with Library(scanned_home) as library:
        carry(library, desktop)
    assert desktop.folders() == [tmp_path / "mine"]
    report = desktop.scan(shutil.copytree(demo_music, tmp_path / "all"))
    assert (report.analysed, report.statuses) == (0, {"playable": 12})


def test_two_machines_come_to_one_history_in_which_the_later_word_wins(laptop, desktop):
    hear(laptop, a=9, c=7, e=5)
    hear(desktop, b=8, d=6, f=4)
    for library, days, whole in (desktop, 1, True), (laptop, 2, False):
        with library.database.write() as db:
            journal.add_setting(db, "default", NOON - timedelta(days), "pinned_whole", whole)
    carry(laptop, desktop)
    carry(desktop, laptop)
    for library in laptop, desktop:
        hear(library, g=0)
        assert heard(library) == list("abcdefg")
        assert list(shelf.load_history(library.database, "default").track) == list("abcdefg")
        with library.database.read() as db:
            assert journal.settings(db, "default") == {"pinned_whole": True}


def test_overlapping_imports_can_be_undone_on_the_other_machine(laptop, desktop, tmp_path):
    first, _ = laptop.imports.add(plays(tmp_path, 1, 2), plays(tmp_path, 2, 3))
    carry(laptop, desktop)
    desktop.imports.undo(first.batch)
    carry(desktop, laptop)
    for library in laptop, desktop:
        assert len(shelf.load_history(library.database, "default")) == 2


def test_a_merge_that_is_cut_short_keeps_the_order_and_is_finished_by_the_next(
    laptop, desktop, monkeypatch
):
    hear(laptop, a=9, c=7, e=5)
    hear(desktop, b=8, d=6, f=4)
    whole = Database.write_in_turns

    def cut_short(database, statement, rows):
        if statement.startswith("UPDATE"):
            whole(database, statement, list(rows)[:2])
            raise KeyboardInterrupt
        return whole(database, statement, rows)

    with monkeypatch.context() as patch:
        patch.setattr(Database, "write_in_turns", cut_short)
        with pytest.raises(KeyboardInterrupt):
            carry(laptop, desktop)
    assert heard(desktop) == list("bdf")
    carry(laptop, desktop)
    assert heard(desktop) == list("abcdef")


def test_an_erasure_travels_and_no_older_export_undoes_it(laptop, desktop, tmp_path):
    hear(laptop, secret=9, plain=1)
    carry(laptop, desktop)
    laptop.export(tmp_path / "old.zip")
    assert laptop.erase(last=(NOON - timedelta(5)).date()) == 1
    assert laptop.imports.add(tmp_path / "old.zip")[0].missed == 1
    carry(laptop, desktop)
    assert heard(laptop) == heard(desktop) == ["plain"]
    assert not [x for x in desktop.home.path.glob("library.db*") if b"secret" in x.read_bytes()]


def test_an_export_holds_one_profile_and_erases_no_other(laptop, desktop):
    hear(laptop, mine=1)
    hear(laptop.as_heard_by("ben"), his=1)
    carry(laptop, desktop)
    assert heard(desktop) == ["mine"]
    desktop.erase("everything")
    carry(desktop, laptop.as_heard_by("ben"))
    assert heard(laptop) == ["mine"]


def test_one_profiles_tombstones_neither_bar_nor_erase_anothers_events(laptop, desktop, tmp_path):
    hear(laptop, a=2, b=1)
    laptop.export(tmp_path / "both.zip")
    laptop.erase("everything")
    carry(laptop, desktop.as_heard_by("ben"))
    assert desktop.imports.add(tmp_path / "both.zip")[0].new == 2
    desktop.as_heard_by("ana").export(tmp_path / "ana.zip")
    with zipfile.ZipFile(tmp_path / "ana.zip") as anas:
        assert not anas.read("erased.jsonl")


def test_what_is_imported_again_outlives_its_old_erasure_in_a_merge(laptop, desktop, tmp_path):
    laptop.imports.add(file := plays(tmp_path, 1, 2))
    laptop.erase("imports")
    carry(laptop, desktop)
    assert [laptop.imports.add(file)[0].new for _ in range(2)] == [2, 0]
    carry(desktop, laptop)
    carry(laptop, desktop)
    for library in laptop, desktop:
        assert len(shelf.load_history(library.database, "default")) == 2


def test_a_file_can_be_imported_though_a_merge_gave_its_plays_to_another(laptop, desktop, tmp_path):
    laptop.imports.add(file := plays(tmp_path, 1, 2))
    carry(laptop, desktop.as_heard_by("ana"))
    assert [desktop.imports.add(file)[0].new for _ in range(2)] == [2, 0]


def test_a_place_that_was_erased_elsewhere_takes_its_weather_along(laptop, desktop):
    laptop.weather.stay(place := Place.near(51.5, -0.1))
    carry(laptop, desktop)
    with desktop.database.write() as db:
        cache.note_forecast(db, place, NOON, {})
    laptop.weather.forget()
    carry(laptop, desktop)
    assert not [line for line in dump(desktop) if "51.5" in line]


def test_only_the_owner_adds_to_the_library(scanned_home, desktop, tmp_path):
    with Library(scanned_home) as library:
        library.export(tmp_path / "a.zip")
    (result,) = importing.import_files(desktop, [tmp_path / "a.zip"])
    assert "left out" in result.notes[0]
    assert not desktop.folders()


def test_each_kind_is_erased_alone_and_everything_leaves_other_profiles(laptop, tmp_path):
    hear(laptop, a=2)
    hear(laptop.as_heard_by("ben"), his=1)
    laptop.imports.add(plays(tmp_path, 1, 2, 3))
    laptop.rules.prefer(works=True)
    laptop.save_situation("Mornings", SITUATIONS[0])
    assert laptop.erase("imports", first=date(2024, 3, 2), last=date(2024, 3, 2)) == 1
    assert (laptop.erase("rules"), list(laptop.rules), heard(laptop)) == (1, [], ["a"])
    assert (laptop.erase("listens"), len(laptop.situations())) == (1, 1)
    assert laptop.erase("everything") == 4
    assert all("tombstones" in line for line in dump(laptop) if "'default'" in line)
    assert heard(laptop.as_heard_by("ben")) == ["his"]


@pytest.mark.parametrize(
    ("kinds", "period", "cause"),
    [
        ((), {}, "Say what to erase"),
        (("rules",), {"first": date(2024, 1, 1)}, "without a period"),
        ((), {"first": date(2025, 1, 1), "last": date(2024, 1, 1)}, "ends before it begins"),
    ],
)
def test_an_unclear_erasure_erases_nothing(laptop, kinds, period, cause):
    hear(laptop, a=1)
    with pytest.raises(UndersongError, match=cause):
        laptop.erase(*kinds, **period)
    assert heard(laptop) == ["a"]


def test_export_overwrites_nothing_but_an_export(laptop, tmp_path):
    (song := tmp_path / "song.mp3").write_text("music")
    with pytest.raises(UndersongError, match="exists and is no export"):
        laptop.export(song)
    assert song.read_text() == "music"


def test_an_export_that_was_unpacked_is_read_too(laptop, desktop, tmp_path):
    hear(laptop, a=1)
    laptop.export(tmp_path / "a.zip")
    shutil.unpack_archive(tmp_path / "a.zip", tmp_path / "a")
    assert desktop.imports.add(tmp_path / "a")[0].new == 1


def test_a_file_record_of_the_wrong_type_is_refused(scanned_home, desktop, tmp_path):
    with Library(scanned_home) as library:
        library.export(tmp_path / "a.zip")
    shutil.unpack_archive(tmp_path / "a.zip", tmp_path / "a")
    part = tmp_path / "a" / "files.jsonl"
    part.write_text(part.read_text().replace('"start_s": 0.0', '"start_s": null'))
    with pytest.raises(UndersongError, match="is damaged"):
        desktop.imports.add(tmp_path / "a")


def test_a_tag_that_is_not_known_here_is_passed_over(scanned_home, desktop, tmp_path):
    with Library(scanned_home) as library:
        library.export(tmp_path / "a.zip")
        titles = [track.title for track in library.tracks()]
    shutil.unpack_archive(tmp_path / "a.zip", tmp_path / "a")
    part = tmp_path / "a" / "files.jsonl"
    part.write_text(part.read_text().replace('"tags": {', '"tags": {"conductor": "Ada", '))
    desktop.imports.add(tmp_path / "a")
    assert [track.title for track in desktop.tracks()] == titles


def changed(**fields):
    return lambda line: line + json.dumps(json.loads(line) | {"id": "another"} | fields)


def but_for(**facts):
    return lambda line: changed(payload=json.loads(line)["payload"] | facts)(line)


def named(kind, name, value):
    return changed(kind=kind, payload={"name": name, "value": value})


LONDON = {"name": "London", "latitude": 51.5, "longitude": -0.1}
ALWAYS = {"first": "0001-01-01", "last": "9999-12-31"}
MISFITS = {
    "undo of nothing": changed(kind="undo"),
    "rating": changed(payload={"outcome": "rated", "heard_s": 1, "left_s": 0, "rating": "5"}),
    "heard": but_for(heard_s=True),
    "left": but_for(left_s=None),
    "entry": but_for(entry=7),
    "zone": changed(offset_s=10**6),
    "timer": named("setting", "timer_minutes", "25"),
    "state": named("setting", "paused", True),
    "spacing": named("preference", "spacing", "4"),
    "no spacing": named("preference", "spacing", None),
    "wide spacing": named("preference", "spacing", 10**9),
    "artist": named("rule", "a", {"subject": "artist", "name": 7, "members": []}),
    "only": named("rule", "a", {"subject": "artist", "only": "no", "members": []}),
    "snooze": named("rule", "a", {"subject": "artist", "until": 1e300, "members": []}),
    "cadence": named("situation", "a", {"name": "a", "when": [], "cadence": "fast"}),
    "day": named("situation", "a", {"name": "a", "when": [{"days": [9]}], "focus": True}),
    "place": changed(kind="place", payload=ALWAYS | {"place": LONDON | {"name": []}}),
    "latitude": changed(kind="place", payload=ALWAYS | {"place": LONDON | {"latitude": 515}}),
}


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("undersong.json", lambda _: '{"format": 2}', "newer Undersong"),
        ("events.jsonl", lambda line: line[:-20], "is damaged .events.jsonl, by line 1: "),
        ("events.jsonl", lambda line: line + "[" * 200, "is damaged"),
        ("events.jsonl", lambda line: line + "\n" * 10**7, "unpacks to over 200 times"),
        ("events.jsonl", changed(at="noon"), "wrong type"),
        ("events.jsonl", changed(at=1e300), "is damaged"),
        ("events.jsonl", changed(payload={"outcome": "eaten"}), "is damaged"),
        ("events.jsonl", changed(kind="rule", payload={"name": "a", "value": 3}), "is damaged"),
        ("events.jsonl", changed(kind="setting", payload={"name": "a", "value": 3}), "is damaged"),
        *(("events.jsonl", change, "is damaged") for change in MISFITS.values()),
    ],
    ids=["newer", "cut", "nested", "bomb", "type", "time", "outcome", "rule", "setting", *MISFITS],
)
def test_a_bad_export_is_refused_whole(laptop, desktop, tmp_path, part, change, cause):
    hear(laptop, a=1)
    laptop.export(tmp_path / "a.zip", analysis=False)
    with (
        zipfile.ZipFile(tmp_path / "a.zip") as good,
        zipfile.ZipFile(tmp_path / "b.zip", "w", zipfile.ZIP_DEFLATED) as bad,
    ):
        for name in good.namelist():
            text = good.read(name).decode()
            bad.writestr(name, change(text) if name == part else text)
    before = dump(desktop)
    with pytest.raises(UndersongError, match=cause):
        desktop.imports.add(tmp_path / "b.zip")
    assert dump(desktop) == before


def test_another_profiles_export_is_merged_only_where_it_is_told_to(laptop, home, tmp_path):
    hear(ana := laptop.as_heard_by("ana"), hers=1)
    ana.export(file := tmp_path / "ana.zip")
    refused = CliRunner().invoke(app, ["import", str(file)])
    assert "export of “ana”; say with --profile" in str(refused.exception)
    assert CliRunner().invoke(app, ["import", str(file), "--profile", "default"]).exit_code == 0
    with Library(home) as library:
        assert heard(library) == ["hers"]
