"""What MPD shows, and which part of it is ours."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from undersong.connect.mpd.songs import Song
from undersong.mix.entry import Entry
from undersong.mix.state import State


@dataclass(frozen=True, slots=True, kw_only=True)
class Shown:
    """MPD's `status` and its queue at one instant. The ids are MPD's, of places in the queue."""

    at_s: float = 0.0
    """By a monotonic clock."""
    queue: tuple[int, ...] = ()
    current: int | None = None
    """It outlasts a press on Stop, but not the end of the queue."""
    next: int | None = None
    stopped: bool = False
    paused: bool = False
    opening: bool = False
    """MPD says that it plays a song before it has read any of it, and may yet fail to."""
    elapsed_s: float = 0.0
    """From the start of the range, if the song has one."""
    crossfade_s: float = 0.0
    random: bool = False
    repeat: bool = False
    single: bool = False
    consume: bool = False
    error: str = ""

    @property
    def playing(self) -> bool:
        return not (self.stopped or self.paused)

    @property
    def loops(self) -> bool:
        """Whether MPD plays the current song over and over."""
        return self.single and self.repeat and not self.consume

    @property
    def ahead(self) -> tuple[int, ...]:
        """What may yet play without a press. A random order is not shown, so then it is all."""
        if self.current is None or self.current not in self.queue:
            return ()
        place = self.queue.index(self.current)
        return (*(self.queue[:place] if self.random else ()), *self.queue[place + 1 :])


@dataclass(frozen=True, slots=True)
class Cut:
    """The part of a file that one entry plays, in seconds of the file."""

    uri: str
    start_s: float
    end_s: float | None
    """None for the end of the file."""
    length_s: float
    origin_s: float
    """The position in the track at which it starts."""

    @classmethod
    def of(cls, entry: Entry, song: Song, *, whole: bool) -> Self:
        """MPD has no fade of ours, so an excerpt ends at its cut, and a track at its last sound."""
        end_s, fade_s = entry.ending(whole=whole)
        end_s += 0.0 if entry.abridged(whole=whole) else fade_s
        in_file_s = song.end_s if entry.gapless else song.start_s + end_s
        start_s = entry.start_s
        return cls(song.uri, song.start_s + start_s, in_file_s, end_s - start_s, start_s)


@dataclass(frozen=True, slots=True)
class Slot:
    """A place in MPD's queue that we filled."""

    entry: str | None
    """None once it is of no more use."""
    cut: Cut


@dataclass(frozen=True, slots=True, kw_only=True)
class View:
    """All that the output remembers. A song in the queue that is not in `slots` is a guest."""

    client: str
    shown: Shown | None = None
    """As last seen, or as our own command left it. None until a new connection has looked."""
    slots: Mapping[int, Slot] = field(default_factory=dict)
    waiting: frozenset[int] = frozenset()
    """Guests that were queued while we watched, and have yet to play."""
    hastened: int | None = None
    """The place that we gave priority, until MPD changes its mind about what is next."""
    now: str | None = None
    """The session's entry, as we left it. Any other is the work of a controller."""
    seeks: int = 0
    """How many of the session's seeks have been carried out."""
    pressed: bool = False
    """Whether the listener has asked for our track, which a guest then gives way to."""

    @property
    def guest(self) -> bool:
        """Whether MPD is at a song that the listener queued there."""
        shown = self.shown
        return shown is not None and not shown.stopped and shown.current not in self.slots

    def slot(self, place: int | None) -> Slot | None:
        return None if place is None else self.slots.get(place)

    def following(self, state: State) -> Self:
        """A track that has yet to start has no seek to carry out."""
        if (now := state.now.id if state.now else None) == self.now:
            return self
        return replace(self, now=now, seeks=state.seeks)

    def holding(self, place: int, slot: Slot) -> Self:
        return replace(self, slots={**self.slots, place: slot})

    def without(self, *places: int) -> Self:
        return replace(self, slots={x: y for x, y in self.slots.items() if x not in places})
