import gzip
from datetime import datetime

import pytest

from undersong.connect.tables import BadTableError, Columns, parse_table, read_table

SPELLINGS = {"date": ["date", "day"], "artist": ["artist name", "artist"], "plays": ["plays"]}
PLAIN = 'date,artist,plays\n2021-01-30,Björk Guðmundsdóttir,1\n2021-01-31,"Crosby, Stills",2\n'
ROWS = [("2021-01-30", "Björk Guðmundsdóttir", "1"), ("2021-01-31", "Crosby, Stills", "2")]


def columns(text: str | bytes, faults: dict[int, str] | None = None) -> Columns:
    content = text.encode() if isinstance(text, str) else text
    found = parse_table(content, "plays.csv").find(SPELLINGS, faults=faults)
    assert found is not None
    return found


def column(field: str, *cells: str, separator: str = ";") -> Columns:
    return columns(f"{field}{separator}x\n" + "".join(f'"{cell}"{separator}x\n' for cell in cells))


def parted_by(separator: str) -> str:
    return "".join(separator.join(row) + "\n" for row in [("date", "artist", "plays"), *ROWS])


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("cp1252"),
        gzip.compress(PLAIN.encode(), mtime=0),
        parted_by(";"),
        parted_by("\t"),
        parted_by(" | "),
        "sep=;\n" + parted_by(";"),
        "My plays, 2021\n\n# Exported: today\n" + PLAIN,
        PLAIN.replace("date,artist", " DAY ,Artist_Name"),
        PLAIN.replace("plays\n", "plays\nyyyy-mm-dd,,(count)\n"),
        PLAIN.replace("1\n", "1\n\n  \n,,\n# a remark\ndate,artist,plays\n"),
        PLAIN.replace("\n", ",\n"),
        PLAIN.replace('",2', '" , 2'),
        PLAIN + "Total,,3\n\nMade by some program,,\n",
        f"```csv\n{PLAIN}```\n",
    ],
    ids=ascii,
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert columns(content).frame.drop("line").rows() == ROWS


def test_rows_keep_the_line_that_they_start_on():
    found = columns('Title\n\ndate,artist\n2021-01-30,"Two\nlines"\n\n2021-01-31\n2021-02-01,C\n')
    assert found.frame["line"].to_list() == [4, 7, 8]
    assert found["artist"].to_list() == ["Two\nlines", None, "C"]
    assert found["plays"].to_list() == [None] * 3


def test_a_band_named_like_a_footer_is_a_row():
    assert columns("artist,title\nABBA,SOS\nTotal,Kissin' You\n")["artist"][-1] == "Total"


def test_a_table_without_the_needed_header_is_read_by_position():
    table = parse_table(b"Sade,,Pearls,31 Jan 2021 12:34\nAir,Moon,Talisman,1 Feb 2021 0:01\n", "t")
    assert table.find(SPELLINGS, needs=["artist"]) is None
    assert table.by_position({"date": 4}) is None
    assert table.by_position({"title": 2})["title"].to_list() == ["Pearls", "Talisman"]


def test_quotation_marks_between_tabs_belong_to_the_name():
    found = columns('artist\tplays\n"Weird Al" Yankovic\t1\n"Unclosed\t2\nLast\t3\n')
    assert found["artist"].to_list() == ['"Weird Al" Yankovic', '"Unclosed', "Last"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "it is empty"),
        (b"PK\x03\x04...", "save the table as CSV"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-12], "cut short"),
        (b'artist,plays\nA,1\n"B,2\nC,3\n"D",4\n', "line 3: a quotation mark"),
        (b"artist,plays\nA,1\nCrosby, Stills,2\n", "line 3: it has more cells"),
    ],
)
def test_a_broken_table_is_refused_with_its_cause(content, message):
    with pytest.raises(BadTableError, match=message):
        columns(content)


@pytest.mark.parametrize(
    ("limit", "most", "cause"),
    [
        ("MOST_LINES", 3, "more than 2 lines"),
        ("MOST_CELLS", 9, "line 2: rows as wide as this make more than 8 cells"),
        ("LONGEST_LINE", 5, "line 2: it is longer than 4 bytes"),
    ],
)
def test_a_table_may_reach_each_limit_but_not_pass_it(monkeypatch, limit, most, cause):
    content = b"a,b\r\n1,2,3\r\n4,5\r\n"
    monkeypatch.setattr(f"undersong.connect.tables.reading.{limit}", most)
    assert len(parse_table(content, "t").grid) == 3
    monkeypatch.setattr(f"undersong.connect.tables.reading.{limit}", most - 1)
    with pytest.raises(BadTableError, match=cause):
        parse_table(content, "t")


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path):
    path = tmp_path / "plays.csv.gz"
    path.write_bytes(gzip.compress(b"a,b\n" * 1000))
    with pytest.raises(BadTableError, match="more than 3,999 bytes"):
        read_table(path, largest=3999)
    assert len(read_table(path, largest=4000).grid) == 1000


def test_bad_rows_can_be_noted_while_the_rest_are_read():
    faults: dict[int, str] = {}
    found = columns("date,plays\n1970-01-02,1\nsoon,2\n1970-01-04,many\n1970-01-05,1,5\n", faults)
    assert found.days("date").to_list() == [1, None, 3]
    assert found.numbers("plays").to_list() == [1, 2, None]
    assert sorted(faults) == [3, 4, 5]
    assert faults[4].startswith("'many' under 'plays' is not a number")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.5", "1,234.5", "2,000", "1e3", "+2"], [1.5, 1234.5, 2000, 1000, 2]),
        (["1,5", "1.234,5", "2,000", "1 013,2"], [1.5, 1234.5, 2, 1013.2]),
        (["1 300 000", "1\xa0300\xa0000\xa0000", "1'300'000"], [1.3e6, 1.3e9, 1.3e6]),
        (["0,254"], [0.254]),
        (["1.234"], [1.234]),
        (["\u22123", "(3.5)", "3-", "\uff11\uff12"], [-3, -3.5, -3, 12]),
        (["", "n/a", "NaN", "-", "#N/A"], [None] * 5),
    ],
)
def test_numbers_are_read_as_the_column_spells_them(cells, values):
    assert column("plays", *cells).numbers("plays").to_list() == values


def test_a_comma_before_three_digits_is_not_guessed_unless_it_counts():
    with pytest.raises(BadTableError, match=r"line 3: '1,234'.*decimal comma"):
        column("plays", "7", "1,234").numbers("plays")
    for spelling in ("1,234", "1.234"):
        assert column("plays", spelling).numbers("plays", whole=True).to_list() == [1234]


@pytest.mark.parametrize("cell", ["inf", "about 3", "#DIV/0!", "1.2.3"])
def test_what_is_no_number_is_reported_by_its_line(cell):
    with pytest.raises(BadTableError, match="line 3"):
        column("plays", "1.5", cell).numbers("plays")


@pytest.mark.parametrize(
    "cell",
    [
        *["2021-01-31", "2021/1/31", "20210131", "20210131.0", "2021年1月31日", "44227"],
        *["31/01/2021", "1/31/2021", "31.01.21", "1/31/21", "31-Jan-21", "31. Januar 2021"],
        *["Sunday, January 31st, 2021", "31 de enero de 2021"],
    ],
)
def test_a_date_is_read_in_any_spelling(cell):
    assert column("date", cell).times("date").row(0) == (datetime(2021, 1, 31), None, False)  # noqa: DTZ001


@pytest.mark.parametrize(
    ("cell", "offset_s"),
    [
        ("2021-01-31T12:34:00.123Z", 0),
        ("2021-01-31 12:34:00+05:30", 19_800),
        ("2021-01-31T12:34-0800", -28_800),
        ("Sun, 31 Jan 2021 12:34:00 GMT", 0),
        ("20210131T123400Z", 0),
        ("1612096440", 0),
        ("1612096440000", 0),
        ("31 Jan 2021, 12:34", None),
        ("1/31/2021 12:34 PM", None),
        ("44227.523611", None),
    ],
)
def test_a_time_keeps_its_clock_and_its_zone(cell, offset_s):
    local, offset, timed = column("date", cell).times("date").row(0)
    assert (local.isoformat(), offset, timed) == ("2021-01-31T12:34:00", offset_s, True)


def test_the_time_of_day_may_have_a_column_of_its_own():
    table = parse_table(b"date,time\n2021-01-31,8:41:57\n2021-01-31,12:05 am\n2021-01-31,\n", "t")
    read = table.find({"date": ["date"], "time": ["time"]}).times("date", clock="time")
    assert read["local"].dt.strftime("%d %T").to_list() == [
        "31 08:41:57",
        "31 00:05:00",
        "31 00:00:00",
    ]
    assert read["timed"].to_list() == [True, True, False]


def test_the_whole_column_settles_day_and_month():
    assert column("date", "02/01/1970", "13/01/1970").days("date").to_list() == [1, 12]
    assert column("date", "02/01/1970", "01/13/1970").days("date").to_list() == [31, 12]


def test_where_nothing_settles_day_and_month_the_listener_is_asked():
    doubtful = column("date", "01/01/1970", "02/01/1970")
    with pytest.raises(BadTableError, match=r"line 3: '02/01/1970'.*--date-order dmy\|mdy"):
        doubtful.days("date")
    assert doubtful.days("date", date_order="dmy").to_list() == [0, 1]
    assert doubtful.days("date", date_order="mdy").to_list() == [0, 31]


@pytest.mark.parametrize("cell", ["2021-02-30", "2021", "", "2021-01-31 25:00", "1.6121E+09"])
def test_what_is_no_date_is_reported_by_its_line(cell):
    with pytest.raises(BadTableError, match=r"line 3: .* is not a date"):
        column("date", "2021-01-31", cell).days("date")


def test_a_time_with_an_exponent_is_taken_only_with_all_its_seconds():
    found = columns("date,x\n1.720688852E+09,a\n1.72E+09,b\n", faults := {})
    assert found.times("date")["local"].dt.epoch("s").to_list() == [1_720_688_852, None]
    assert list(faults) == [3]
