"""Telling the listener of each fault once."""

from datetime import datetime, timedelta

_SHOWN_FOR = timedelta(minutes=2)


class Notices:
    def __init__(self) -> None:
        self._faults: dict[str, tuple[str, datetime]] = {}
        self._told: set[str] = set()

    def fault(self, subject: str, sentence: str, now: datetime) -> None:
        """A subject that stays broken, or breaks again in the same way, is not news."""
        if subject not in self._faults and sentence not in self._told:
            self._faults[subject] = sentence, now
            self._told.add(sentence)

    def mended(self, subject: str) -> None:
        self._faults.pop(subject, None)

    def current(self, now: datetime) -> tuple[str, ...]:
        return tuple(text for text, at in self._faults.values() if abs(now - at) < _SHOWN_FOR)
