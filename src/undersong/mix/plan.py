"""The part of the state machine that changes what is planned."""

from dataclasses import replace
from datetime import datetime

from undersong.domain.guide import Work
from undersong.domain.listen import Chooser, Outcome
from undersong.domain.situation import Situation
from undersong.mix import events as e
from undersong.mix.entry import Entry
from undersong.mix.state import State, Step
from undersong.mix.turns import admit, go_on, leave, record, start


def replan(state: State, event: e.Replan, at: datetime) -> Step:
    match event:
        case e.Filled(entry):
            state, admitted = admit(state, entry)
            coming = (*state.coming, *admitted)
            return replace(state, coming=coming) if state.now else start(state, coming), []
        case e.Withdrawn(tracks):
            coming = tuple(x for x in state.coming if x.queued or x.track_id not in tracks)
            return replace(state, coming=coming), []
        case e.Banned(tracks):
            return _ban(state, tracks, at)
        case e.Queued(entries, when):
            return _queue(state, entries, when, at)
        case e.Removed(entry):
            gone = [x.track_id for x in state.coming if x.id == entry and not x.queued]
            coming = tuple(x for x in state.coming if x.id != entry)
            return replace(state, coming=coming), [e.Decline(track) for track in gone]
        case e.Moved(entry, before):
            return _move(state, entry, before), []
        case e.Cleared():
            return replace(state, coming=tuple(x for x in state.coming if not x.queued)), []
        case e.Undone(entry, outcome):
            return _undo(state, entry, outcome), []
        case e.Restored():
            return _restore(state, event), []
        case e.Redirected(situation):
            return _redirect(state, situation, at)
        case e.Timed(minutes):
            timed = replace(state.situation, minutes=minutes)
            return replace(state.reconsidered(), situation=timed, done=0, done_s=0.0), []
        case e.Closed():
            return start(state, ()), record(state, Outcome.INTERRUPTED, at)


def _redirect(state: State, situation: Situation, at: datetime) -> Step:
    queued = tuple(entry for entry in state.coming if entry.queued)
    if state.now and state.now.queued:
        fresh, effects = (
            replace(state, coming=queued),
            list[e.Effect]([e.Consult(state.now.track_id)]),
        )
    else:
        fresh, effects = start(state, queued), record(state, Outcome.INTERRUPTED, at)
    fresh = replace(fresh, situation=situation, paused=False, offer=None)
    fresh = replace(fresh, ending=None, notices=(), feeling_asked=None, path=None)
    if state.ending or _course_of(situation) != _course_of(state.situation):
        fresh = replace(fresh, done=0, done_s=0.0)
    if fresh.at_work != state.at_work:
        fresh = replace(fresh, work=Work())
    return fresh, effects


def _course_of(situation: Situation) -> object:
    """The parts that unfold over time. While they stay, another can change in mid-course."""
    path = situation.to and (situation.like, situation.to)
    return situation.activity, situation.minutes, situation.mood, path


def _queue(state: State, entries: tuple[Entry, ...], when: e.When, at: datetime) -> Step:
    asked = (replace(entry, chosen_by=Chooser.LISTENER, queued=True) for entry in entries)
    state, admitted = admit(state, *asked)
    # What the mix planned was meant to follow another track.
    kept = state.reconsidered().coming
    state = replace(state, coming=(*kept, *admitted) if when == "later" else (*admitted, *kept))
    if state.now is None:
        return start(go_on(state), state.coming), []
    return leave(state, state.now, Outcome.INTERRUPTED, at) if when == "now" else (state, [])


def _move(state: State, moved: str, before: str | None) -> State:
    """The order is then the listener's, as far down as they have changed it."""
    ids = [entry.id for entry in state.coming]
    if moved not in ids or before == moved or before not in (*ids, None):
        return state
    coming = list(state.coming)
    entry = coming.pop(ids.index(moved))
    ids.remove(moved)
    coming.insert(place := ids.index(before) if before else len(ids), entry)
    settled = [replace(x, placed=True) for x in coming[: place + 1]]
    return replace(state, coming=(*settled, *coming[place + 1 :]))


def _undo(state: State, entry: str, outcome: Outcome) -> State:
    now = state.now
    if now and now.id == entry:
        kept = now.kept and outcome is not Outcome.KEPT
        suits = now.suits and outcome is not Outcome.JUDGED
        # The track must not end on the spot because its cut has passed meanwhile.
        cut_s = now.cut_s if now.cut_s and state.position_s < now.cut_s else None
        return replace(state, now=replace(now, kept=kept, suits=suits, cut_s=cut_s))
    if outcome not in (Outcome.SKIPPED, Outcome.DISCARDED, Outcome.JUDGED):
        return state
    past = tuple(replace(x, skipped=False) if x.entry.id == entry else x for x in state.past)
    return replace(state, past=past)


def gives_way(state: State, client: str) -> bool:
    """Whether the session has yet to begin, so that its output may hand it an earlier one's."""
    begun = state.sounding or state.past or any(entry.stays for entry in state.planned)
    return not begun and state.output == client


def _restore(state: State, held: e.Restored) -> State:
    """Other music takes the place of what the mix had chosen, and follows what was queued."""
    same = state.situation.title == held.situation.title
    if not (gives_way(state, held.client) and (same or held.entries[0].queued)):
        return state
    progress = replace(start(state, held.entries), position_s=held.position_s, seeks=held.seeks)
    if same and held.left_s is not None and (minutes := held.situation.minutes):
        timed, done_s = replace(state.situation, minutes=minutes), 60 * minutes - held.left_s
        progress = replace(progress, situation=timed, done_s=max(done_s, 0.0))
    return replace(progress, heard_s=held.heard_s, sounding=held.heard_s > 0)


def _ban(state: State, tracks: frozenset[str], at: datetime) -> Step:
    coming = tuple(entry for entry in state.coming if entry.track_id not in tracks)
    state, effects = replace(state, coming=coming), list[e.Effect]()
    if state.now and state.now.track_id in tracks:
        moved_on, effects = leave(state, state.now, Outcome.INTERRUPTED, at)
        state = replace(moved_on, paused=state.paused)
    # Or Previous would bring one back.
    return replace(
        state, past=tuple(x for x in state.past if x.entry.track_id not in tracks)
    ), effects
