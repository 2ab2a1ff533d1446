"""The session's state machine: an event goes in, and a new state and effects come out."""

from dataclasses import replace
from datetime import datetime

from undersong.domain.concentration import perhaps_left
from undersong.domain.guide import Work
from undersong.domain.listen import Chooser, Listen, Outcome
from undersong.domain.situation import Situation
from undersong.mix import events as e
from undersong.mix.attention import Step, ask, attend, pass_time
from undersong.mix.entry import Entry
from undersong.mix.journey import answer, ask_feeling
from undersong.mix.state import Past, State

# As on a CD player: later than this, "previous" means the start of this track.
_RESTART_AFTER_S = 4.0
_REMEMBERED = 50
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
        state, effects = _replan(state, event, at)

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
            return _leave(state, now, Outcome.SKIPPED, at)
        case e.Kept() if not now.kept:
            kept = replace(state.reconsidered(), now=replace(now, kept=True))
            return kept, _record(state, Outcome.KEPT, at)
        case e.Judged(suits=suits) if state.situation.activity and not (suits and now.suits):
            judged = replace(_facts(state, now, Outcome.JUDGED, at), suits=suits)
            if suits:
                return replace(state.reconsidered(), now=replace(now, suits=True)), [
                    e.Record(judged)
                ]
            moved_on, ending = _leave(state, now, Outcome.INTERRUPTED, at)
            return moved_on, [*ending, e.Record(judged)]
        case e.Sought(position_s=position_s):
            return _seek(state, now, position_s), []
        case e.WentBack() if state.past and state.position_s - now.start_s < _RESTART_AFTER_S:
            return _go_back(state, now), _record(state, Outcome.INTERRUPTED, at)
        case e.WentBack():
            return _seek(state, now, now.start_s), []
    return state, []


def _discard(state: State, entry: str, at: datetime) -> Step:
    turned_down = next((x for x in state.planned if x.id == entry), None)
    if turned_down is None or state.situation.mood is None:
        return state, []
    if turned_down is state.now:
        return _leave(
            replace(state, sounding=True, ending=None), turned_down, Outcome.DISCARDED, at
        )
    unheard = replace(state, heard_s=0.0, away_s=0.0, position_s=turned_down.start_s)
    others = replace(state, coming=tuple(x for x in state.coming if x is not turned_down))
    discarded = _facts(unheard, turned_down, Outcome.DISCARDED, at)
    return others.reconsidered(), [e.Record(discarded), e.PassOver(turned_down.track_id)]


def _report(state: State, now: Entry, event: e.Report, at: datetime) -> Step:
    if isinstance(event, e.Failed):
        effects = [*_record(state, Outcome.INTERRUPTED, at), e.PassOver(now.track_id)]
        return _start(state, tuple(x for x in state.coming if x.track_id != now.track_id)), effects

    heard_s = min(max(state.heard_s, event.heard_s), _LONGEST_HEARING_S)
    heard = replace(pass_time(state, heard_s - state.heard_s, at), sounding=True, heard_s=heard_s)
    if heard.left_s == 0 and state.left_s:
        heard = replace(heard, paused=True, ending=_TIME_IS_UP)
    # A Keep pressed before the first sound has waited for it.
    waited = replace(heard, now=replace(now, kept=False))
    effects = _record(waited, Outcome.KEPT, at) if now.kept and not state.sounding else []
    if isinstance(event, e.Ended):
        moved_on, ending = _move_on(heard, now, Outcome.FINISHED, at)
        return moved_on, effects + ending
    if event.seeks == state.seeks:
        heard = replace(heard, position_s=_within(now, event.position_s))
    return heard, effects


def _set(state: State, event: e.Setting) -> Step:
    match event:
        case e.Paused():
            return replace(state, paused=True), []
        case e.Resumed():
            return _go_on(state), []
        case e.WholeSet(on) if on != state.pinned_whole:
            pinned = _uncut_if_passed(replace(state, pinned_whole=on))
            return pinned, [e.Remember("pinned_whole", on)]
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
            fresh = replace(_start(state, ()), situation=situation, paused=False, offer=None)
            fresh = replace(fresh, ending=None, notices=(), feeling_asked=None, path=None)
            if state.ending or _course_of(situation) != _course_of(state.situation):
                fresh = replace(fresh, done=0, done_s=0.0)
            if fresh.at_work != state.at_work:
                fresh = replace(fresh, work=Work())
            return fresh, _record(state, Outcome.INTERRUPTED, at)
        case e.Closed():
            return _start(state, ()), _record(state, Outcome.INTERRUPTED, at)


def _course_of(situation: Situation) -> object:
    """The parts that unfold over time. While they stay, another can change in mid-course."""
    return situation.activity, situation.minutes, situation.mood


def _record(state: State, outcome: Outcome, at: datetime) -> list[e.Effect]:
    listen = _listen(state, outcome, at)
    return [e.Record(listen)] if listen else []


def _listen(state: State, outcome: Outcome, at: datetime) -> Listen | None:
    return _facts(state, state.now, outcome, at) if state.now and state.sounding else None


def _facts(state: State, now: Entry, outcome: Outcome, at: datetime) -> Listen:
    end_s, _ = now.ending(whole=state.whole)
    pressed = outcome not in (Outcome.FINISHED, Outcome.INTERRUPTED)
    unheard = state.away_s > state.heard_s / 2 or perhaps_left(state.idle_s, state.heard_s)
    return Listen(
        track=now.track_id,
        artist=now.track.artist,
        title=now.track.title,
        entry=now.id,
        at=at,
        outcome=outcome,
        heard_s=state.heard_s,
        left_s=0.0 if outcome is Outcome.FINISHED else max(end_s - state.position_s, 0.0),
        abridged=now.abridged(whole=state.whole),
        kept=now.kept,
        unattended=not pressed and unheard,
        chosen_by=now.chosen_by,
        situation=state.situation,
        # A press at leisure broke into no work, however busy the hands were.
        concentration=state.concentration if state.at_work else None,
    )


def _admit(state: State, entry: Entry) -> tuple[State, Entry]:
    number = state.entries + 1
    return replace(state, entries=number), replace(entry, id=f"{state.name}-{number}")


def _start(state: State, entries: tuple[Entry, ...]) -> State:
    """Play the first of these entries, with the rest to come."""
    now = entries[0] if entries else None
    position_s = now.start_s if now else 0.0
    unheard = replace(state, sounding=False, heard_s=0.0, away_s=0.0)
    return replace(unheard, now=now, coming=entries[1:], position_s=position_s)


def _go_on(state: State) -> State:
    """The listener wants music, so a timer that has run out starts again, as does a list."""
    if state.left_s == 0:
        return replace(state, paused=False, ending=None, done=0, done_s=0.0)
    return replace(state, paused=False, ending=state.ending if state.now else None)


def _leave(state: State, now: Entry, outcome: Outcome, at: datetime) -> Step:
    return _move_on(_go_on(state.reconsidered()), now, outcome, at)


def _move_on(state: State, now: Entry, outcome: Outcome, at: datetime) -> Step:
    """End this track. A question about the one before lapses, since nobody would remember it."""
    ending = _listen(state, outcome, at)
    finished = outcome is Outcome.FINISHED
    past = (*state.past, Past(now, not finished, ending))[-_REMEMBERED:]
    state = ask_feeling(replace(state, past=past, question=None, done=state.done + finished))
    if state.rating_wanted:
        state = ask(state, preference=True)
    return _start(state, state.coming), [e.Record(ending)] if ending else []


def _go_back(state: State, now: Entry) -> State:
    """Play the last track again, and whole, since the listener asked for it. This one follows."""
    again = replace(state.past[-1].entry, cut_s=None, why=("You went back to it.",))
    entries = []
    for entry in (again, now):
        state, admitted = _admit(state, replace(entry, chosen_by=Chooser.LISTENER, kept=False))
        entries.append(admitted)
    state = replace(_go_on(state.reconsidered()), past=state.past[:-1], ending=None)
    return _start(state, (*entries, *state.coming))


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
