"""The session's state machine: an event goes in, and a new state and effects come out."""

from dataclasses import replace
from datetime import datetime

from undersong.domain.listen import Outcome
from undersong.mix import events as e
from undersong.mix.attention import attend, pass_time
from undersong.mix.entry import Entry
from undersong.mix.journey import answer
from undersong.mix.plan import replan
from undersong.mix.state import State, Step
from undersong.mix.turns import facts, go_back, go_on, leave, move_on, record, start

# As on a CD player: later than this, "previous" means the start of this track.
_RESTART_AFTER_S = 4.0
_LONGEST_HEARING_S = 86_400.0
_TIME_IS_UP = "The time is up."


def advance(state: State, event: e.Event, at: datetime) -> Step:
    """Apply one event. A browser can deliver one late or twice, which changes nothing."""
    before, effects = state.now and state.now.id, list[e.Effect]()
    if isinstance(event, e.Press):
        if state.now and event.entry == state.now.id:
            state, effects = _press(state, state.now, event, at)
    elif isinstance(event, e.Report):
        if state.now and (event.client, event.entry) == (state.output, state.now.id):
            state, effects = _report(state, state.now, event, at)
    elif isinstance(event, e.Discarded):
        state, effects = _discard(state, event.entry, at)
    elif isinstance(event, e.Felt):
        state, effects = answer(state, event, at)
    elif isinstance(event, e.Setting):
        state, effects = _set(state, event)
    elif isinstance(event, e.Attention):
        state, effects = attend(state, event, at)
    else:
        state, effects = replan(state, event, at)

    # A new track is consulted on first; the answer to that then brings the refill.
    if state.now and state.now.id != before:
        effects.append(e.Consult(state.now.track_id))
    consulting = any(isinstance(effect, e.Consult) for effect in effects)
    if state.wants_more and not (consulting or isinstance(event, e.Closed)):
        effects.append(e.Refill())
    return state, effects


def _press(state: State, now: Entry, event: e.Press, at: datetime) -> Step:
    match event:
        case e.Skipped():
            return leave(state, now, Outcome.SKIPPED, at)
        case e.Kept() if not now.kept:
            kept = replace(state.reconsidered(), now=replace(now, kept=True))
            return kept, record(state, Outcome.KEPT, at)
        case e.Judged(suits=suits) if state.situation.activity and not (suits and now.suits):
            judged = replace(facts(state, now, Outcome.JUDGED, at), suits=suits)
            if suits:
                return replace(state.reconsidered(), now=replace(now, suits=True)), [
                    e.Record(judged)
                ]
            moved_on, ending = leave(state, now, Outcome.INTERRUPTED, at)
            return moved_on, [*ending, e.Record(judged)]
        case e.Sought(position_s=position_s):
            return _seek(state, now, position_s), []
        case e.WentBack() if state.past and state.position_s - now.start_s < _RESTART_AFTER_S:
            return go_back(state, now), record(state, Outcome.INTERRUPTED, at)
        case e.WentBack():
            return _seek(state, now, now.start_s), []
    return state, []


def _discard(state: State, entry: str, at: datetime) -> Step:
    turned_down = next((x for x in state.planned if x.id == entry), None)
    if turned_down is None or state.situation.mood is None:
        return state, []
    if turned_down is state.now:
        return leave(replace(state, sounding=True, ending=None), turned_down, Outcome.DISCARDED, at)
    unheard = replace(state, heard_s=0.0, away_s=0.0, position_s=turned_down.start_s)
    others = replace(state, coming=tuple(x for x in state.coming if x is not turned_down))
    discarded = facts(unheard, turned_down, Outcome.DISCARDED, at)
    return others.reconsidered(), [e.Record(discarded), e.Decline(turned_down.track_id)]


def _report(state: State, now: Entry, event: e.Report, at: datetime) -> Step:
    if isinstance(event, e.Failed):
        effects = [*record(state, Outcome.INTERRUPTED, at), e.PassOver(now.track_id)]
        return start(state, tuple(x for x in state.coming if x.track_id != now.track_id)), effects

    heard_s = min(max(state.heard_s, event.heard_s), _LONGEST_HEARING_S)
    heard = replace(pass_time(state, heard_s - state.heard_s, at), sounding=True, heard_s=heard_s)
    if heard.left_s == 0 and state.left_s:
        heard = replace(heard, paused=True, ending=_TIME_IS_UP)
    # A Keep pressed before the first sound has waited for it.
    waited = replace(heard, now=replace(now, kept=False))
    effects = record(waited, Outcome.KEPT, at) if now.kept and not state.sounding else []
    if isinstance(event, e.Ended):
        moved_on, ending = move_on(heard, now, Outcome.FINISHED, at)
        return moved_on, effects + ending
    if event.seeks == state.seeks:
        heard = replace(heard, position_s=_within(now, event.position_s))
    return heard, effects


def _set(state: State, event: e.Setting) -> Step:
    match event:
        case e.Paused():
            return replace(state, paused=True), []
        case e.Resumed():
            return go_on(state), []
        case e.WholeSet(on) if on != state.pinned_whole:
            pinned = _uncut_if_passed(replace(state, pinned_whole=on))
            return pinned, [e.Remember("pinned_whole", on)]
        case e.OutputClaimed(client, only_if_free) if not (only_if_free and state.output):
            return replace(state, output=client), []
        case e.OutputLeft(client) if client == state.output:
            return replace(state, output=None), []
    return state, []


def _seek(state: State, now: Entry, position_s: float) -> State:
    sought = replace(state, position_s=_within(now, position_s), seeks=state.seeks + 1)
    return _uncut_if_passed(sought)


def _within(entry: Entry, position_s: float) -> float:
    return min(max(position_s, 0.0), entry.ending(whole=True)[0])


def _uncut_if_passed(state: State) -> State:
    """A listener who is already past the cut hears the track to its end."""
    now = state.now
    if now and now.cut_s is not None and state.position_s >= now.cut_s:
        return replace(state, now=replace(now, cut_s=None))
    return state
