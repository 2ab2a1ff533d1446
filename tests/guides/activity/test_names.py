import pytest

from undersong.domain.errors import UndersongError
from undersong.guides.activity.names import ACTIVITIES, WORDS, name_for, resolve


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("GYM", "exercising"),
        ("work-out", "exercising"),
        (" Sléep ", "sleeping"),
        ("work", "office"),
    ],
)
def test_an_everyday_word_is_understood_however_it_is_written(word, name):
    assert resolve(word) == name_for(word) == name


def test_no_word_means_two_activities():
    assert len(ACTIVITIES) == 14
    assert all(resolve(word) == name for name in ACTIVITIES for word in (name, *WORDS[name]))


def test_an_unknown_word_lists_the_nearest_or_else_all():
    with pytest.raises(UndersongError, match=r"did you mean cooking\?"):
        resolve("cookng", ["cooking"])
    with pytest.raises(UndersongError, match=r"relaxing, .* or yoga, or make it"):
        resolve("", ["yoga"])


def test_a_new_name_is_tidy_and_found_again_by_what_made_it():
    word = "Cre\u0300me\n  Brûlée " + "x" * 100
    name = name_for(word)
    assert name.startswith("crème brûlée x")
    assert len(name) == 40
    assert resolve(word, [name]) == name_for(name.upper(), [name]) == name
    assert name_for("料理") == "料理"


def test_a_name_needs_a_letter():
    with pytest.raises(UndersongError, match="needs a letter"):
        name_for(" -!\n")
