"""The one way in which names become keys, and in which they become safe lines of text."""

import re
import unicodedata

# Latin letters that Unicode does not decompose, and the apostrophes that nobody types alike.
_PLAIN = str.maketrans(
    {"ø": "o", "đ": "d", "ð": "d", "ł": "l", "æ": "ae", "œ": "oe", "þ": "th", "\u0131": "i"}
    | dict.fromkeys("'\u2019", "")
)
ACCENTS = re.compile("[\u0300-\u036f]")
_SEPARATORS = re.compile(r"[\x00-/:-@\[-`{-\xbf\u2000-\u206f\u3000-\u3002\ud800-\udfff]+")
# Control characters, line breaks, and the marks that reverse the direction of what follows.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_UNDECODED = re.compile(r"[\ud800-\udfff]")


def fold(name: str) -> str:
    """A key that is the same however case, accents and punctuation were written.

    "Rêve d'Été!" gives "reve dete".
    """
    if name.isascii():
        return _SEPARATORS.sub(" ", name.lower().replace("'", "")).strip()
    letters = ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold()).translate(_PLAIN)
    return _SEPARATORS.sub(" ", letters).strip()


def one_line(text: str) -> str:
    """The text with nothing left in it that could steer a terminal or start a line."""
    return _UNDECODED.sub("\ufffd", _CONTROLS.sub(" ", text))


def clock(seconds: float) -> str:
    """A length of time as the player shows it, rounded down."""
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
