"""The session's state machine: an event goes in, and a new state and effects come out."""

from dataclasses import replace
from datetime import datetime

from undersong.domain.listen import Chooser, Listen, Outcome
from undersong.mix import events as e
from undersong.mix.entry import Entry
from undersong.mix.state import Past, State

Step = tuple[State, list[e.Effect]]

# As on a CD player: later than this, "previous" means the start of this track.
_RESTART_AFTER_S = 4.0
_REMEMBERED = 50


def advance(state: State, event: e.Event, at: datetime) -> Step:
    """Apply one event. A browser can deliver one late or twice, which changes nothing."""
    effects: list[e.Effect] = []
    if isinstance(event, e.Press):
        if state.now and event.entry == state.now.id:
            state, effects = _press(state, state.now, event, at)
    elif isinstance(event, e.Report):
        if state.now and (event.client, event.entry) == (state.output, state.now.id):
            state, effects = _report(state, state.now, event, at)
    elif isinstance(event, e.Setting):
        state, effects = _set(state, event)
    else:
        state, effects = _replan(state, event, at)
    wanting = not state.coming and not isinstance(event, e.Closed)
    return state, [*effects, e.Refill()] if wanting else effects


def _press(state: State, now: Entry, event: e.Press, at: datetime) -> Step:
    match event:
        case e.Skipped():
            moved_on = _move_on(_reconsider(state), now, skipped=True)
            return replace(moved_on, paused=False), _record(state, Outcome.SKIPPED, at)
        case e.Kept() if not now.kept:
            kept = replace(_reconsider(state), now=replace(now, kept=True))
            return kept, _record(state, Outcome.KEPT, at)
        case e.Sought(position_s=position_s):
            return _seek(state, now, position_s), []
        case e.WentBack() if state.past and state.position_s - now.start_s < _RESTART_AFTER_S:
            return _go_back(state, now), _record(state, Outcome.INTERRUPTED, at)
        case e.WentBack():
            return _seek(state, now, now.start_s), []
    return state, []


def _report(state: State, now: Entry, event: e.Report, at: datetime) -> Step:
    if isinstance(event, e.Failed):
        effects = [*_record(state, Outcome.INTERRUPTED, at), e.PassOver(now.track_id)]
        return _start(state, tuple(x for x in state.coming if x.track_id != now.track_id)), effects

    heard = replace(state, sounding=True, heard_s=max(state.heard_s, event.heard_s))
    # A Keep pressed before the first sound has waited for it.
    waited = replace(heard, now=replace(now, kept=False))
    effects = _record(waited, Outcome.KEPT, at) if now.kept and not state.sounding else []
    if isinstance(event, e.Ended):
        return _move_on(heard, now, skipped=False), effects + _record(heard, Outcome.FINISHED, at)
    if event.seeks == state.seeks:
        heard = replace(heard, position_s=event.position_s)
    return heard, effects


def _set(state: State, event: e.Setting) -> Step:
    match event:
        case e.Paused() | e.Resumed():
            return replace(state, paused=isinstance(event, e.Paused)), []
        case e.ConcentrationSet(level) if level != state.concentration:
            return replace(_reconsider(state), concentration=level), []
        case e.WholeSet(on) if on != state.whole:
            return _uncut_if_passed(replace(state, whole=on)), [e.RememberWhole(on)]
        case e.OutputClaimed(client, only_if_free) if not (only_if_free and state.output):
            return replace(state, output=client), []
        case e.OutputLeft(client) if client == state.output:
            return replace(state, output=None), []
    return state, []


def _replan(state: State, event: e.Replan, at: datetime) -> Step:
    match event:
        case e.Filled(entry):
            state, entry = _admit(state, entry)
            coming = (*state.coming, entry)
            return replace(state, coming=coming) if state.now else _start(state, coming), []
        case e.Withdrawn(tracks):
            coming = tuple(entry for entry in state.coming if entry.track_id not in tracks)
            return replace(state, coming=coming), []
        case e.Redirected(situation):
            fresh = replace(_start(state, ()), situation=situation, paused=False)
            return fresh, _record(state, Outcome.INTERRUPTED, at)
        case e.Closed():
            return _start(state, ()), _record(state, Outcome.INTERRUPTED, at)


def _record(state: State, outcome: Outcome, at: datetime) -> list[e.Effect]:
    now = state.now
    if now is None or not state.sounding:
        return []
    end_s, _ = now.ending(whole=state.whole)
    listen = Listen(
        track=now.track_id,
        artist=now.track.artist,
        title=now.track.title,
        at=at,
        outcome=outcome,
        heard_s=state.heard_s,
        left_s=0.0 if outcome is Outcome.FINISHED else max(end_s - state.position_s, 0.0),
        abridged=now.abridged(whole=state.whole),
        kept=now.kept,
        chosen_by=now.chosen_by,
        situation=state.situation,
        concentration=state.concentration,
    )
    return [e.Record(listen)]


def _admit(state: State, entry: Entry) -> tuple[State, Entry]:
    number = state.entries + 1
    return replace(state, entries=number), replace(entry, id=f"{state.name}-{number}")


def _start(state: State, entries: tuple[Entry, ...]) -> State:
    """Play the first of these entries, with the rest to come."""
    now = entries[0] if entries else None
    position_s = now.start_s if now else 0.0
    return replace(
        state, now=now, coming=entries[1:], sounding=False, position_s=position_s, heard_s=0.0
    )


def _move_on(state: State, now: Entry, *, skipped: bool) -> State:
    past = (*state.past, Past(now, skipped))[-_REMEMBERED:]
    return _start(replace(state, past=past), state.coming)


def _go_back(state: State, now: Entry) -> State:
    """Play the last track again, and whole, since the listener asked for it. This one follows."""
    again = replace(state.past[-1].entry, cut_s=None, why=("You went back to it.",))
    entries = []
    for entry in (again, now):
        state, admitted = _admit(state, replace(entry, chosen_by=Chooser.LISTENER, kept=False))
        entries.append(admitted)
    state = replace(_reconsider(state), past=state.past[:-1], paused=False)
    return _start(state, (*entries, *state.coming))


def _reconsider(state: State) -> State:
    """Drop what the mix planned before this feedback, and keep what the listener chose."""
    return replace(state, coming=tuple(x for x in state.coming if x.chosen_by is Chooser.LISTENER))


def _seek(state: State, now: Entry, position_s: float) -> State:
    position_s = min(max(position_s, 0.0), now.ending(whole=True)[0])
    return _uncut_if_passed(replace(state, position_s=position_s, seeks=state.seeks + 1))


def _uncut_if_passed(state: State) -> State:
    """A listener who is already past the cut hears the track to its end."""
    now = state.now
    if now and now.cut_s is not None and state.position_s >= now.cut_s:
        return replace(state, now=replace(now, cut_s=None))
    return state
