"""Taking a name apart at its brackets, where services put guests, editions and translations."""

import re
import unicodedata

from undersong.names import one_line

_OPENING, _CLOSING = "([{（【", ")]}）】"  # noqa: RUF001  # the wide forms are meant
_BRACKET = re.compile(f"([{re.escape(_OPENING + _CLOSING)}])")
_LETTER = re.compile(r"[^\W\d_]")
# Japanese is written in all of these at once.
_ONE_SCRIPT = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "FULLWIDTH": "LATIN"}


def pieces(name: str) -> list[str]:
    """The text outside brackets at even places, and that inside at odd ones.

    Brackets within brackets stay in their piece, and one that is never closed runs to the end.
    """
    if not _BRACKET.search(name):
        return [name]
    found, depth = [""], 0
    for token in _BRACKET.split(name):
        opens, closes = bool(token) and token in _OPENING, bool(token) and token in _CLOSING
        if (opens and depth == 0) or (closes and depth == 1):
            found.append("")
        else:
            found[-1] += token
        depth = max(depth + opens - closes, 0)
    return found


def translates(aside: str, name: str) -> bool:
    """Whether the two are in different scripts, as in "IVE (아이브)"."""
    ours, theirs = _scripts(name), _scripts(aside)
    return bool(ours and theirs) and ours != theirs


def signs(name: str) -> tuple[str, ...]:
    """The key of a name with no letters, such as "!!!", or none if it is blank."""
    key = "".join(one_line(name).replace("|", "").split())
    return (key,) if key else ()


def _scripts(text: str) -> set[str]:
    if text.isascii():
        return {"LATIN"} if _LETTER.search(text) else set()
    names = (unicodedata.name(letter, "?").split()[0] for letter in _LETTER.findall(text))
    return {_ONE_SCRIPT.get(name, name) for name in names} - {"KATAKANA-HIRAGANA", "MODIFIER"}
