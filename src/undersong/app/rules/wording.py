"""Rules as a listener reads and types them."""

import re
from datetime import datetime

from undersong.domain.errors import UndersongError
from undersong.domain.rules import Rule, Subject
from undersong.names import clock, one_line

_NUMBER = r"\d{1,4}(?:[:.,]\d{1,2})?"
_RANGE = re.compile(rf"({_NUMBER})?\s*(-|\u2013|\.\.|to)?\s*({_NUMBER})?")
_YEARS = re.compile(r"\D*(?:[1-9]\d{3}(?!\d)\D*){1,2}")
_DECADE = re.compile(r"(\d{3}0)'?s")
EXAMPLES = {
    Subject.YEAR: "1975, 1990s, 1960-1979 or 2000-",
    Subject.LENGTH: "minutes, as in 2-8, 0-6:30 or 10-",
}


def sentence(rule: Rule) -> str:
    """As in "Nothing that is by Queen, until 2030-01-07 12:00"."""
    words = f"{'Only what is' if rule.only else 'Nothing that is'} {predicate(rule)}"
    if rule.subject is Subject.TRACK:
        words = f"{'Only' if rule.only else 'Not'} “{rule.name}”"
    if rule.until is not None:
        words += f", until {datetime.fromtimestamp(rule.until).astimezone():%Y-%m-%d %H:%M}"
    return one_line(words)


def predicate(rule: Rule) -> str:
    least, most = rule.least, rule.most
    match rule.subject:
        case Subject.YEAR if least == most:
            return f"from {least:.0f}"
        case Subject.YEAR:
            if least is None or most is None:
                return f"from {least or most:.0f} or {'later' if most is None else 'earlier'}"
            return f"from {least:.0f} to {most:.0f}"
        case Subject.LENGTH if most is None:
            return f"at least {clock(least or 0)} long"
        case Subject.LENGTH:
            return f"{clock(least) + ' ' if least else 'up '}to {clock(most or 0)} long"
        case Subject.ALBUM:
            return f"on “{rule.name}”" + (f" by {rule.artist}" if rule.artist else "")
        case Subject.ARTIST:
            return f"by {' or by '.join((rule.name, *rule.members))}"
        case Subject.FOLDER:
            return f"in {rule.name}"
    return f"tagged {rule.name}" if rule.subject is Subject.GENRE else f"“{rule.name}”"


def typed_range(subject: Subject, text: str) -> tuple[float | None, float | None]:
    if subject is Subject.YEAR and (decade := _DECADE.fullmatch(text)):
        return float(decade[1]), float(decade[1]) + 9
    if (found := _RANGE.fullmatch(text)) and (found[2] or subject is Subject.YEAR):
        least, most = (end and _number(subject, end) for end in (found[1], found[3]))
        ends = [end for end in (least, most) if isinstance(end, float)]
        plausible = subject is Subject.LENGTH or bool(_YEARS.fullmatch(text))
        if ends and ends == sorted(ends) and plausible and (found[2] or len(ends) == 1):
            return (ends[0] if found[1] else None), (ends[-1] if found[3] or not found[2] else None)
    raise UndersongError(f"“{text}” is no range of {subject}s; give {EXAMPLES[subject]}.")


def _number(subject: Subject, text: str) -> float:
    """A year, or minutes as whole seconds."""
    whole, _, seconds = text.replace(",", ".").partition(":")
    return round(float(whole) * (60 if subject is Subject.LENGTH else 1) + float(seconds or 0), 0)
