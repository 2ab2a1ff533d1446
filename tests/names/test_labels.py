import pytest

from undersong.names import labels


@pytest.mark.parametrize(
    ("name", "billed", "found"),
    [
        ("bjork", "Björk", True),
        ("Beatles", "The Beatles", True),
        ("Queen", "Queen & David Bowie", True),
        ("David Bowie", "Queen & David Bowie", True),
        ("Bo", "Ada (feat. Cy & Bo)", True),
        ("Simon and Garfunkel", "Simon & Garfunkel", True),
        ("Bowie, David", "David Bowie", True),
        ("David Bowie", "Bowie, David", True),
        ("坂本龍一 (Ryuichi Sakamoto)", "坂本龍一", True),
        ("Queen", "Queen Latifah", False),
        ("Simon & Garfunkel", "Simon", False),
    ],
)
def test_an_artist_is_found_in_any_credit_and_in_no_other_name(name, billed, found):
    assert any(map(labels.artist_test(name), labels.artist_labels(billed))) == found


@pytest.mark.parametrize(
    ("name", "tag", "found"),
    [
        ("jazz", "Vocal Jazz", True),
        ("hip hop", "HipHop/Rap", True),
        ("pop; soul", "Rock, Soul", True),
        ("rap", "Trap", False),
        ("hard rock", "Rock", False),
    ],
)
def test_a_genre_is_found_by_whole_words(name, tag, found):
    assert any(map(labels.genre_test(name), labels.genre_labels(tag))) == found


@pytest.mark.parametrize(
    ("title", "same"),
    [
        ("Rain (Live at Leeds)", True),
        ("Rain - 2011 Remaster", True),
        ("Rain [Ada's Club Mix]", True),
        ("Rain - Acoustic Version", True),
        ("Rain (Part 2)", False),
        ("Rain Dogs", False),
    ],
)
def test_versions_of_a_song_share_a_key(title, same):
    assert (labels.version_key("Bo feat. Cy", title) == labels.version_key("Bo", "Rain")) == same


@pytest.mark.parametrize(
    ("title", "work"),
    [
        (
            "Symphony No. 5 in C minor, Op. 67: II. Andante con moto",
            "symphony no 5 in c minor op 67",
        ),
        ("Cello Suite No. 1 - 3. Courante", "cello suite no 1"),
        ("Requiem, IV. Sanctus", "requiem"),
        ("Hello - I Love You", None),
        ("Nocturne, Op. 9, No. 2", None),
    ],
)
def test_a_movement_names_its_work(title, work):
    assert labels.work_of(title) == work


def test_christmas_is_known_by_its_words_and_a_holiday_only_as_a_genre():
    festive = (
        "Last Christmas",
        "Weihnachtsoratorium",
        "Silent Night",
        "크리스마스니까",
        "Santa Baby",
    )
    assert all(map(labels.is_festive, festive))
    assert not any(map(labels.is_festive, ("Holiday", "Santa Monica", "Noel's Song", "Night")))
    assert labels.is_festive("Holiday", genre=True)
