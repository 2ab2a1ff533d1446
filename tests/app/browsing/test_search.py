import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.listed import index_of, listed, record
from undersong.app.browsing import pages

INDEX = index_of(
    *record("a", "Pink Floyd", "The Wall", ["Hey You", "Comfortably Numb", "Mother"]),
    *record("b", "Radiohead", "OK Computer", ["Airbag", "Let Down", "Lucky"], genre="Art rock"),
    *record("c", "Björk", "Début", ["Human Behaviour", "Crying"]),
    *record("d", "Simon & Garfunkel", "Bookends", ["America", "Mrs. Robinson"]),
    *record("e", "AC/DC", "Back in Black", ["Hells Bells", "Back in Black"]),
    *record("f", "Кино", "Группа крови", ["Спокойная ночь"]),
    *record("g", "宇多田ヒカル", "初恋", ["大空で抱きしめて"]),
    *record("h", "방탄소년단", "화양연화", ["봄날"]),
    *record("i", "فَيْرُوز", "وَحْدُن", ["حَبَّيْتَك"]),
    *record("j", "!!!", "Myth Takes", ["Yadnus"]),
    *record("k", "Prince", "1999", ["1999", "Rain", "Purple Rain", "Rainbow", "Pain"]),
    *record("l", "The Beatles", "Help!", ["Yesterday", "You Hey"], composer="McCartney"),
    listed("m/1.mp3", "One", "Metalica"),
    *record("n", "Metallica", "Load", ["Until It Sleeps"]),
    listed("Field recordings/Dawn/caf\udce9 03.wav"),
)


def found(query, kind):
    return [x.name for x in getattr(pages.results(INDEX, query, slice(50)), kind).items]


@pytest.mark.parametrize(
    ("query", "kind", "name"),
    [
        ("pin", "artists", "Pink Floyd"),
        ("floyd pink", "artists", "Pink Floyd"),
        ("pinkfloyd", "artists", "Pink Floyd"),
        ("pinkfloid", "artists", "Pink Floyd"),
        ("the pink floyd", "artists", "Pink Floyd"),
        ("radio head", "artists", "Radiohead"),
        ("raidoh", "artists", "Radiohead"),
        ("radeohed", "artists", "Radiohead"),
        ("beetels", "artists", "The Beatles"),
        ("BJORK", "artists", "Björk"),
        ("simon and garf", "artists", "Simon & Garfunkel"),
        ("acdc", "artists", "AC/DC"),
        ("!!!", "artists", "!!!"),
        ("ひかる", "artists", "宇多田ヒカル"),
        ("소년", "artists", "방탄소년단"),
        ("فيروز", "artists", "فَيْرُوز"),
        ("debut", "albums", "Début"),
        ("wlal floyd", "albums", "The Wall"),
        ("field dawn", "albums", "Dawn"),
        ("numb floyd comf", "tracks", "Comfortably Numb"),
        ("hey you", "tracks", "Hey You"),
        ("you hey", "tracks", "You Hey"),
        ("спакойная", "tracks", "Спокойная ночь"),
        ("抱きしめ", "tracks", "大空で抱きしめて"),
        ("mccartney yester", "tracks", "Yesterday"),
        ("art rock lucky", "tracks", "Lucky"),
        ("caf 03", "tracks", "caf\ufffd 03"),
    ],
)
def test_what_was_meant_comes_first(query, kind, name):
    assert pages.results(INDEX, query, slice(1)).order[0] == kind
    assert found(query, kind)[0] == name


def test_a_whole_name_beats_a_word_and_no_near_miss_joins_a_short_match():
    assert found("rain", "tracks")[0] == "Rain"
    assert set(found("rain", "tracks")) == {"Rain", "Rainbow", "Purple Rain"}


def test_one_misspelt_tag_does_not_hide_the_right_spelling():
    assert found("metalica", "artists") == ["Metalica", "Metallica"]


def test_it_says_when_it_had_to_guess():
    assert [pages.results(INDEX, x, slice(1)).exact for x in ("airbag", "aribag")] == [True, False]


@pytest.mark.parametrize(
    "query", ["", "  ", "1998", "zq", "floyd airbag", "%", "*", '"', "pink OR radiohead"]
)
def test_nothing_else_is_found_and_no_sign_is_syntax(query):
    assert found(query, "artists") == found(query, "tracks") == []


def test_results_come_in_parts():
    first, second = (pages.results(INDEX, "prince", x).tracks for x in (slice(2), slice(2, 9)))
    assert first.total == second.total == 5
    assert [x.name for x in first.items + second.items] == found("prince", "tracks")


@given(st.text(max_size=120))
def test_any_text_can_be_a_query_and_finds_nothing_in_an_empty_library(query):
    assert len(found(query, "tracks")) <= len(INDEX.tracks)
    assert pages.results(index_of(), query, slice(5)).tracks.total == 0
