"""A playlist: the session's choices, one after another, with nobody listening."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path

import numpy as np

from undersong.app import shelf
from undersong.connect.m3u import m3u8
from undersong.domain.errors import UndersongError
from undersong.domain.guide import Moment
from undersong.domain.situation import Situation
from undersong.domain.track import Track
from undersong.guides import guides_for
from undersong.mix.choice import Mix
from undersong.store.database import Database

_DEFAULT_TRACKS = 25


@dataclass(frozen=True, slots=True)
class Pick:
    track: Track
    why: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Playlist:
    picks: list[Pick]
    short: bool
    """Whether the library ran out before the length that was asked for."""


def picks(
    database: Database,
    profile: str,
    situation: Situation,
    within: tuple[Path, ...],
    *,
    at: datetime,
    seed: int | None,
) -> Iterator[Pick]:
    """Every playable track once, in the order in which the mix chooses them."""
    history = shelf.load_history(database, profile)
    mix = Mix(guides_for(situation), shelf.load_catalog(database, within), history, at)
    for choice in mix.sequence(Moment(at=at), np.random.default_rng(seed)):
        if track := shelf.reach(database, choice.track, within):
            yield Pick(track, choice.why)


def take(picks: Iterable[Pick], *, tracks: int | None, minutes: float | None) -> Playlist:
    """The first `tracks`, or as many as come nearest to lasting `minutes`, and at least one."""
    if minutes is None:
        taken = list(islice(picks, tracks or _DEFAULT_TRACKS))
        return Playlist(taken, short=len(taken) < (tracks or 0))
    taken, left_s = [], minutes * 60
    for pick in picks:
        duration_s = pick.track.duration_s or 0.0
        if taken and duration_s > 2 * left_s:
            return Playlist(taken, short=False)
        taken.append(pick)
        left_s -= duration_s
    return Playlist(taken, short=left_s > 0)


def check_target(path: Path) -> None:
    """Refuse any name but a playlist's, so that a slip cannot overwrite a music file."""
    if path.suffix.lower() not in (".m3u8", ".m3u"):
        raise UndersongError(f"{path} is not the name of a playlist; end it with .m3u8.")


def write_playlist(path: Path, tracks: Iterable[Track]) -> None:
    """Replace the file in one step, so that a full disk leaves the old list whole."""
    check_target(path)
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.write_bytes(m3u8(tracks).encode())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from error
