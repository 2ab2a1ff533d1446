import pytest

from undersong.connect.playlists import reading
from undersong.connect.playlists.entry import Entry
from undersong.domain.errors import UndersongError

ECHO = {"artist": "Ada", "title": "Écho, écho", "album": "Été", "duration_s": 205}


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8"):
        (file := tmp_path / name).write_bytes(text.encode(encoding))
        return reading.read(file)

    return read


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_remarks_describe_only_the_location_after_them(read, ending, encoding):
    text = """
        #EXTM3U
        #PLAYLIST:Gym
        #EXTINF:9,Taken out
        # a remark
        #EXTINF:205 logo="a,b",Écho, écho
        #EXTART:Ada
        #EXTALB:Été
        #EXTVLCOPT:start-time=30.5

        a.flac
        b #2.mp3
    """
    listing = read("a.m3u", text.replace("\n", ending), encoding)
    assert listing.title == "Gym"
    assert listing.entries == [
        Entry(location="a.flac", start_s=30.5, **ECHO),
        Entry(location="b #2.mp3"),
    ]


@pytest.mark.parametrize("name", ["a.pls", "misnamed.m3u"])
def test_a_pls_goes_by_its_numbers_and_not_its_count(read, name):
    text = "[Playlist]\nNumberOfEntries=1\nfile10 = c=.mp3\nFile2=a.mp3\nLength2=-1\nFile2=b.mp3\n"
    entries = read(name, text + "Title10=C\nLength10=205\nTitle11=No file\n").entries
    assert entries == [
        Entry(location="a.mp3"),
        Entry(location="b.mp3"),
        Entry(location="c=.mp3", title="C", duration_s=205),
    ]


@pytest.mark.parametrize("namespace", ["", ' xmlns="http://xspf.org/ns/0/"'])
def test_an_xspf_gives_its_file_before_its_stream(read, namespace):
    text = f"""<?xml version="1.0" encoding="UTF-16"?><playlist{namespace}><title>Gym</title>
        <trackList><track><location>https://radio.example/a</location><location> a.mp3 </location>
        <creator>Ada</creator><title>Écho, écho</title><album>Été</album>
        <duration>205000</duration></track></trackList></playlist>"""
    listing = read("a.xspf", text, "utf-16")
    assert (listing.title, listing.entries) == ("Gym", [Entry(location="a.mp3", **ECHO)])


@pytest.mark.parametrize(
    "text",
    [
        '"Track URI","Track Name","Artist URI(s)","Artist Name(s)","Album Name",'
        '"Album Artist Name(s)","Track Duration (ms)"\n'
        '"spotify:track:1","Écho, écho","spotify:artist:2","Ada","Été","Various","205000"\n',
        "Name\tArtist\tComposer\tAlbum\tSize\tTime\tLocation\rÉcho, écho\tAda\tBo\tÉté\t9\t205\t\r",
        "title;artist;album;isrc;duration\nÉcho, écho;Ada;Été;XX1;205s\n",
        'My list\n\nSong,Artist,Album,Length\n"Écho, écho",Ada,Été,3:25\n',
        'Title,Artist,Album,Duration\n"Écho, écho",Ada,Été,205000\n',
        'Title,Artist,Album,Duration (ms)\n"Écho, écho",Ada,Été,205000 ms\n',
    ],
    ids=["Exportify", "iTunes", "Soundiiz", "typed", "milliseconds", "a unit"],
)
def test_the_tables_of_other_programs_are_read(read, text):
    assert read("a.csv", text, "utf-16").entries == [Entry(**ECHO)]


def test_a_table_names_its_playlists_and_its_bad_rows(read):
    text = "Track name,Artist name,Playlist name\nA,Ada,Gym\nB,Ada,Gym\nC,Ada, Bo,Gym\nD,Ada,Gym\n"
    listing = read("a.csv", text)
    assert (listing.title, len(listing.entries), list(listing.bad_rows)) == ("Gym", 3, [4])
    assert read("a.csv", text + "E,Ada,Bed\n").parts == ("Gym", "Bed")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.m3u", " \n", "it is empty"),
        ("a.m3u", "#EXTM3U\n", "names no tracks"),
        ("a.m3u", "ID3\x03" + "\0\x01\x02" * 99, "not text"),
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:9\n0.ts\n", "pieces of a stream"),
        ("a.xspf", "<playlist>\n<trackList>", "XML is broken.*line 2"),
        ("a.xspf", '<!DOCTYPE p [<!ENTITY a "b">]><playlist>&a;</playlist>', "entities"),
        ("a.csv", "Ada,Echo\nBo,Rain\n", "no header"),
    ],
)
def test_what_is_no_playlist_is_refused_with_its_cause(read, name, text, words):
    with pytest.raises(UndersongError, match=words):
        read(name, text)


def test_the_limits_are_stated(read, monkeypatch):
    monkeypatch.setattr(reading, "MOST_ENTRIES", 2)
    monkeypatch.setattr(reading, "LARGEST_BYTES", 20)
    assert len(read("a.m3u", "a\nb\n").entries) == 2
    with pytest.raises(UndersongError, match="more than 2 entries"):
        read("a.m3u", "a\nb\nc\n")
    with pytest.raises(UndersongError, match="larger than 20 bytes"):
        read("a.m3u", "a" * 21)


@pytest.mark.parametrize(("name", "key"), [("a.pls", "File1="), ("a.m3u", "")])
@pytest.mark.parametrize(
    ("path", "remark"),
    [("/m/a.mp3", "  # checked"), ("a #2.flac", "\t; old"), ("Dr.No #2/Op.10 #3.mp3", "")],
)
def test_a_remark_after_a_path_is_no_part_of_it(read, name, key, path, remark):
    assert read(name, key + path + remark).entries == [Entry(location=path)]


def test_a_pls_may_quote_its_values_and_widen_its_digits(read):
    text = '[playlist]\nFile1="a.mp3"\nTitle1="A" and "B"\nLength1="\uff12\uff10\uff15"\n'
    assert read("a.pls", text).entries == [
        Entry(location="a.mp3", title='"A" and "B"', duration_s=205)
    ]
