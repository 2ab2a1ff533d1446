"""`Library.rules`."""

import os
from collections.abc import Iterator
from typing import Literal

from undersong.app import rules
from undersong.app.front.arguments import checked
from undersong.app.home import Folder
from undersong.app.library import Library
from undersong.domain.rules import Preferences, Rule, Subject
from undersong.domain.track import Track

Kind = Literal["track", "album", "artist", "genre", "folder", "year", "length"]


@checked
class Rules:
    """What holds in every situation. Iterating gives the rules in force."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def __iter__(self) -> Iterator[rules.Shown]:
        return iter(rules.listing(self._library))

    def ban(self, kind: Kind, what: Folder | Track, *, days: float | None = None) -> rules.Shown:
        """By name, or by a track that belongs to it. With `days`, it is a snooze."""
        return rules.add(self._library, self._rule(kind, what), days=days)

    def limit(self, kind: Kind, what: Folder | Track, *, days: float | None = None) -> rules.Shown:
        """Keep to it. Years and minutes of length are ranges, such as "1960-1979" and "2-8"."""
        return rules.add(self._library, self._rule(kind, what), only=True, days=days)

    def lift(self, rule: rules.Shown | str) -> None:
        """Undo a rule, given as itself or by its id."""
        rules.lift(self._library, rule if isinstance(rule, str) else rule.id)

    def prefer(
        self, *, seasonal: bool | None = None, works: bool | None = None, spacing: int | None = None
    ) -> Preferences:
        """Change those that are given, and give all three."""
        return rules.prefer(self._library, seasonal=seasonal, works=works, spacing=spacing)

    def _rule(self, kind: Kind, what: Folder | Track) -> Rule:
        if isinstance(what, Track):
            return rules.about(self._library, Subject(kind), what.id or "")
        return rules.named(self._library, Subject(kind), os.fspath(what))
