"""Everything that a session knows at one instant."""

from dataclasses import dataclass, replace
from datetime import datetime

from undersong.domain.guide import Moment, Work
from undersong.domain.listen import Chooser, Concentration, Listen
from undersong.domain.situation import Situation, System
from undersong.mix.entry import Entry


@dataclass(frozen=True, slots=True)
class Past:
    entry: Entry
    skipped: bool
    ending: Listen | None
    """None if it was never heard."""


@dataclass(frozen=True, slots=True)
class Question:
    """Asks how well the listener concentrated during a track that has just ended."""

    about: Listen
    name: str
    preference: bool = False
    """Whether it also asks how much they liked it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    """The output plays `now` and preloads the first of `coming`. Controllers show it all."""

    name: str
    """Begins each entry's id, so that a press meant for an earlier session hits nothing."""
    situation: Situation
    pinned_whole: bool | None = None
    advised_whole: bool = False

    concentration: Concentration | None = None
    stated_s: float | None = None
    """If `concentration` is the listener's own word, for how much longer it outranks sensing."""
    away: bool = False
    idle_s: float = 0.0
    work: Work = Work()  # noqa: RUF009  # frozen, so safe to share
    timer_minutes: int | None = None
    last_heard_at: datetime | None = None
    offer: str | None = None
    """Why a break is on offer, while it is."""
    rating_wanted: bool = False
    question: Question | None = None

    past: tuple[Past, ...] = ()
    now: Entry | None = None
    coming: tuple[Entry, ...] = ()
    entries: int = 0
    """How many ids have been given out."""

    output: str | None = None
    paused: bool = False
    sounding: bool = False
    """Whether `now` has been heard at all. Until then, nothing about it is journalled."""
    position_s: float = 0.0
    heard_s: float = 0.0
    away_s: float = 0.0
    seeks: int = 0

    @property
    def whole(self) -> bool:
        return self.advised_whole if self.pinned_whole is None else self.pinned_whole

    @property
    def at_work(self) -> bool:
        """Only then does concentration mean anything."""
        resting = self.situation.system is System.FMR_3 or self.work.break_s is not None
        return self.situation.focus and not resting

    @property
    def planned(self) -> tuple[Entry, ...]:
        return (self.now, *self.coming) if self.now else self.coming

    def moment(self, at: datetime) -> Moment:
        """The circumstances of the track that will follow all that is planned."""
        before = [*(past.entry for past in self.past), *self.planned]
        return Moment(
            at=at,
            recent=tuple(entry.track_id for entry in before),
            skipped=frozenset(past.entry.track_id for past in self.past if past.skipped),
            concentration=self.concentration if self.at_work else None,
            work=replace(self.work, timer_s=self.timer_minutes and self.timer_minutes * 60.0),
        )

    def reconsidered(self) -> "State":
        """Without what the mix planned before some feedback, but with what the listener chose."""
        return replace(
            self, coming=tuple(x for x in self.coming if x.chosen_by is Chooser.LISTENER)
        )
