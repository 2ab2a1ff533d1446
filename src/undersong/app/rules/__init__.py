"""Making, showing and lifting the listener's rules."""

from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

import numpy as np

from undersong.app import copies, folders
from undersong.app.library import Library
from undersong.app.rules.wording import EXAMPLES, predicate, sentence, typed_range
from undersong.domain.clock import local_time
from undersong.domain.errors import UndersongError
from undersong.domain.rules import Preferences, Rule, Rulebook, Subject
from undersong.domain.situation import check_number
from undersong.domain.track import Track
from undersong.mix.rules import covered
from undersong.names.artists import members
from undersong.names.labels import artist_label
from undersong.store import rules, tracks

_LONGEST_NAME = 500


@dataclass(frozen=True, slots=True)
class Shown:
    id: str
    words: str
    tracks: int
    """How many of the playable tracks it speaks of."""
    rule: Rule


def named(library: Library, subject: Subject, name: str) -> Rule:
    """A ban on what the listener typed. Years and lengths are ranges."""
    if not (name := name.strip()) or len(name) > _LONGEST_NAME:
        raise UndersongError(f"Name the {subject}, in up to {_LONGEST_NAME} characters.")
    match subject:
        case Subject.TRACK:
            found = library.find(name)
            return Rule(subject=subject, name=found.name, track=found.id)
        case Subject.FOLDER:
            return Rule(subject=subject, name=str(folders.resolve(library.database, name)))
        case Subject.YEAR | Subject.LENGTH:
            least, most = typed_range(subject, name)
            return Rule(subject=subject, least=least, most=most)
    return Rule(subject=subject, name=name)


def about(library: Library, subject: Subject, track: str) -> Rule:
    """A ban on the track with this id, or on its album, artist, genre or folder."""
    if subject in (Subject.YEAR, Subject.LENGTH):
        raise UndersongError(f"A rule on the {subject} needs a range; give {EXAMPLES[subject]}.")
    if copy := copies.nearest(library.database, track):
        if rule := _about(library, subject, copy):
            return rule
        raise UndersongError(f"“{copy.name}” names no {subject}; ban the track or its folder.")
    raise UndersongError("That track is not in the library; choose another.")


def add(library: Library, rule: Rule, *, only: bool = False, days: float | None = None) -> Shown:
    """Ban what the rule speaks of, or keep to it, for so many days or for good."""
    check_number("days", days)
    at = local_time()
    rule = replace(rule, only=only, until=days and (at + timedelta(days)).timestamp())
    if days and any(x.id == rule.id and x.until is None for x in rulebook(library).rules):
        raise UndersongError("That rule holds for good already; lift it first to give it an end.")
    (shown,) = _shown(library, [rule])
    if only and not shown.tracks:
        raise UndersongError(
            f"No track is {predicate(rule)}, so that would leave none; check the name."
        )
    with library.database.write() as db:
        rules.add(db, library.profile, rule, at)
    return shown


def lift(library: Library, rule_id: str) -> Rule:
    for rule in rulebook(library).rules:
        if rule.id == rule_id.strip().lower():
            with library.database.write() as db:
                rules.lift(db, library.profile, rule, local_time())
            return rule
    raise UndersongError(f"No rule has the id “{rule_id}”; `undersong rules` lists them.")


def prefer(
    library: Library,
    *,
    seasonal: bool | None = None,
    works: bool | None = None,
    spacing: int | None = None,
) -> Preferences:
    """Change those that are given."""
    check_number("spacing", spacing)
    with library.database.write() as db:
        for name, value in {"seasonal": seasonal, "works": works, "spacing": spacing}.items():
            if value is not None:
                rules.prefer(db, library.profile, name, value, local_time())
    return rulebook(library).preferences


def rulebook(library: Library) -> Rulebook:
    with library.database.read() as db:
        return rules.load(db, library.profile, local_time())


def listing(library: Library) -> list[Shown]:
    return _shown(library, list(rulebook(library).rules))


def _shown(library: Library, these: list[Rule]) -> list[Shown]:
    if not these:
        return []
    catalog = library.catalog()
    counts = (int(catalog.playable[list(set(covered(catalog, x).tolist()))].sum()) for x in these)
    return [Shown(x.id, sentence(x), count, x) for x, count in zip(these, counts, strict=True)]


def _about(library: Library, subject: Subject, track: Track) -> Rule | None:
    names = {
        Subject.TRACK: track.name,
        Subject.ALBUM: track.album,
        Subject.ARTIST: track.artist,
        Subject.GENRE: track.genre,
        Subject.FOLDER: str(Path(track.path).parent),
    }
    if not (name := names.get(subject)):
        return None
    return Rule(
        subject=subject,
        name=name,
        track=track.id if subject is Subject.TRACK else None,
        artist=_album_artist(library, track, name) if subject is Subject.ALBUM else None,
        members=_soloists(library, name) if subject is Subject.ARTIST else (),
    )


def _soloists(library: Library, billed: str) -> tuple[str, ...]:
    """Those of a joint credit who have a track of their own, as "His Orchestra" has not."""
    with library.database.read() as db:
        return tuple(
            name
            for name in members(billed)
            if any(
                artist_label(x.artist or "") == artist_label(name) for x in tracks.search(db, name)
            )
        )


def _album_artist(library: Library, track: Track, album: str) -> str | None:
    """With no such tag it is the track's artist, unless the album beside it has others too."""
    if track.album_artist:
        return track.album_artist
    catalog, home = library.catalog(), Path(track.path).parent
    named = Rule(subject=Subject.ALBUM, name=album)
    beside = np.intersect1d(
        covered(catalog, named), covered(catalog, Rule(subject=Subject.FOLDER, name=str(home)))
    )
    theirs = covered(catalog, replace(named, artist=track.artist))
    return track.artist if np.isin(beside, theirs).all() else None
