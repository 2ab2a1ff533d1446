import gzip
import json
import unicodedata
from datetime import date

import pytest

from tests import exports
from tests.exports import extended_record, play, saved, zipped
from undersong.connect.histories import is_history, read_history, read_plays, records, unpacking
from undersong.domain.errors import UndersongError

PLAYS = [play(0, "Rêve, d'Été"), play(10, "해야 - Live", artist="Bo & Cy"), play(20)]
NAMES = [(artist, title) for _, artist, title, _ in PLAYS]


@pytest.fixture
def read(tmp_path):
    return lambda content, name="export", **how: read_history(
        saved(tmp_path / name, content), **how
    )


def names(log):
    return log.plays.select("artist", "title").rows()


@pytest.mark.parametrize(
    ("layout", "source", "after_s"),
    [
        (exports.extended, "spotify-extended", 200),
        (exports.basic, "spotify-basic", 173),
        (exports.listenbrainz, "listenbrainz", 0),
        (exports.lastfm, "lastfm", 0),
        (exports.lastfm_pages, "lastfm", 0),
        (exports.lastfm_without_header, "lastfm-minutes", -7),
        (exports.apple, "apple-days", -7),
        (exports.table, "table", 0),
        (exports.days, "table-days", -7),
    ],
)
@pytest.mark.parametrize("save", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))])
def test_a_layout_is_known_by_its_content(tmp_path, layout, source, after_s, save):
    path = saved(tmp_path / "export", save(layout(PLAYS)))
    log = read_history(path)
    assert is_history(path)
    assert (names(log), log.faults) == (NAMES, ())
    assert log.plays.select("source", "at").row(0) == (source, PLAYS[0][0].timestamp() + after_s)


@pytest.mark.parametrize(
    ("seconds", "reason", "flag", "outcome"),
    [
        (200, "trackdone", None, "finished"),
        (5, "fwdbtn", False, "skipped"),
        (5, "endplay", True, "skipped"),
        (5, "backbtn", True, "interrupted"),
        (5, "logout", None, "interrupted"),
        (90, "logout", None, "played"),
    ],
)
def test_spotifys_reason_gives_the_outcome(read, seconds, reason, flag, outcome):
    record = extended_record(*play(0, seconds=seconds), reason_end=reason, skipped=flag)
    (found,) = read(json.dumps([record])).plays.select("outcome", "heard_s").rows()
    assert found == (outcome, seconds)


def test_podcasts_and_doubled_rows_go_but_two_songs_may_share_a_moment(read):
    podcast = play(5, title=None, artist=None)
    log = read(exports.extended([play(0), play(0), play(0, "Salt"), podcast]))
    assert (names(log), log.not_music, log.faults) == ([("Ada", "Tide"), ("Ada", "Salt")], 1, ())


def test_apples_counts_become_plays_and_skips(read):
    header = "Track Description,Date Played,Play Count,Skip Count\n"
    log = read(header + "Ada - Tide,20300107,2,1\nAda - Tide,20300107,1,0\nA - B,20300107,0,0\n")
    assert sorted(log.plays["outcome"]) == ["finished"] * 3 + ["skipped"]


def test_apples_play_activity_says_how_much_was_left(read):
    log = read(
        "Event Type,Artist Name,Song Name,Event End Timestamp,End Reason Type,"
        "Play Duration Milliseconds,Media Duration In Milliseconds\n"
        "PLAY_START,Ada,Tide,,,,200000\n"
        "PLAY_END,Ada,Tide,2030-01-07T12:00:09.5Z,TRACK_SKIPPED_FORWARDS,9000,200000\n"
    )
    assert log.plays.select("outcome", "left_s").rows() == [("skipped", 191)]


def test_a_chart_keeps_its_places(read):
    log = read("week;rank;performer;song;plays\n1958-08-04;2;Ada;Tide;1500000\n")
    assert log.plays.select("source", "rank").rows() == [("chart", 2)]


def test_the_date_of_a_play_is_the_listeners(tmp_path):
    rows = "2030-01-07T23:30:00-08:00,A,Late,\n2030-01-07 00:10,A,Early,\n2030-01-07 09:00,A,No,yes"
    plays = read_plays(saved(tmp_path / "plays.csv", "date,artist,title,skipped\n" + rows))
    assert plays.select("title", "date").rows() == [
        (x, date(2030, 1, 7)) for x in ("Early", "Late")
    ]


def test_an_ambiguous_date_is_refused_until_the_order_is_given(read):
    content = "date,artist,title\n01/02/2030,Ada,Tide\n"
    with pytest.raises(UndersongError, match=r"line 2.*01/02/2030.*--date-order"):
        read(content)
    first, second = (read(content, date_order=x).plays["at"][0] for x in ("mdy", "dmy"))
    assert second - first == 30 * 86_400


@pytest.mark.parametrize(
    ("content", "line", "reason"),
    [
        (exports.days(PLAYS) + "someday,Ada,Salt\n", 5, "'someday'"),
        (exports.days(PLAYS) + "2030-01-07,Ada,\n", 5, "'Song'"),
        (exports.apple(PLAYS) + "0,Ada - Salt,99999999999,20300107\n", 5, "whole number"),
        (exports.apple(PLAYS) + "0,Salt,1,20300107\n", 5, "Artist - Title"),
        ('{"listened_at": 1\n' + exports.listenbrainz(PLAYS), 1, "JSON"),
        (exports.listenbrainz(PLAYS) + '{"listened_at": 1, "tra', 4, "JSON"),
        (exports.extended([*PLAYS, play(30, title=None)]), 29, "track_name"),
        (exports.basic([*PLAYS, play(30, artist={"a": 1})]), 1, "record 4"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_row_is_left_out_and_told_by_its_line(read, content, line, reason):
    log = read(content)
    (fault,) = log.faults
    assert (names(log), fault.line) == (NAMES, line)
    assert reason in fault.reason


@pytest.mark.parametrize("layout", [exports.extended, exports.basic, exports.listenbrainz])
def test_json_is_read_alike_wherever_its_chunks_end(read, monkeypatch, layout):
    whole = read(layout(PLAYS)).plays
    monkeypatch.setattr(records, "_CHUNK", 7)
    assert read(layout(PLAYS)).plays.equals(whole)


@pytest.mark.parametrize(
    "content",
    [
        "Name,Artist,Album,Time\nTide,Ada,Harbour,3:20\n",
        "Name,Artist,Time\nTide,Ada,200.0\nSalt,Ada,2.01E+02\nSand,Ada,n/a\n",
        "Title,Artist,Date\nTide,Ada,1999\n",
        "Title,Artist,Album,Added At\nTide,Ada,Harbour,2030-01-07 12:00\n",
        "date,temperature,rain,sunrise\n2030-01-07,4,0,2030-01-07T08:01\n",
    ],
)
def test_playlists_and_weather_tables_are_not_taken_for_histories(tmp_path, content):
    assert not is_history(saved(tmp_path / "table.csv", content))


@pytest.mark.parametrize("layout", [exports.extended, exports.apple])
def test_a_history_that_was_passed_on_by_hand_is_the_same(read, layout):
    text = unicodedata.normalize("NFD", layout(PLAYS)).replace(" - ", "\xa0-\xa0")
    assert read(f"```\n# mine\n{text}\n```").plays.equals(read(layout(PLAYS)).plays)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("airdate,artist,song\n2024-03-01,Ada,Tide", "table-days"),
        ("name,artists,daily_rank,snapshot_date\nTide,Ada,1,2024-03-01", "chart"),
        ("date,artist,title,time\n2024-03-01,Ada,Tide,245", "table-days"),
    ],
)
def test_a_radio_log_and_a_chart_are_read_as_they_are_published(tmp_path, text, source):
    found = read_plays(saved(tmp_path / "log.csv", text)).select("date", "title", "source")
    assert found.rows() == [(date(2024, 3, 1), "Tide", source)]


def test_an_array_gives_the_same_plays_as_its_records_one_a_line(read):
    found = [extended_record(*x, skipped=True, reason_end="endplay") for x in PLAYS]
    found[1] |= {"ms_played": "200000", "master_metadata_track_name": 1979}
    whole, by_line = read(json.dumps(found)), read("\n".join(map(json.dumps, found)))
    assert whole.plays.equals(by_line.plays)
    assert whole.plays.select("title", "outcome", "heard_s").row(1) == ("1979", "skipped", 200)


def test_half_a_character_does_not_stop_an_import(read):
    assert names(read(exports.basic([play(0, "Tide \ud83d")]))) == [("Ada", "Tide \ufffd")]


def test_an_export_is_searched_through_folders_and_zips(read, tmp_path):
    inner = {"a/Daily Tracks.csv": exports.apple(PLAYS[:1]), "Likes.csv": "Item,Kind\nTide,LOVE\n"}
    files = {
        "listens/2030/1.jsonl": exports.listenbrainz(PLAYS[1:]),
        "listens/2030/copy.jsonl": exports.listenbrainz(PLAYS[2:]),
        "a.zip": zipped({"Activity.zip": zipped(inner)}),
        "user.json": '{"name": ',
        "__MACOSX/._1.jsonl": "\0",
        "ReadMe.pdf": "%PDF",
    }
    for name, content in files.items():
        saved(tmp_path / "unpacked" / name, content)
    for log in read(zipped(files)), read_history(tmp_path / "unpacked"):
        assert names(log) == NAMES
        assert [name.rpartition("/")[2] for name in log.passed_over] == ["Likes.csv", "user.json"]


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"a.csv": exports.days(PLAYS)})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (exports.extended(PLAYS)[:-40], r"line 2\d.*cut short"),
        (exports.extended(PLAYS)[:-2], "cut short"),
        (exports.extended(PLAYS[:1]).encode("cp1252"), "line 6.*UTF-8"),
        ('[{"a":' + "[" * 100_000, "too deep"),
        ('{"playlists": []}', "holds no plays"),
        ("date,artist,title\nx,Ada,Tide\n", "line 2.*most rows are bad"),
        (zipped({"a.json": exports.basic(PLAYS)})[:-30], "damaged"),
        (zipped({"a.csv": exports.days(PLAYS), "b.json": exports.basic(PLAYS)[:-9]}), "b.json"),
        (zipped({"a.csv": exports.days(PLAYS), "b.bin": bytes(300_001)}), "limit of"),
        (zipped(dict.fromkeys(("a.zip", "b.zip"), zipped({"c.bin": bytes(200_000)}))), "limit of"),
        (nested(3), "3 deep"),
        (gzip.compress(exports.basic(PLAYS).encode())[:-20], "damaged"),
    ],
    ids=range(12),
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, monkeypatch, content, cause):
    monkeypatch.setattr(unpacking, "LARGEST_UNPACKED", 300_000)
    with pytest.raises(UndersongError, match=cause):
        read(content)


def test_a_bad_start_alone_does_not_refuse_a_long_table(read, monkeypatch):
    for name, value in {"_START_BYTES": 100, "_TRIED_FROM_BYTES": 0, "MOST_FAULTS": 10}.items():
        monkeypatch.setattr(f"undersong.connect.histories.reading.{name}", value)
    rows = ["never,Ada,Tide"] * 40 + [f'2030-01-31,Ada,"Tide\n{n}"' for n in range(200)]
    log = read("\n".join(["date,artist,title", *rows]))
    assert (len(log.faults), len(log.plays)) == (40, 200)


def test_a_key_that_comes_twice_in_each_record_counts_once_towards_the_limit(read, monkeypatch):
    monkeypatch.setattr(records, "MOST_PLAYS", 5)
    record = {"date": "2030-01-31", "artist": "Ada", "title": "Tide", "album": {"date": 1999}}
    assert len(read(f"{json.dumps(record)}\n" * 5).plays) == 5


def test_the_limit_on_plays_is_for_all_of_a_zips_files_together(read, monkeypatch):
    monkeypatch.setattr("undersong.connect.histories.plays.MOST_PLAYS", 5)
    assert len(read(zipped({"a.csv": exports.table(PLAYS)})).plays) == 3
    with pytest.raises(UndersongError, match="more than 5 plays"):
        read(zipped({"a.csv": exports.table(PLAYS), "b.json": exports.basic(PLAYS)}))
