"""What activities are called. The command line imports this, so it stays free of NumPy."""

import unicodedata
from collections.abc import Collection, Mapping
from difflib import get_close_matches

from undersong.domain.archetype import Archetype
from undersong.domain.errors import UndersongError
from undersong.names import fold, one_line

GROUPS: Mapping[str, Archetype] = {
    **dict.fromkeys(("relaxing", "sleeping"), Archetype.CALM),
    **dict.fromkeys(
        ("commuting", "driving", "breakfast", "lunch", "dinner", "studying"), Archetype.VIBRANT
    ),
    **dict.fromkeys(
        ("exercising", "running", "office", "partying", "drinking", "sex"), Archetype.INTENSE
    ),
}
"""The paper's Table 2."""

ACTIVITIES = tuple(GROUPS)

WORDS: Mapping[str, tuple[str, ...]] = {
    "relaxing": ("relax", "relaxation", "chill", "chilling", "chill out", "unwind", "rest"),
    "sleeping": ("sleep", "bed", "bedtime", "nap", "napping", "lullaby", "lullabies"),
    "commuting": ("commute", "travel", "travelling", "traveling"),
    "driving": ("drive", "car", "road trip"),
    "breakfast": ("morning", "brunch"),
    "lunch": ("lunchtime",),
    "dinner": ("supper", "dining", "dinner party"),
    "studying": ("study", "homework", "revision"),
    "exercising": ("exercise", "workout", "working out", "gym", "fitness"),
    "running": ("run", "jog", "jogging"),
    "office": ("work", "working"),
    "partying": ("party", "dance", "dancing"),
    "drinking": ("drink", "drinks", "pub", "bar"),
    "sex": ("romance", "intimacy", "making love"),
}
"""Everyday words for each activity."""

USUAL_MINUTES: Mapping[str, float] = {"sleeping": 45.0}
"""For how long a session lasts unless the listener says. Most people are asleep well before."""

_LONGEST = 40
_NEAREST = 3
# A slip of the finger, and failing that anything alike.
_LIKENESSES = 0.8, 0.6


def resolve(word: str, own: Collection[str] = ()) -> str:
    """The activity that a word means, among the fourteen and the listener's `own`."""
    meanings = _meanings(own)
    if _key(word) in meanings:
        return meanings[_key(word)]
    matches = (get_close_matches(_key(word), meanings, len(meanings), x) for x in _LIKENESSES)
    close: list[str] = next(filter(None, matches), [])
    nearest = list(dict.fromkeys(meanings[key] for key in close))[:_NEAREST]
    unknown = f"No activity is called “{_tidy(word)}”"
    if nearest:
        raise UndersongError(f"{unknown}; did you mean {_either(nearest)}?")
    raise UndersongError(
        f"{unknown}; choose {_either([*ACTIVITIES, *own])}, or make it with"
        " `undersong activity add NAME TRACK...`."
    )


def name_for(word: str, own: Collection[str] = ()) -> str:
    """As `resolve`, but a word that means no activity yet becomes the name of a new one."""
    name, meanings = _tidy(word), _meanings(own)
    if not any(map(str.isalnum, name)):
        raise UndersongError("An activity's name needs a letter or a digit, as in “cooking”.")
    return meanings.get(_key(name), name)


def _meanings(own: Collection[str]) -> dict[str, str]:
    everyday = {_key(word): name for name, words in WORDS.items() for word in words}
    return everyday | {_key(name): name for name in (*own, *ACTIVITIES)}


def _key(word: str) -> str:
    """Without spaces, so that "work out" and "work-out" are "workout"."""
    return fold(_tidy(word)).replace(" ", "")


def _tidy(word: str) -> str:
    lower = unicodedata.normalize("NFC", one_line(word).lower())
    return " ".join(lower.split())[:_LONGEST].rstrip()


def _either(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} or {names[-1]}" if len(names) > 1 else names[0]
