"""Everything that a session knows at one instant."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import dropwhile

from undersong.domain.guide import AskFeeling, Course, Moment, ShowPath, Work
from undersong.domain.listen import Concentration, Listen
from undersong.domain.situation import Situation, System
from undersong.mix.entry import Entry
from undersong.mix.events import Effect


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


@dataclass(frozen=True, slots=True)
class Feelings:
    """Asks how the listener feels after a track that has just ended."""

    entry: str
    about: Listen
    name: str
    wait: bool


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

    feeling_wanted: AskFeeling | None = None
    feeling_asked: Feelings | None = None
    path: ShowPath | None = None
    notices: tuple[str, ...] = ()

    done: int = 0
    """How many tracks have played to their end in this situation."""
    done_s: float = 0.0
    ending: str | None = None
    """Why no more tracks are chosen, until the listener resumes."""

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

    @property
    def left_s(self) -> float | None:
        """Until the music stops, in a situation that has a length."""
        minutes = self.situation.minutes
        return None if minutes is None else max(60 * minutes - self.done_s, 0.0)

    @property
    def wants_more(self) -> bool:
        """Whether the mix must choose a track now."""
        return not self.coming and self.can_plan

    @property
    def silent(self) -> bool:
        """Whether it wants music, and has none."""
        return self.now is None and self.wants_more

    @property
    def can_plan(self) -> bool:
        question = self.feeling_wanted if self.now else self.feeling_asked
        return not (self.ending or (question and question.wait))

    def precedes_course(self, entry: Entry) -> bool:
        """What is queued before a path or a journey has begun takes up none of its steps."""
        return entry.queued and not self.done

    def moment(self, at: datetime, *, of_now: bool = False) -> Moment:
        """The circumstances of the track that will follow all that is planned, or else of `now`."""
        planned = () if of_now else self.planned
        ahead_s = sum(x.ending(whole=self.whole)[0] - x.start_s for x in planned)
        ahead_s -= self.position_s - self.now.start_s if self.now else 0
        left_s = None if self.left_s is None else max(self.left_s - ahead_s, 0.0)
        done_s = max(self.done_s + ahead_s, 0.0)
        unheard = tuple(entry.track_id for entry in dropwhile(self.precedes_course, planned))
        return Moment(
            at=at,
            recent=(*(past.entry.track_id for past in self.past), *(x.track_id for x in planned)),
            unheard=unheard,
            course=Course(done=self.done + len(unheard), done_s=done_s, left_s=left_s),
            skipped=frozenset(past.entry.track_id for past in self.past if past.skipped),
            concentration=self.concentration if self.at_work else None,
            work=replace(self.work, timer_s=self.timer_minutes and self.timer_minutes * 60.0),
        )

    def reconsidered(self) -> "State":
        """Without what the mix planned before some feedback, but with what the listener chose."""
        return replace(self, coming=tuple(entry for entry in self.coming if entry.stays))


Step = tuple[State, list[Effect]]
"""What comes of one event."""
