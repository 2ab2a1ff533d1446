import pytest
from hypothesis import given
from hypothesis import strategies as st

from undersong.names.songs import look_up, loosest, song_index, song_key

SAME_ARTISTS = [
    ("Beyoncé", "BEYONCE"),
    ("The Lanterns", "Lanterns"),
    ("Lanterns, The", "The Lanterns"),
    ("Go\u2010Go\u2019s", "The Go-Go's"),
    ("Ada feat. Bo", "Ada"),
    ("Ada {ft Bo & Cy}", "Ada"),
    ("Ada Featuring Bo", "Ada & Bo"),
    ("Ada & Bo", "Ada"),
    ("Ada; Bo", "Ada and Bo"),
    ("Ada/Bo", "Ada x Bo"),
    ("Ada, Bo & Cy", "Ada"),
    ("Ada & Bo", "Bo & Ada"),
    ("Lil Nas X & Bo", "Lil Nas X"),
    ("Florence + the Machine", "Florence and The Machine"),
    ("Tyler, The Creator", "Tyler the Creator"),
    ("Guns N' Roses", "Guns and Roses"),
    ("AC/DC", "ACDC"),
    ("JAY-Z", "Jay Z"),
    ("Ke$ha", "Kesha"),
    ("P!nk", "Pink"),
    ("!!!", "!!!"),
    ("The The", "THE THE"),
    ("IVE (아이브)", "IVE"),
    ("IVE (아이브)", "아이브"),
    ("아이브(IVE)", "IVE (아이브)"),
    ("윤하(Younha/ユンナ)", "Younha"),
    ("(G)I-DLE", "G-Idle"),
    ("(여자)아이들 ((G)I-DLE)", "(G)I-DLE"),
]
SAME_TITLES = [
    ("Rêve d'Été", "Reve d\u2019ete"),
    *(
        ("Tide", f"Tide{edition}")
        for edition in (
            *(
                " - Remastered",
                " - 2011 Remaster",
                " (Remastered 1999)",
                " [2009 Digital Remaster]",
            ),
            *(" Remastered 2011", " - Remastered Version", " - Mono / Remastered", " - Radio Edit"),
            *(
                " (feat. Bo)",
                " {Ft. Bo/Cy}",
                " ft. Bo",
                " (with Bo)",
                " (Feat. Bo (Cy)) (Prod. Di)",
            ),
            *(" - feat. Bo", " (Single Version)", " (Original Mix)", ' - From "Harbour"'),
            *(" (feat. Bo) - Clean Ver.", " feat. Bo - 2011 Remaster", " (Explicit)", " (feat. Bo"),
        )
    ),
    ("Tide (Live)", "Tide - Live at the Pier, 1999"),
    ("Tide (Live)", "Tide - Live / Remastered 2011"),
    ("Tide (Bo Remix)", "Tide (feat. Cy) - Bo Remix"),
    ("Tide (Bo Remix)", "Tide feat. Cy [Bo Remix]"),
    ("Tide (Acoustic Version)", "Tide - Acoustic"),
    ("Tide, Pt. 2", "Tide (Part II)"),
    ("Salt & Tide", "Salt and Tide"),
    ("(Don't Fear) The Tide", "Don't Fear the Tide"),
    ("The Tide", "Tide"),
    ("Prelude in C# minor", "Prelude in C-Sharp Minor"),
    ("해야 (HEYA)", "HEYA"),
    ("해야 (HEYA)", "해야"),
    ("?", "?"),
    ("Remastered", "Remastered"),
]
OTHER_ARTISTS = [
    ("Ada", "Bo"),
    ("Ada feat. Bo", "Bo"),
    ("Ada", "Adam"),
    ("Little Feat", "Little"),
    ("AC/DC", "AC"),
    ("Nirvana (UK)", "Nirvana"),
    ("!!!", "???"),
    ("아이브", "아이유"),
]
OTHER_TITLES = [
    *(
        ("Tide", f"Tide{version}")
        for version in (
            *(" (Live)", " - Bo Remix", " (Acoustic)", " (Reprise)", " (Instrumental)", " II", "s"),
            *(" (Part 2)", " (Taylor's Version)", " (Extended Mix)", " (With You)", " (2025)"),
            *(" (Bo Edit)", " with Bo", " - Live; 2011 Remaster", " (Demo - Remastered)"),
        )
    ),
    ("Tide, Part 1", "Tide, Part 2"),
    ("Tide (Pt. I) - Remastered", "Tide (Pt. II) - Remastered"),
    ("Tide (Live in Oslo, Part 1)", "Tide (Live in Oslo, Part 2)"),
    ("Tide (Bo Remix)", "Tide (Cy Remix)"),
    ("Suite - Allegro", "Suite - Adagio"),
    ("Prelude in C# minor", "Prelude in C minor"),
    ("1/2", "12"),
    ("50 Ft. Wave", "50"),
    ("A Feat of Strength", "A"),
    ("사랑 (Part 1)", "사랑 (Part 2)"),
    ("사랑 (Inst.)", "사랑"),
    ("사랑 (Live)", "이별 (Live)"),
    ("Tide (ライブ)", "Tide"),
    ("Tide (라이브)", "Tide"),
    ("かき", "かぎ"),
    ("?", "!"),
]


def finds(played, owned):
    return look_up(song_index([(*owned, "it")]), song_key(*played)) == "it"


def songs(artists, titles):
    return [((a, "Tide"), (b, "Tide")) for a, b in artists] + [
        (("Ada", a), ("Ada", b)) for a, b in titles
    ]


@pytest.mark.parametrize(("one", "other"), songs(SAME_ARTISTS, SAME_TITLES), ids=" ".join)
def test_two_spellings_of_a_song_find_each_other(one, other):
    assert finds(one, other)
    assert finds(other, one)


@pytest.mark.parametrize(("one", "other"), songs(OTHER_ARTISTS, OTHER_TITLES), ids=" ".join)
def test_different_songs_stay_apart(one, other):
    assert not finds(one, other)
    assert not finds(other, one)


@pytest.mark.parametrize("order", [1, -1])
def test_the_whole_credit_wins_over_one_of_its_names(order):
    artists = ["Earth", "Earth, Wind & Fire", "Fire"][::order]
    index = song_index((artist, "September", artist) for artist in artists)
    assert [look_up(index, song_key(artist, "September")) for artist in artists] == artists


def test_spellings_are_grouped_by_their_loosest_reading():
    spellings = ("IVE", "HEYA"), ("아이브 (IVE) & Bo", "해야 (HEYA)"), ("IVE feat. Bo", "Heya")
    assert len({loosest(song_key(*song)) for song in spellings}) == 1


@pytest.mark.parametrize("song", [(None, "Tide"), ("Ada", ""), (" ", "Tide"), ("Ada", " ")])
def test_a_song_needs_both_names(song):
    assert song_key(*song) == ""


@given(*[st.text("ab1 ()[-&|/.\t\n아?", max_size=12) | st.text()] * 2)
def test_any_song_with_a_key_finds_itself(artist, title):
    key = song_key(artist, title)
    assert "\n" not in key
    assert not key or finds((artist, title), (artist, title))
