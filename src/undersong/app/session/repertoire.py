"""What a session may play: its mix, under the listener's rules, and the file for each choice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from undersong.app import copies, shelf
from undersong.app.situation import brief
from undersong.domain.catalog import Catalog, Mask
from undersong.domain.clock import Clock
from undersong.domain.errors import UndersongError
from undersong.domain.guide import Moment
from undersong.domain.history import History
from undersong.domain.rules import Rulebook
from undersong.domain.situation import Situation, System
from undersong.domain.track import Track
from undersong.guides import guides_for
from undersong.mix.choice import Mix
from undersong.mix.entry import Entry, gain_db
from undersong.mix.state import State
from undersong.store import rules
from undersong.store.database import Database

# When a whole drive has gone since the catalog was loaded, the next refit is the quicker cure.
_TRIES = 10


class Repertoire:
    """It has a `mix` once one is adopted. Its session's lock guards all but `fit` and `copy_of`."""

    mix: Mix

    def __init__(
        self,
        database: Database,
        profile: str,
        within: tuple[Path, ...],
        clock: Clock,
        seed: int | None,
    ) -> None:
        self._database, self._profile, self._clock = database, profile, clock
        self._rng = np.random.default_rng(seed)
        self.within = within
        self.unplayable: set[str] = set()
        self.declined: set[str] = set()

    @property
    def allowed(self) -> Mask:
        return self.mix.rules.allowed(self._clock())

    @property
    def outdated(self) -> bool:
        """Whether the rules now allow other tracks than the guides were fitted to."""
        return not np.array_equal(self.allowed, self.mix.catalog.playable)

    def fit(self, situation: Situation, catalog: Catalog, history: History) -> Mix:
        """A new mix, beside the one that is playing."""
        guides = guides_for(situation, brief(self._database, self._profile, situation))
        sampling, book = situation.system is System.CALIBRATION, self._rulebook()
        return Mix(guides, catalog, history, self._clock(), rulebook=book, impartial=sampling)

    def adopt(self, mix: Mix, within: tuple[Path, ...], built_at: int) -> None:
        """`built_at` is the stamp of the library that its catalog shows."""
        self.mix, self.within, self._built_at = mix, within, built_at
        self.unplayable.clear()
        self.follow_rules()

    def follow_rules(self) -> None:
        self.mix.rule(self._rulebook())

    def banned(self, tracks: Iterable[str]) -> frozenset[str]:
        at, row_of, rules = self._clock(), self.mix.catalog.row_of, self.mix.rules
        banned, bans = rules.banned(at), [x for x in rules.book.rules if not x.only]
        # The store takes half a millisecond a track, and a queue may be long.
        if bans and shelf.revision(self._database).library == self._built_at:
            bans = []
        return frozenset(
            x
            for x in set(tracks)
            if (x in row_of and banned[row_of[x]]) or copies.forbidden(self._database, x, bans, at)
        )

    def stale(self, state: State) -> frozenset[str]:
        """Planned tracks that are ruled out or gone, or are repeats for want of any other."""
        coming, limits = [entry.track_id for entry in state.coming], self.mix.rules.book.folders
        astray = frozenset(x.track_id for x in state.coming if not copies.inside(x.track, limits))
        allowed, recent = self.allowed, state.moment(self._clock()).recent
        rows = zip(coming, self.mix.catalog.rows(coming), strict=True)
        return astray.union(
            x for x, row in rows if row < 0 or not allowed[row] or recent.count(x) > 1
        )

    def choose(self, moment: Moment) -> Entry | None:
        for _ in range(_TRIES):
            choice = self.mix.choose(moment, self._rng, barred=self.unplayable | self.declined)
            if choice is None:
                break
            book = self.mix.rules.book
            track, folders = copies.wanted(self._database, choice.track, self.within, book)
            if not copies.forbidden(self._database, track, book.rules, moment.at):
                for copy in copies.every(self._database, track, folders):
                    if copies.inside(copy, book.folders or self.within):
                        return Entry.of(replace(choice, track=track), copy)
            self.unplayable.add(choice.track)
        return None

    def copy_of(self, track: str, album: str | None) -> Track | None:
        """Of a track that the listener names, in the session's folders if it can be."""
        folders = copies.folders(self.within, self.mix.rules.book)
        return copies.on_album(copies.every(self._database, track, folders), album)

    def asked_for(
        self, tracks: Sequence[str], albums: Sequence[str | None], *, gapless: bool
    ) -> tuple[Entry, ...]:
        """Entries for the tracks that are neither banned nor gone. There is at least one."""
        self.follow_rules()  # Another program may just have changed them.
        banned, shown = self.banned(tracks), zip(tracks, chain(albums, repeat(None)), strict=False)
        wanted = [(x, copy) for x, on in shown if x not in banned and (copy := self.copy_of(x, on))]
        if not wanted:
            raise UndersongError(
                "A rule of yours bans that; lift it to hear it."
                if banned
                else "That cannot be reached; plug in its drive, or scan its folder again."
            )
        gain = gain_db(track for _, track in wanted) if gapless else None
        return tuple(
            Entry(track_id=x, track=track, why=("You chose it.",), album_gain_db=gain)
            for x, track in wanted
        )

    def _rulebook(self) -> Rulebook:
        with self._database.read() as db:
            return rules.load(db, self._profile, self._clock())
