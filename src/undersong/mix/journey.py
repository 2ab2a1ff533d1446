"""The part of the state machine that asks how the listener feels."""

from dataclasses import replace
from datetime import datetime

from undersong.domain.listen import Outcome
from undersong.mix import events as e
from undersong.mix.state import Feelings, State, Step


def ask_feeling(state: State) -> State:
    """Ask about the track that has just ended, if a guide wants to know and it was heard."""
    last, wanted = state.past[-1], state.feeling_wanted
    if (
        not (wanted and last.ending)
        or last.ending.outcome is Outcome.DISCARDED
        or last.entry.queued
    ):
        return replace(state, feeling_asked=None)
    asked = Feelings(last.entry.id, last.ending, last.entry.track.name, wanted.wait)
    return replace(state, feeling_asked=asked)


def answer(state: State, event: e.Felt, at: datetime) -> Step:
    asked = state.feeling_asked
    if asked is None or asked.entry != event.entry:
        return state, []
    state = replace(state, feeling_asked=None)
    if event.feeling is None:
        return state, []
    if state.path:  # After a journey's last track, no guide is consulted again.
        felt = (*state.path.felt, event.feeling)
        state = replace(state, path=replace(state.path, felt=felt))
    told = replace(
        asked.about, at=at, outcome=Outcome.FELT, felt=event.feeling, closeness=event.closeness
    )
    consult = [e.Consult(state.now.track_id)] if state.now else []
    return state.reconsidered(), [e.Record(told), *consult]
