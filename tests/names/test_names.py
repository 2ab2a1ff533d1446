import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from undersong.names import clock, fold, one_line


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Rêve d'Été!", "reve dete"),
        (unicodedata.normalize("NFD", "Rêve d\u2019Été"), "reve dete"),
        ("Søren  Müller", "soren muller"),
        ("AC/DC", "ac dc"),
        ("Straße", "strasse"),
        ("ЁЛОЧНЫЙ джаз", "елочныи джаз"),
        ("雨の庭", "雨の庭"),
        ("caf\udce9.mp3", "caf mp3"),
    ],
)
def test_spellings_fold_to_one_key(name, key):
    assert fold(name) == key


@given(st.text(st.characters()))
def test_any_text_becomes_one_line_that_cannot_steer_a_terminal(text):
    line = one_line(f"<{text}\x1b[2J\x9b\u202e\udcff>")
    assert len(line.splitlines()) == 1
    assert not {unicodedata.category(letter) for letter in line} & {"Cc", "Cs"}
    assert "\u202e" not in line


@pytest.mark.parametrize(("seconds", "shown"), [(29.95, "0:29"), (60, "1:00"), (3725, "1:02:05")])
def test_a_length_is_rounded_down_as_in_the_player(seconds, shown):
    assert clock(seconds) == shown
