"""The listener's rules, applied to one catalog."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import lru_cache, reduce
from operator import methodcaller
from pathlib import PurePath

import numpy as np

from undersong.domain.catalog import Catalog, Column, Mask, Rows
from undersong.domain.rules import Rule, Rulebook, Subject
from undersong.domain.track import Track
from undersong.names import labels

# From Advent's earliest Sunday to Orthodox Christmas.
_SEASON_FROM, _SEASON_UNTIL = (11, 27), (1, 7)
# Where the full spacing cannot be had, a part of it is worth a track half as likely to suit.
_PART_SPACING_WORTH = 0.7


class Rules:
    def __init__(self, catalog: Catalog, book: Rulebook) -> None:
        self.book, self._catalog, self._preferences = book, catalog, book.preferences
        self._covered = [(rule, covered(catalog, rule)) for rule in book.rules]
        self._last: tuple[object, Mask] | None = None

    def banned(self, at: datetime) -> Mask:
        return self._any(rule for rule, _ in self._covered if not rule.only and _holds(rule, at))

    def allowed(self, at: datetime) -> Mask:
        """What may be chosen. The season gives way if it would leave nothing; a rule never does."""
        in_force = [rule for rule, _ in self._covered if _holds(rule, at)]
        in_season = not _SEASON_UNTIL < (at.month, at.day) < _SEASON_FROM
        if self._last is None or self._last[0] != (in_force, in_season):
            limits = defaultdict(list)
            for rule in in_force:
                if rule.only:
                    limits[rule.subject].append(rule)
            meets = map(self._any, limits.values())
            allowed = reduce(np.logical_and, meets, self._catalog.playable & ~self.banned(at))
            if self._preferences.seasonal and not in_season:
                allowed = _narrowed(allowed, ~self._catalog.festive)
            self._last = (in_force, in_season), allowed
        return self._last[1]

    def openers(self, allowed: Mask) -> Mask:
        """With works kept together, a movement waits for any allowed one before it."""
        if not self._preferences.works:
            return allowed
        waiting, rows = np.zeros(len(allowed), bool), np.flatnonzero(allowed)
        while len(rows := (later := self._catalog.next_movement[rows])[later >= 0]):
            waiting[rows] = True
        return allowed & ~waiting

    def movement_after(self, row: int, allowed: Mask) -> int | None:
        while self._preferences.works and (row := int(self._catalog.next_movement[row])) >= 0:
            if allowed[row]:
                return row
        return None

    def keeps_whole(self, row: int) -> bool:
        following = self._catalog.next_movement
        return self._preferences.works and bool(following[row] >= 0 or row in following)

    def spaced(self, rows: Rows, recent: Rows, score: Column) -> Rows:
        """Those of no recent artist or album. Failing that, the longest waiting of the best."""
        gap = self._preferences.spacing
        for group, back in (self._catalog.artist, gap), (self._catalog.album, 2 * gap):
            lately = group[recent[::-1][:back]]
            since = np.full(len(group), back, np.int16)
            since[lately[::-1]] = np.arange(len(lately))[::-1]
            waited = since.take(group.take(rows))
            if waited.max() < back:
                good = score[rows] >= score[rows].max() - _PART_SPACING_WORTH
                rows, waited = rows[good], waited[good]
            rows = rows[waited == waited.max()]
        return rows

    def _any(self, rules: Iterable[Rule]) -> Mask:
        wanted, found = set(rules), np.zeros(len(self._catalog), bool)
        for rule, rows in self._covered:
            if rule in wanted:
                found[rows] = True
        return found


def covered(catalog: Catalog, rule: Rule) -> Rows:
    """The rows that the rule speaks of, through any of their copies. A row may come twice."""
    match rule.subject:
        case Subject.TRACK:
            return catalog.known_rows([rule.track or ""])
        case Subject.YEAR | Subject.LENGTH:
            return np.flatnonzero(_in_range(rule, catalog.year, catalog.duration_s))
        case Subject.ALBUM if rule.artist:  # Far quicker than a test of each label.
            return catalog.labelled[catalog.labels == labels.album_label(rule.name, rule.artist)]
    meets = np.fromiter(map(_label_test(rule), catalog.labels.distinct), bool)
    return np.asarray(catalog.labelled[meets[catalog.labels.codes]])


def forbids(rules: Iterable[Rule], copies: Sequence[Track], at: datetime) -> bool:
    """Judges a recording by its copies as they are now, which a catalog may be too old to know."""
    known, met = set().union(*map(_labels, copies)), defaultdict(list)
    for rule in rules:
        if _holds(rule, at):
            met[rule.only and rule.subject].append(_covers(rule, copies, known))
    return any(met.pop(False, ())) or not all(map(any, met.values()))


def _covers(rule: Rule, copies: Sequence[Track], known: set[str]) -> bool:
    match rule.subject:
        case Subject.TRACK:
            return any(copy.id == rule.track for copy in copies)
        case Subject.YEAR | Subject.LENGTH:
            # A catalog goes by the best copy, so where they differ it has the last word.
            inside = _in_range(rule, *np.array([(x.year, x.duration_s) for x in copies], "f").T)
            return bool(inside.any() if rule.only else inside.all())
    return any(map(_label_test(rule), known))


def _labels(copy: Track) -> set[str]:
    billed = copy.album_artist or copy.artist
    album = copy.album and labels.album_label(copy.album, billed)
    tags = labels.of_copy(copy.artist or "", billed or "", album or "", copy.genre or "")
    return tags | {labels.folder_label(str(PurePath(copy.path).parent))}


def _in_range(rule: Rule, year: Column, duration_s: Column) -> Mask:
    """A length counts as it is shown, in whole seconds."""
    number = year if rule.subject is Subject.YEAR else np.floor(duration_s)
    return (number >= (rule.least or 0)) & (number <= (np.inf if rule.most is None else rule.most))


@lru_cache(maxsize=2**12)
def _label_test(rule: Rule) -> Callable[[str], bool]:
    match rule.subject:
        case Subject.ARTIST:
            return labels.artist_test(rule.name, *rule.members)
        case Subject.ALBUM if rule.artist:
            return labels.album_label(rule.name, rule.artist).__eq__
        case Subject.ALBUM:
            return methodcaller("startswith", labels.album_label(rule.name, None))
        case Subject.FOLDER:
            starts = (labels.folder_label(rule.name, playable=x) for x in {True, rule.only})
            return methodcaller("startswith", tuple(starts))
    return labels.genre_test(rule.name)


def _holds(rule: Rule, at: datetime) -> bool:
    return rule.holds(at.timestamp())


def _narrowed(allowed: Mask, wanted: Mask) -> Mask:
    both = allowed & wanted
    return both if both.any() else allowed
