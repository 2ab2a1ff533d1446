"""The next thing to do, so that MPD plays what the session has planned.

Three places in MPD's queue are ours at most: the last track, for Previous, this one and the next.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from undersong.app.mpd.view import Cut, Shown, Slot, View
from undersong.connect.mpd.connection import Command
from undersong.connect.mpd.songs import Song
from undersong.domain.track import Track
from undersong.mix import events as e
from undersong.mix.entry import Entry
from undersong.mix.state import State

Find = Callable[[Track], Song | None]

# A song that MPD has only just begun can stand for another entry of the same track.
_JUST_BEGUN_S = 1.0
# Above none, and below the 255 of `mpc insert`.
_PRIORITY = 1


@dataclass(frozen=True, slots=True)
class Append:
    """Put this at the end of the queue, and so behind all that the listener has queued."""

    slot: Slot


@dataclass(frozen=True, slots=True)
class Start:
    """Add this and play it. MPD cannot change the range of a song that it has begun."""

    slot: Slot
    position: int | None
    """In the queue, or None for its end."""
    offset_s: float
    paused: bool
    then: View


@dataclass(frozen=True, slots=True)
class Say:
    commands: tuple[Command, ...]
    then: View
    """What holds once MPD has obeyed."""


Order = Append | Start | Say | e.Failed | e.Removed


def steer(view: View, shown: Shown, state: State, find: Find) -> Order | None:
    """One step, the most pressing first. None once MPD and the session agree."""
    now = state.now
    # After Stop or Clear, the queue is the listener's until they ask for music again.
    if shown.stopped and state.paused:
        return None
    if now is None:
        return leave(view, shown, keep=_last(view, shown, state))
    if view.guest and not view.pressed:
        return _pause(view, shown, state) or _line_up(view, shown, state, now, find)
    if (song := find(now.track)) is None:
        return e.Failed(view.client, now.id)
    # MPD tells that a song failed to open only if it has no other to go on to.
    if shown.stopped and (stale := _drop(view, [x for x in shown.ahead if x in view.slots])):
        return stale
    wanted = Slot(now.id, Cut.of(now, song, whole=state.whole))
    if (order := _play(view, shown, state, wanted) or _pause(view, shown, state)) or shown.opening:
        return order
    return _line_up(view, shown, state, next(iter(state.coming), None), find)


def leave(view: View, shown: Shown, keep: int | None = None) -> Say | None:
    """Take out what is ours. If that is playing, MPD goes on to the listener's songs, or stops."""
    places = [place for place in view.slots if place != keep]
    if shown.stopped or shown.current not in places:
        return _drop(view, places)
    if view.waiting.intersection(shown.ahead):
        # The current song goes last, or MPD would begin another of ours.
        return _drop(view, sorted(places, key=lambda place: place == shown.current))
    return Say((("stop",),), replace(view, shown=replace(shown, stopped=True)))


def _play(view: View, shown: Shown, state: State, wanted: Slot) -> Order | None:
    offset_s = min(max(state.position_s - wanted.cut.origin_s, 0.0), wanted.cut.length_s)
    slot, place = view.slot(shown.current), shown.current
    followed = replace(view, seeks=state.seeks, pressed=False)
    if slot and place is not None and slot.cut == wanted.cut and not shown.stopped:
        if slot.entry == wanted.entry and view.seeks != state.seeks:
            sought = replace(followed, shown=replace(shown, elapsed_s=offset_s))
            return Say((("seekid", place, f"{offset_s:.3f}"),), sought)
        if slot.entry == wanted.entry:
            return Say((), followed) if view.pressed else None
        if max(shown.elapsed_s, offset_s) < _JUST_BEGUN_S:
            return Say((), followed.holding(place, wanted))
    if slot and place is not None and slot.entry == wanted.entry:
        followed = followed.holding(place, replace(slot, entry=None))
    position = shown.queue.index(place) + 1 if slot and place is not None else None
    return Start(wanted, position, offset_s, state.paused, followed)


def _pause(view: View, shown: Shown, state: State) -> Say | None:
    if shown.paused == state.paused:
        return None
    then = replace(view, shown=replace(shown, paused=state.paused))
    return Say((("pause", int(state.paused)),), then)


def _line_up(
    view: View, shown: Shown, state: State, entry: Entry | None, find: Find
) -> Order | None:
    """Have this entry, and no other of ours, among the songs to come."""
    wanted = lined = None
    if entry:
        if (song := find(entry.track)) is None:
            return e.Failed(view.client, entry.id) if entry is state.now else e.Removed(entry.id)
        wanted = Slot(entry.id, Cut.of(entry, song, whole=state.whole))
        lined = next((x for x, y in view.slots.items() if y == wanted and x in shown.ahead), None)
    needed = shown.current, lined, _last(view, shown, state)
    if spent := _drop(view, [place for place in view.slots if place not in needed]):
        return spent
    if lined is None:
        return Append(wanted) if wanted else None
    return _hasten(view, shown, lined) if shown.random else None


def _hasten(view: View, shown: Shown, place: int) -> Say | None:
    """Bring it next in a random order, unless guests are waiting for their turn."""
    if place in (shown.next, view.hastened) or (view.waiting and shown.next is not None):
        return None
    # Only a rise in priority brings back a song that a shuffle has put among those played.
    rise = ("prioid", 0, place), ("prioid", _PRIORITY, place)
    return Say(rise, replace(view, hastened=place))


def _last(view: View, shown: Shown, state: State) -> int | None:
    """The place of the track before, unless it has come to lie in MPD's way."""
    if not state.past or shown.consume or (shown.repeat and not state.coming):
        return None
    passed = (x for x in view.slots if shown.random or x not in shown.ahead)
    last = state.past[-1].entry.id
    return next((x for x in passed if view.slots[x].entry == last and x != shown.current), None)


def _drop(view: View, places: list[int]) -> Say | None:
    commands = tuple(("deleteid", place) for place in places)
    return Say(commands, view.without(*places)) if places else None
