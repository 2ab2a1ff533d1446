"""Times of the week, at which a saved situation is the one to play."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from undersong.domain.errors import UndersongError

_DAYS = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
_EVERY_DAY = tuple(range(7))
_GROUPS = {"weekday": _EVERY_DAY[:5], "workday": _EVERY_DAY[:5], "weekend": _EVERY_DAY[5:]}
_GROUPS |= dict.fromkeys(("daily", "day", "always"), _EVERY_DAY)
_PARTS = {"morning": (5, 12), "afternoon": (12, 17), "evening": (17, 22), "night": (22, 5)}
_FILLER = {"on", "at", "from", "every", "and", "&", "in", "the"}
_DAY_MINUTES = 24 * 60

_DASH = re.compile(r"\s*(?:-|\u2013|\bto\b|\buntil\b)\s*")
_TIME = r"(\d{1,2})(?:[:.h]([0-5]\d))?\s*(am|pm)?"
_HOURS = re.compile(rf"\b{_TIME}-{_TIME}\b")


@dataclass(frozen=True, slots=True)
class Slot:
    days: tuple[int, ...] = _EVERY_DAY
    """On which it begins, with Monday as 0."""
    start: int = 0
    """In minutes after midnight, by the listener's clock."""
    minutes: int = _DAY_MINUTES

    @classmethod
    def parse(cls, text: str) -> Self:
        """From such as "mon-fri 9:00-12:30", "weekend mornings" or "10pm-6am"."""
        rest = _DASH.sub("-", text.lower().replace("midnight", "12am"))
        rest = re.sub(r"\bnoon\b", "12pm", rest)
        spans = [_span(found, text) for found in _HOURS.finditer(rest)]
        days: set[int] = set()
        for word in set(re.split(r"[\s,]+", _HOURS.sub("", rest))) - {"", *_FILLER}:
            if part := _PARTS.get(word.removesuffix("s")):
                spans.append((60 * part[0], 60 * part[1]))
            else:
                days.update(_days(word, text))
        if len(spans) > 1 or not (spans or days):
            raise _unclear(text)
        start, end = spans[0] if spans else (0, 0)
        return cls(tuple(sorted(days)) or _EVERY_DAY, start, (end - start - 1) % _DAY_MINUTES + 1)

    def began(self, at: datetime) -> datetime | None:
        """When the stretch began that `at` lies in, if it lies in one."""
        since = (60 * at.hour + at.minute - self.start) % _DAY_MINUTES
        began = at.replace(second=0, microsecond=0) - timedelta(minutes=since)
        return began if since < self.minutes and began.weekday() in self.days else None

    @property
    def weekly_minutes(self) -> int:
        return len(self.days) * self.minutes

    def __str__(self) -> str:
        names = {
            _EVERY_DAY: "daily",
            _GROUPS["weekday"]: "weekdays",
            _GROUPS["weekend"]: "weekends",
        }
        days = names.get(self.days) or ", ".join(_DAYS[day][:3].title() for day in self.days)
        if (self.start, self.minutes) == (0, _DAY_MINUTES):
            return days
        ends = (divmod(x % _DAY_MINUTES, 60) for x in (self.start, self.start + self.minutes))
        return f"{days} {'-'.join(f'{hour:02}:{minute:02}' for hour, minute in ends)}"


def _days(word: str, text: str) -> tuple[int, ...]:
    if group := _GROUPS.get(word.removesuffix("s")):
        return group
    ends: list[int] = []
    for name in word.split("-"):
        days = [n for n, day in enumerate(_DAYS) if f"{day}s".startswith(name.rstrip("."))]
        if len(days) != 1 or len(ends) == 2:
            raise _unclear(text)
        ends += days
    return tuple((ends[0] + n) % 7 for n in range((ends[-1] - ends[0]) % 7 + 1))


def _span(found: re.Match[str], text: str) -> tuple[int, int]:
    (hour, minute, half), end = found.groups()[:3], _minutes(*found.groups()[3:], text=text)
    start = _minutes(hour, minute, half, text=text)
    if not half and found[6] and int(hour) <= 12:
        # In "2-5pm", the start is the nearer two o'clock.
        start = (end - 1 - (end - 1 - start) % 720) % _DAY_MINUTES
    elif not (half or found[6] or found[4].startswith("0")) and end < start <= 12 * 60:
        raise UndersongError(f"“{text}” could end by day or by night; add am or pm, or use 17:00.")
    return start % _DAY_MINUTES, end


def _minutes(hour: str, minute: str | None, half: str | None, *, text: str) -> int:
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    minutes = 60 * hours + int(minute or 0)
    if minutes > _DAY_MINUTES or (half and int(hour) > 12):
        raise _unclear(text)
    return minutes


def _unclear(text: str) -> UndersongError:
    return UndersongError(
        f"“{text}” is no time of the week; give days, hours or both, as in “mon-fri 9:00-12:00”."
    )
