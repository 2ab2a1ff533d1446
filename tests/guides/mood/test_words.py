import pytest

from undersong import UndersongError
from undersong.domain.mood import EMOTIONS, Feeling, feeling, journey, name_of
from undersong.guides.mood.plane import cell_of


def test_each_emotion_has_its_own_name_and_cell():
    assert [name_of(feeling(name)) for name in EMOTIONS] == list(EMOTIONS)
    assert len({cell_of(x) for x in [*EMOTIONS.values(), Feeling(0, 0)]}) == 9


def test_everyday_words_and_points_are_moods():
    assert feeling(" Anxious ") == EMOTIONS["anxiety"]
    assert feeling("-0.5, 1") == Feeling(-0.5, 1)
    assert [name_of(feeling(x)) for x in ("tired", "0,0.1")] == ["tiredness", "neutral"]
    assert (journey("sad:0,0").start, journey("sad:0,0").target) == (feeling("sad"), Feeling(0, 0))
    assert journey("calm") == journey("calm:relaxed")


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        *((text, ", ".join(EMOTIONS)) for text in ("hungry:calm", "", "0.5", "1,1,1", "sad:x,y")),
        *((text, "from -1 to 1") for text in ("2,0", "nan,0:calm", "calm:0,-inf")),
        *((text, "FROM:TO") for text in ("sad:", ":calm", "sad:ok:calm")),
    ],
)
def test_a_bad_mood_says_what_would_do(text, cure):
    with pytest.raises(UndersongError, match=cure):
        journey(text)
