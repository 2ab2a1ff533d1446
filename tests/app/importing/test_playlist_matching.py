from pathlib import Path

import pytest

from undersong.app.importing.playlists.matching import match
from undersong.connect.playlists.entry import Entry, Listing
from undersong.connect.playlists.reading import read
from undersong.store.matching import Place


def place(track, within, artist=None, title=None, album=None, duration_s=200, start_s=0):
    return Place(
        "/home/ada/Music",
        within,
        start_s,
        track,
        track,
        True,
        title,
        artist,
        None,
        album,
        duration_s,
    )


PLACES = [
    place("rain", "Bo/Seasons/02 Winter Rain.flac", "Bo", "Winter Rain", "Seasons"),
    place("rain again", "Bo/Gold/07 Winter Rain.flac", "Bo", "Winter Rain", "Gold", 260),
    place("intro", "Bo/Seasons/01 Intro.flac", "Bo", "Intro", "Seasons", 60),
    place("part 1", "Bo/Suite/1.flac", "Bo", "Suite Part I", "Suite"),
    place("hits", "Cy/Greatest Hits/CD1/01.mp3"),
    place("reve", "Zoë/Rêve/Re\u0302ve 100%25.mp3"),
    place("manana", "Cy/Mañana.mp3"),
    place("bytes", "Cy/caf\udce9.mp3"),
    place("hello", "Hello.mp3", "Marianne", "Hello"),
    place("lower", "Cy/echo.mp3"),
    place("upper", "Cy/ECHO.mp3"),
    place("slash", "Cy/AC\\DC.mp3"),
    place("side a", "Di/Night/image.flac", "Di", "Dusk", "Night", 100),
    place("side b", "Di/Night/image.flac", "Di", "Dawn", "Night", 150, start_s=100),
]


def found(listing, file=Path("/home/ada/Music/Lists/a.m3u")):
    return [place.track for _, places in match(listing, file, PLACES) for place in places]


@pytest.mark.parametrize(
    ("location", "track"),
    [
        ("/home/ada/Music/Bo/Gold/07 Winter Rain.flac", "rain again"),
        ("..\\Cy\\Greatest Hits\\CD1\\01.mp3", "hits"),
        ("Cy/Greatest Hits/CD1/01.mp3", "hits"),
        ('"D:\\TUNES\\cy\\greatest hits\\cd1\\01.MP3"', "hits"),
        ("\\\\nas\\share\\Cy\\Greatest Hits\\CD1\\01.m4a", "hits"),
        ("file://localhost/C:/Tunes/Cy/Greatest%20Hits/CD1/01.mp3", "hits"),
        ("Macintosh HD:Users:ada:Cy:Greatest Hits:CD1:01.mp3", "hits"),
        ("/sdcard/Music/Seasons/02 Winter Rain.opus", "rain"),
        ("../Zoë/Rêve/Rêve 100%25.mp3", "reve"),
        ("file:/home/ada/Music/Zo%C3%AB/R%C3%AAve/R%C3%AAve%20100%2525.mp3", "reve"),
        ("file:///D|/Zo%EB/R%EAve/R%EAve%20100%2525.mp3", "reve"),
        ("file:///home/ada/Music/Cy/caf%E9.mp3", "bytes"),
        ("../Cy/ECHO.mp3", "upper"),
        ("E:\\Cy\\echo.mp3", "lower"),
        ("../Cy/AC\\DC.mp3", "slash"),
        ("E:\\Songs\\Hello.mp3", "hello"),
        ("/watch/03 Marianne - Hello.mp3", "hello"),
        ("/old/Bo/Gold/Winter Rain.mp3", "rain again"),
        ("Marianne - Hello", "hello"),
    ],
)
def test_a_path_is_found_however_it_is_spelt(location, track):
    assert found(Listing([Entry(location=location)])) == [track]


@pytest.mark.parametrize(
    ("entry", "track"),
    [
        (Entry(location="/gone/x.mp3", title="MARIANNE - Hello (2011 Remaster)"), "hello"),
        (Entry(location="/gone/x.mp3", title="Hello - Marianne"), "hello"),
        (
            Entry(location="D:/Bo/Gold/07 Winter Rain.flac", title="X - Y", duration_s=1),
            "rain again",
        ),
        (Entry(artist="Marianne, Bo", title="Hello"), "hello"),
        (Entry(artist="Bo", title="Winter Rain", duration_s=259), "rain again"),
        (Entry(artist="Bo", title="Winter Rain", duration_s=201), "rain"),
        (Entry(artist="Bo", title="Winter Rain", album="Gold"), "rain again"),
        (Entry(artist="Bo", title="Intro", album="Seasons"), "intro"),
        (Entry(title="Winter Rain", album="Gold"), "rain again"),
        (Entry(artist="Bo", title="Wintre Rain", duration_s=200), "rain"),
        (Entry(artist="Mariane", title="Hello", duration_s=200), "hello"),
        (Entry(location="/watch/03 Mañana.mp3", title="Mañana", duration_s=200), "manana"),
    ],
)
def test_tags_find_what_the_path_does_not(entry, track):
    assert found(Listing([entry])) == [track]


@pytest.mark.parametrize(
    "entry",
    [
        Entry(location="D:\\Eve\\Greatest Hits\\CD1\\01.mp3"),
        Entry(location="D:\\Eve\\Dawn\\01 Intro.flac", duration_s=60),
        Entry(location="D:\\Eve\\Dawn\\02 Winter Rain.flac"),
        Entry(location="D:\\Eve\\Hello.mp3", title="Eve - Hello", duration_s=200),
        Entry(location="D:\\Songs\\Hello.mp3", duration_s=300),
        Entry(location="/home/ada/Music/Eve/Hello.mp3"),
        Entry(location="E:\\Cy\\Echo.mp3"),
        Entry(location="D:\\Bo\\Other\\1.flac", title="Bo - Thaw", duration_s=200),
        Entry(location="D:\\Bo\\Other\\1.flac", duration_s=200),
        Entry(location="D:\\Bo\\Tour\\Winter Rain.mp3", duration_s=500),
        Entry(location="D:\\Eve\\Seasons\\02 Winter Rain.flac"),
        Entry(location="02 Winter Rain.flac"),
        Entry(location="../Hello.m3u"),
        Entry(location="https://radio.example/stream"),
        Entry(location="a/" * 5000),
        Entry(title="Hello", duration_s=200),
        Entry(artist="Eve", title="Hello"),
        Entry(artist="Bo", title="Winter Rain (Live)", duration_s=200),
        Entry(artist="Bo", title="Intro", album="Gold"),
        Entry(artist="Bo", title="Suite Part II", album="Suite", duration_s=200),
        Entry(artist="Bo", title="Winter Pain", duration_s=200),
        Entry(artist="Bo", title="Wintre Rain"),
    ],
)
def test_other_music_is_missed_and_not_mistaken(entry):
    assert found(Listing([entry])) == []


@pytest.mark.parametrize(
    ("facts", "tracks"),
    [
        ({"start_s": 100.004}, ["side b"]),
        ({"end_s": 100}, ["side a"]),
        ({"title": "Di - Dawn"}, ["side b"]),
        ({"duration_s": 150}, ["side b"]),
        ({"start_s": 50}, []),
        ({}, ["side a", "side b"]),
        ({"title": "Di - Dusk", "duration_s": 250}, ["side a", "side b"]),
        ({"location": "D:\\Di\\Night\\image.cue"}, ["side a", "side b"]),
    ],
)
def test_an_album_image_gives_the_part_that_is_meant(facts, tracks):
    assert found(Listing([Entry(**{"location": "../Di/Night/image.flac"} | facts)])) == tracks


@pytest.mark.parametrize(
    ("content", "tracks"),
    [
        (b"#EXTM3U\nD:\\Music\\Cy\\Ma\xf1ana.mp3\n", ["manana"]),
        (b"/m/Cy/caf\xe9.mp3\n/m/Cy/Ma\xc3\xb1ana.mp3\n", ["bytes", "manana"]),
    ],
)
def test_the_library_settles_an_encoding_that_cannot_be_told(tmp_path, content, tracks):
    (file := tmp_path / "a.m3u").write_bytes(content)
    assert found(read(file), file) == tracks
