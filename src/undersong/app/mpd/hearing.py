"""What the listener did in another client. MPD does not say, so two looks at it are compared."""

from dataclasses import replace

from undersong.app.mpd.view import Shown, Slot, View
from undersong.mix import events as e
from undersong.mix.state import State

# MPD's clock moves in steps, and an output may hold half a second. A skip as late as this says
# nothing against the track anyway.
_END_MARGIN_S = 1.5


def hear(view: View, shown: Shown, state: State) -> tuple[View, list[e.Event]]:
    """The events that explain how MPD came from `view.shown` to `shown`."""
    seen = _seen(view, shown, state)
    if (before := view.shown) is None:
        return seen, _after_absence(seen, shown, state)
    at_end = _at_end(view.slot(before.current), before, shown)
    halted = shown.stopped and not _ran_out(view, before, shown, at_end=at_end)
    events = _progress(view, before, shown, state)
    if not halted:
        events += _turn(view, before, shown, state, at_end=at_end)
        events += _removals(view, before, shown, state)
    return seen, events + _transport(before, shown, state, halted=halted)


def _seen(view: View, shown: Shown, state: State) -> View:
    gone = (place for place in view.slots if place not in shown.queue)
    seen = replace(view.following(state).without(*gone), shown=shown)
    if view.now is not None and (view.now, view.seeks) != (seen.now, state.seeks):
        seen = replace(seen, pressed=True)
    if (before := view.shown) is None:
        # To start Undersong is to ask for its music, unless other music is playing.
        starting = view.now is None and not shown.playing
        return replace(seen, pressed=seen.pressed or starting)
    if seen.guest and shown.current != before.current:
        seen = replace(seen, pressed=False)
    new = set(shown.queue).difference(before.queue, view.slots)
    waiting = (view.waiting | new).intersection(shown.queue) - {shown.current}
    hastened = view.hastened if shown.next == before.next else None
    return replace(seen, waiting=waiting, hastened=hastened)


def _after_absence(view: View, shown: Shown, state: State) -> list[e.Event]:
    """Nobody saw why MPD moved on, so it is not held against the track."""
    slot = view.slot(shown.current)
    if slot and state.now and state.coming and slot.entry == state.coming[0].id:
        return [e.Ended(view.client, state.now.id, state.heard_s)]
    if view.guest and not view.pressed:
        return [e.Paused() if shown.paused else e.Resumed()]
    return []


def _at_end(slot: Slot | None, before: Shown, shown: Shown) -> bool:
    """Whether the song that was playing has had the time to end."""
    reached_s = before.elapsed_s + (shown.at_s - before.at_s if before.playing else 0.0)
    return slot is not None and reached_s >= slot.cut.length_s - before.crossfade_s - _END_MARGIN_S


def _ran_out(view: View, before: Shown, shown: Shown, *, at_end: bool) -> bool:
    """Whether MPD stopped for want of a song that it can play, and not by a press."""
    # Next on the last song forgets the current one, as Clear does, but leaves the queue.
    passed_last = shown.current is None and not set(before.queue).isdisjoint(shown.queue)
    broken = any(slot.cut.uri in shown.error for slot in view.slots.values())
    return (at_end and before.next is None) or passed_last or broken


def _progress(view: View, before: Shown, shown: Shown, state: State) -> list[e.Event]:
    for look in (shown, before):
        slot = view.slot(look.current)
        if slot and state.now and slot.entry == state.now.id and not look.stopped:
            break
    else:
        return []
    if look.opening:
        return []
    passed_s = 0.0
    if before.playing and view.slot(before.current) is slot:
        passed_s = min(shown.at_s - before.at_s, max(slot.cut.length_s - before.elapsed_s, 0.0))
    if not (passed_s or look.playing or (state.sounding and look.elapsed_s != before.elapsed_s)):
        return []
    position_s = slot.cut.origin_s + look.elapsed_s + (passed_s if look is before else 0.0)
    heard_s = state.heard_s + passed_s
    return [e.Progressed(view.client, state.now.id, position_s, heard_s, view.seeks)]


def _turn(view: View, before: Shown, shown: Shown, state: State, *, at_end: bool) -> list[e.Event]:
    """Why MPD left the session's track, if it has."""
    now, left, arrived = state.now, view.slot(before.current), view.slot(shown.current)
    if now is None or (left and left.cut.uri in shown.error):
        return []
    was_ours = left is not None and left.entry == now.id
    if shown.current == before.current:
        began_again = shown.elapsed_s < min(before.elapsed_s, _END_MARGIN_S) and not shown.loops
        at_end = at_end and (shown.stopped or began_again)
        return [e.Ended(view.client, now.id, state.heard_s)] if was_ours and at_end else []

    onward = shown.current in (before.next, None)
    if arrived and state.past and arrived.entry == state.past[-1].entry.id and not onward:
        # MPD's Previous always goes back, whereas ours would start this track again.
        return [e.Sought(now.id, now.start_s), e.WentBack(now.id)]
    if was_ours and at_end:
        return [e.Ended(view.client, now.id, state.heard_s)]
    if not was_ours:
        return []
    if onward and before.opening:
        # It never sounded. MPD forgets its error as soon as it goes on to the next song.
        return [e.Failed(view.client, now.id)]
    # To play a song of one's own at once is no verdict on this track, here as on our page.
    return [e.Skipped(now.id) if onward or arrived else e.Queued((), "now")]


def _removals(view: View, before: Shown, shown: Shown, state: State) -> list[e.Event]:
    """A track of ours that the listener took out before it played is not put back."""
    gone = {
        slot.entry
        for place, slot in view.slots.items()
        if place not in shown.queue and place != before.current
    }
    if state.now and state.now.id in gone and not state.sounding:
        return [e.Skipped(state.now.id)]
    return [e.Removed(entry.id) for entry in state.coming if entry.id in gone]


def _transport(before: Shown, shown: Shown, state: State, *, halted: bool) -> list[e.Event]:
    if halted:
        return [e.Paused()] if state.now and not before.stopped else []
    # A skip resumes the session, and in single mode MPD pauses at the start of the next song.
    if shown.paused and (not before.paused or shown.current != before.current):
        return [e.Paused()]
    return [e.Resumed()] if shown.playing and not before.playing else []
