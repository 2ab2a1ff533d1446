"""A playlist: the session's choices, one after another, with nobody listening."""

import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np

from undersong.app import copies, shelf
from undersong.app.notices import with_weather
from undersong.app.situation import brief, settle
from undersong.domain.catalog import Catalog
from undersong.domain.errors import UndersongError
from undersong.domain.guide import Course, Moment, Tell
from undersong.domain.history import History
from undersong.domain.listen import Listen, Outcome
from undersong.domain.situation import Situation, check_number
from undersong.domain.track import Track
from undersong.guides import guides_for
from undersong.guides.weather.kinds import NOW
from undersong.mix.choice import Mix
from undersong.mix.listing import sequence
from undersong.store import journal, rules
from undersong.store.database import Database

_DEFAULT_TRACKS = 25
_LISTS_REMEMBERED = 3
_NEAR_S = 60


@dataclass(frozen=True, slots=True)
class Pick:
    track: Track
    why: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Playlist:
    situation: Situation
    picks: list[Pick]
    short: bool
    """Whether the library ran out before the length that was asked for."""
    notices: tuple[str, ...]
    """What the guides want the listener to know."""
    ruled_out: int
    """How many tracks the listener's rules and the season kept out."""

    @property
    def tracks(self) -> list[Track]:
        return [pick.track for pick in self.picks]

    @property
    def length_s(self) -> float:
        return sum(track.duration_s or 0 for track in self.tracks)


@dataclass(frozen=True, slots=True)
class Occasion:
    """What a wish for a list means at this moment."""

    profile: str
    situation: Situation
    tracks: int | None
    """With None, as many as last the situation's minutes."""
    at: datetime
    fallen_back: str | None
    """What stands in for today's weather, if it could not be had."""


@dataclass(frozen=True, slots=True)
class Offer:
    """What a list's destination has."""

    tracks: Collection[str]
    """The ids of any copies."""
    reach: Callable[[str], Track | None]
    """The destination's copy of a chosen recording."""
    lately: Sequence[str]
    """The tracks of its own last lists."""

    def of(self, catalog: Catalog) -> Catalog:
        held = np.zeros(len(catalog), bool)
        held[catalog.known_rows(self.tracks)] = True
        return catalog.narrowed(held)


def check_length(tracks: int | None, minutes: float | None) -> None:
    if tracks is not None and minutes is not None:
        raise UndersongError("A playlist has one length; give either tracks or minutes.")
    check_number("tracks", tracks)


def prepare(
    database: Database,
    profile: str,
    wanted: Situation,
    tracks: int | None,
    at: datetime,
    *,
    insistent: bool = False,
) -> Occasion:
    """Unless `insistent`, it hardly waits for today's weather."""
    situation, fallen_back = settle(database, profile, wanted, at), None
    if tracks is not None:
        situation = replace(situation, minutes=None)
    if situation.weather == NOW:
        from undersong.app.weather import supply

        fallen_back = supply.refresh(database, profile, at, past=False, insistent=insistent)
    return Occasion(profile, situation, tracks, at, fallen_back)


def make(
    database: Database,
    occasion: Occasion,
    catalog: Catalog,
    *,
    within: tuple[Path, ...] = (),
    seed: int | None = None,
    offer: Offer | None = None,
) -> Playlist:
    """From the catalog of the folders `within`.

    A seed sets earlier lists aside, or it could never give the same list twice.
    """
    profile, situation, at = occasion.profile, occasion.situation, occasion.at
    history = shelf.load_history(database, profile)
    listed = history.outcome == Outcome.LISTED.value
    lately = offer.lately if offer else _last_lists(history[listed]) if seed is None else []
    if seed is not None and listed.any():
        history = history[~listed]
    guides = guides_for(situation, replace(brief(database, profile, situation), learning=False))
    with database.read() as db:
        rulebook = rules.load(db, profile, at)
    catalog = offer.of(catalog) if offer else catalog
    mix = Mix(guides, catalog, history, at, rulebook=rulebook)

    reached: dict[str, Track] = {}

    def own_copy(track: str) -> Track | None:
        found = copies.reach(database, *copies.wanted(database, track, within, rulebook))
        return found if found and copies.inside(found, rulebook.folders) else None

    def reach(track: str) -> bool:
        if copies.forbidden(database, track, rulebook.rules, at):
            return False
        if found := (offer.reach if offer else own_copy)(track):
            reached[track] = found
        return bool(found)

    moment = Moment(at=at, course=(course := _course(situation, occasion.tracks)))
    rng = np.random.default_rng(seed)
    choices = list(sequence(mix, moment, rng, lately=lately, usable=reach))
    told = (x.notice for choice in choices for x in choice.requests if isinstance(x, Tell))
    picks = [Pick(reached[choice.track], choice.why) for choice in choices]
    ruled_out = int(catalog.playable.sum() - mix.catalog.playable.sum())
    notices = with_weather(occasion.fallen_back, dict.fromkeys(told))
    made = Playlist(situation, picks, False, notices, ruled_out)
    short = len(picks) < (occasion.tracks or 0) or made.length_s < (course.left_s or 0) - _NEAR_S
    return replace(made, short=short)


def why_empty(playlist: Playlist) -> str:
    if playlist.ruled_out:
        return "Your rules leave no track; `undersong rules` lists them."
    return "No track is playable; `undersong scan FOLDER` adds music, or says why it cannot."


def remember(database: Database, profile: str, playlist: Playlist, at: datetime) -> None:
    """Count the list as heard, and keep it to be rated."""
    name = secrets.token_hex(4)
    listens = [
        Listen(
            track=track.id,
            artist=track.artist,
            title=track.title,
            entry=f"{name}-{number}",
            at=at,
            outcome=Outcome.LISTED,
            heard_s=0.0,
            left_s=track.duration_s or 0.0,
            situation=playlist.situation,
        )
        for number, track in enumerate(playlist.tracks, 1)
        if track.id
    ]
    with database.write() as db:
        journal.add_listens(db, profile, listens, source=journal.PLAYLIST)


def _course(situation: Situation, tracks: int | None) -> Course:
    if situation.minutes:
        return Course(left_s=60 * situation.minutes)
    return Course(left=tracks or (situation.mood.tracks if situation.mood else _DEFAULT_TRACKS))


def _last_lists(listed: History) -> Sequence[str]:
    """Their tracks. The tracks of one list share their instant."""
    starts = np.flatnonzero(np.diff(listed.at, prepend=-np.inf))[-_LISTS_REMEMBERED:]
    return list(listed.track[starts[0] :]) if len(starts) else []
