"""Everything that a session knows at one instant."""

from dataclasses import dataclass
from datetime import datetime

from undersong.domain.guide import Moment
from undersong.domain.listen import Concentration
from undersong.domain.situation import Situation
from undersong.mix.entry import Entry


@dataclass(frozen=True, slots=True)
class Past:
    entry: Entry
    skipped: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    """The output plays `now` and preloads the first of `coming`. Controllers show it all."""

    name: str
    """Begins each entry's id, so that a press meant for an earlier session hits nothing."""
    situation: Situation
    whole: bool = False
    concentration: Concentration | None = None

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
    seeks: int = 0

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
            concentration=self.concentration,
        )
