"""The words by which a name is found, in any script."""

import re

from undersong.names import fold

LONGEST = 20
"""In letters. Longer words are told apart by their beginnings."""

# Hebrew and Arabic are typed without their vowel marks, and Japanese in either kana.
_AS_TYPED = dict.fromkeys([*range(0x591, 0x5BE), 0x5C1, 0x5C2, 0x640, *range(0x64B, 0x660)]) | {
    katakana: katakana - 0x60 for katakana in range(0x30A1, 0x30F7)
}
# Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words, and Korean titles few.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1100-\u1112\u1780-\u17ff\u3041-\u3096\u3400-\u9fff"
_INNER_START = re.compile(f"(?<=.)(?=[{_UNSPACED}])|(?<=[{_UNSPACED}])(?=[a-z0-9])")
_SIGNS = re.compile(r"[!-~]+")


def words(text: str) -> list[str]:
    """Folded. A name that is all signs, such as "!!!", keeps them."""
    folded = fold(text)
    return (folded if folded.isascii() else folded.translate(_AS_TYPED)).split() or (
        _SIGNS.findall(text)
    )


def terms(name: str) -> set[str]:
    """Its words, and each place where one may start in a script that has no spaces."""
    found = words(name.replace(" & ", " and "))
    if not name.isascii():
        found += [word[x.start() :] for word in found for x in _INNER_START.finditer(word)]
    return {word[:LONGEST] for word in found}
