"""The keys of a title: without what names an edition, and with what names other music."""

import re
import unicodedata
from functools import lru_cache

from undersong.names import ACCENTS, fold
from undersong.names.brackets import pieces, signs, translates

_PLAIN = re.compile(r"(?:the )?(?=[a-z0-9])([a-z ',.!?]*\d*[a-z ',.!?]*)")
_DASH = re.compile(r"\s+[-\u2010-\u2015]\s+")
_CLAUSES = re.compile(rf"{_DASH.pattern}|\s/\s|;")
# Without brackets, so with care for "50 Ft. Queenie" and "A Feat of Strength".
_TRAILING = re.compile(
    r"(?<=\S)\s+(?:(?:feat\b\.?(?!\s+of\b)|(?<!\d\s)ft\b\.?|featuring\b)\s*\S.*?(?=\sremix|$)"
    r"|(?:(?:19|20)\d\d\s+)?remaster(?:ed)?(?:\s+(?:version|\d{4}))*\s*$)"
)
_CREDIT = re.compile(
    r"(?:feat|ft|featuring|prod|produced by|duet with)\b"
    r"|with (?!(?:or|you|your|me|my|a|love|strings|orchestra|vocals?|intro)\b)"
    r"|from .*\b(?:soundtrack|motion picture|film|movie|series)\b"
)
_FROM_FILM = re.compile(r"\s*from\s+[\"\u201c]")
_LIVE = re.compile(
    r"(?:recorded )?live(?: (?:at|in|from|on|version|ver|\d+)\b.*)?|.*\blive recording\b.*"
)

# A clause names an edition if it has one of these words, and besides them only years and filler.
_EDITION = {
    *("remaster", "remastered", "remasterizado", "remasterise", "mono", "stereo", "single", "lp"),
    *("album", "radio", "edit", "original", "explicit", "clean", "bonus", "deluxe", "anniversary"),
}
_FILLER = {"version", "ver", "mix", "edition", "track", "digital", "digitally", "in", "the"}
_NUMBER = re.compile(r"(?:19|20)\d\d|\d+th|\d+bit")
# In any script, a bracket with one of these or a digit is no translation of the title.
_VERSION = re.compile(
    r"\d|\b(?:part|pt|live|(?:re)?mix|rmx|ver|version|inst|instrumental|acoustic|demo|reprise|intro"
    r"|outro|interlude|karaoke|cover|remake|solo|size|vocal|sped|slowed)\b"
    r"|라이브|리믹스|버전|반주|ライブ|リミックス|バージョン|カラオケ|现场|現場|伴奏|版|ремикс|версия|часть"
)

_ACCIDENTAL = re.compile(r"\b([a-g])([#♯♭])")
_SYNONYMS = {"pt": "part", "n": "and", "vol": "volume", "rmx": "remix", "inst": "instrumental"}
_ORDINALS = {
    word: str(number)
    for words in ("i ii iii iv v vi vii viii ix x", "one two three four five six seven eight nine")
    for number, word in enumerate(words.split(), 1)
}
_SIGNS_AS_SPACES = bytes.maketrans(b",.!?", b"    ")
_RULED = frozenset(
    {*_SYNONYMS, "feat", "ft", "featuring", "remaster", "remastered", "part", "volume"}
)
_BETWEEN_NUMBERS = re.compile(r"(?<=\d) (?=\d)")


@lru_cache(maxsize=16)  # A title is often asked about twice in a row.
def title_keys(title: str) -> tuple[str, ...]:
    """One key for each script that the title gives, with any Latin one last."""
    title = title.lower()
    # Most titles need none of the rules, and a library has a hundred thousand.
    bare = title if title.isascii() else ACCENTS.sub("", unicodedata.normalize("NFD", title))
    if plain := _PLAIN.fullmatch(bare):
        words = plain[1].encode().translate(_SIGNS_AS_SPACES, b"'").decode().split()
        if _RULED.isdisjoint(words):
            return ("".join(words),)
    names = _without_editions(_ACCIDENTAL.sub(_spelt_out, unicodedata.normalize("NFC", title)))
    keys = sorted(filter(None, map(_key, names)), reverse=True)
    return tuple(keys or signs(title))


def _without_editions(title: str) -> list[str]:
    kept: list[str] = []
    translation = ""
    for place, piece in enumerate(pieces(title)):
        if not place % 2:
            text, *clauses = _DASH.split(piece)
            kept += [_TRAILING.sub("", f"_{text}")[1:], *map(_telling, clauses)]
        elif not (clause := _telling(piece)):
            continue
        elif not translation and not _VERSION.search(piece) and translates(piece, kept[0]):
            translation = clause
        else:
            kept.append(clause)
    names = [" ".join(kept)]
    return [*names, " ".join([translation, *kept[1:]])] if translation else names


@lru_cache(maxsize=4096)
def _telling(aside: str) -> str:
    """What the aside says of which music this is. All live recordings of a song are one."""
    told: list[str] = []
    for clause in _CLAUSES.split(aside):
        words = fold(_and(clause))
        if _CREDIT.match(words) or _FROM_FILM.match(clause) or _names_an_edition(words.split()):
            continue
        if _LIVE.fullmatch(words) and not {"part", "pt"} & set(words.split()):
            return " ".join([*told, "live"])
        told.append(_TRAILING.sub("", words).removesuffix(" version").removesuffix(" ver"))
    return " ".join(told)


def _names_an_edition(words: list[str]) -> bool:
    rest = {word for word in words if word not in _FILLER and not _NUMBER.fullmatch(word)}
    return rest <= _EDITION and bool(rest)


def _spelt_out(note: re.Match[str]) -> str:
    return f"{note[1]} {'flat' if note[2] == '♭' else 'sharp'} "


def _and(text: str) -> str:
    return text.replace("&", " and ")


def _key(name: str) -> str:
    """Without spaces, which nobody puts alike around signs, except between two numbers."""
    words = [_SYNONYMS.get(word, word) for word in fold(_and(name)).split()]
    if "part" in words or "volume" in words:
        for place, before in enumerate(words[:-1], 1):
            if before in ("part", "volume"):
                words[place] = _ORDINALS.get(words[place], words[place])
    if len(words) > 1 and words[0] == "the":
        del words[0]
    return _BETWEEN_NUMBERS.sub(".", " ".join(words)).replace(" ", "")
