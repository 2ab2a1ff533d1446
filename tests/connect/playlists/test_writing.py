import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from undersong.connect.playlists import FORMATS, Prefix, render
from undersong.connect.playlists.locations import readings
from undersong.connect.playlists.reading import read
from undersong.domain.track import Status, Track


def track(path="/m/a.mp3", **facts):
    return Track(path=path, status=Status.PLAYABLE, **facts)


def lines(tracks, form="m3u8", **options):
    return render(tracks, form, title="Run", **options).decode().splitlines()


def test_every_track_is_two_lines_whatever_its_names_hold():
    tracks = [
        track("/m/#1 é.mp3", artist="A", title="x\n/etc/y", duration_s=61.6),
        track("/m/caf\udce9\n.mp3"),
    ]
    assert lines(tracks) == [
        "#EXTM3U",
        "#EXTINF:62,A - x /etc/y",
        "/m/#1 é.mp3",
        "#EXTINF:-1,caf\ufffd ",
        "file:///m/caf%E9%0A.mp3",
    ]


def test_a_title_adds_no_key_to_a_pls():
    assert lines([track(title="x\r\nFile2=/etc/y", duration_s=9)], "pls") == [
        *("[playlist]", "File1=/m/a.mp3", "Title1=x File2=/etc/y", "Length1=9"),
        *("NumberOfEntries=1", "Version=2"),
    ]


def test_markup_stays_text_in_an_xspf():
    tracks = [track("/m/a &b#.mp3", title="</title>&\x01\uffff", duration_s=1.5)]
    (element,) = ElementTree.fromstring(render(tracks, "xspf", title="<")).find("{*}trackList")
    assert {child.tag.removeprefix("{http://xspf.org/ns/0/}"): child.text for child in element} == {
        "location": "file:///m/a%20%26b%23.mp3",
        "title": "</title>& \ufffd",
        "duration": "1500",
    }


@pytest.mark.parametrize("title", ["=1+1", "+44", "-x", "@home", "'=x"])
def test_a_formula_stays_text_in_a_csv_and_reads_back(tmp_path, title):
    content = render([track(title=title, artist="'Til Dawn")], "csv", title="")
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (row["title"], row["artist"]) == (f"'{title}", "'Til Dawn")
    (file := tmp_path / "list.csv").write_bytes(content)
    assert [(e.title, e.artist) for e in read(file).entries] == [(title, "'Til Dawn")]


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("/m/lists/a.mp3", "a.mp3"),
        ("/m/b/a.mp3", "../b/a.mp3"),
        ("/m/lists/#1.mp3", "./#1.mp3"),
        ("/m/lists/ a.mp3", "./ a.mp3"),
        ("/m/lists/Live: a.mp3", "./Live: a.mp3"),
        ("/m/lists/a\n.mp3", "file:///m/lists/a%0A.mp3"),
    ],
)
def test_a_relative_path_cannot_pass_for_anything_else(path, line):
    assert lines([track(path)], relative_to=Path("/m/lists"))[-1] == line


@pytest.mark.parametrize(
    ("new", "line", "uri"),
    [
        ("/sdcard/Music/", "/sdcard/Music/b/a é.mp3", "file:///sdcard/Music/b/a%20%C3%A9.mp3"),
        ("D:\\Music", "D:\\Music\\b\\a é.mp3", "file:///D:/Music/b/a%20%C3%A9.mp3"),
        ("D:", "D:\\b\\a é.mp3", "file:///D:/b/a%20%C3%A9.mp3"),
        ("\\\\nas\\m", "\\\\nas\\m\\b\\a é.mp3", "file://nas/m/b/a%20%C3%A9.mp3"),
        ("smb://nas/m", "smb://nas/m/b/a%20%C3%A9.mp3", "smb://nas/m/b/a%20%C3%A9.mp3"),
        ("..\\Music", "..\\Music\\b\\a é.mp3", "../Music/b/a%20%C3%A9.mp3"),
        ("", "b/a é.mp3", "b/a%20%C3%A9.mp3"),
    ],
)
def test_a_prefix_is_rewritten_in_the_other_machines_manner(new, line, uri):
    tracks, prefixes = [track("/m/b/a é.mp3")], [Prefix(Path("/m"), new)]
    assert lines(tracks, prefixes=prefixes)[-1] == line
    assert f"<location>{uri}</location>" in "".join(lines(tracks, "xspf", prefixes=prefixes))


def test_the_longest_prefix_of_whole_folders_wins():
    prefixes = [Prefix(Path("/m"), "/x"), Prefix(Path("/m/b"), "/y")]
    tracks = [track("/m/b/a.mp3"), track("/m/bb/a.mp3"), track("/mm/a.mp3")]
    assert lines(tracks, prefixes=prefixes)[2::2] == ["/y/a.mp3", "/x/bb/a.mp3", "/mm/a.mp3"]


@given(
    name=st.text(st.characters(codec="utf-8", exclude_characters="/\\\0"), max_size=12),
    title=st.text(max_size=12),
    form=st.sampled_from(list(FORMATS)),
)
def test_any_path_reads_back_as_one_entry(tmp_path_factory, name, title, form):
    file, path = tmp_path_factory.getbasetemp() / f"any.{form}", f"/m/{name}.mp3"
    file.write_bytes(render([track(path, title=title)], form, title=title))
    (entry,) = read(file).entries
    assert path in readings(entry.location)
