"""How one entry gives way to another, and what is journalled of it."""

from dataclasses import replace
from datetime import datetime

from undersong.domain.concentration import perhaps_left
from undersong.domain.listen import Chooser, Listen, Outcome
from undersong.domain.situation import Situation
from undersong.mix import events as e
from undersong.mix.attention import ask
from undersong.mix.entry import Entry
from undersong.mix.journey import ask_feeling
from undersong.mix.state import Past, State, Step

_REMEMBERED = 50


def admit(state: State, *entries: Entry) -> tuple[State, list[Entry]]:
    """Give each its id."""
    numbered = enumerate(entries, state.entries + 1)
    admitted = [replace(entry, id=f"{state.name}-{number}") for number, entry in numbered]
    return replace(state, entries=state.entries + len(entries)), admitted


def start(state: State, entries: tuple[Entry, ...]) -> State:
    """Play the first of these entries, with the rest to come."""
    now = entries[0] if entries else None
    position_s = now.start_s if now else 0.0
    unheard = replace(state, sounding=False, heard_s=0.0, away_s=0.0)
    return replace(unheard, now=now, coming=entries[1:], position_s=position_s)


def go_on(state: State) -> State:
    """The listener wants music, so a timer that has run out starts again, as does a list."""
    if state.left_s == 0:
        return replace(state, paused=False, ending=None, done=0, done_s=0.0)
    return replace(state, paused=False, ending=state.ending if state.now else None)


def leave(state: State, now: Entry, outcome: Outcome, at: datetime) -> Step:
    return move_on(go_on(state.reconsidered()), now, outcome, at)


def move_on(state: State, now: Entry, outcome: Outcome, at: datetime) -> Step:
    """End this track. A question about the one before lapses, since nobody would remember it."""
    ending = listen_of(state, outcome, at)
    finished = outcome is Outcome.FINISHED
    past = (*state.past, Past(now, not finished, ending))[-_REMEMBERED:]
    done = state.done + (finished and not state.precedes_course(now))
    state = ask_feeling(replace(state, past=past, question=None, done=done))
    if state.rating_wanted:
        state = ask(state, preference=True)
    return start(state, state.coming), [e.Record(ending)] if ending else []


def go_back(state: State, now: Entry) -> State:
    """Play the last track again, and whole, since the listener asked for it. This one follows."""
    again = replace(state.past[-1].entry, cut_s=None, why=("You went back to it.",))
    both = (replace(entry, chosen_by=Chooser.LISTENER, kept=False) for entry in (again, now))
    state, entries = admit(state, *both)
    state = replace(go_on(state.reconsidered()), past=state.past[:-1], ending=None)
    return start(state, (*entries, *state.coming))


def record(state: State, outcome: Outcome, at: datetime) -> list[e.Effect]:
    listen = listen_of(state, outcome, at)
    return [e.Record(listen)] if listen else []


def listen_of(state: State, outcome: Outcome, at: datetime) -> Listen | None:
    return facts(state, state.now, outcome, at) if state.now and state.sounding else None


def facts(state: State, now: Entry, outcome: Outcome, at: datetime) -> Listen:
    end_s, _ = now.ending(whole=state.whole)
    pressed = outcome not in (Outcome.FINISHED, Outcome.INTERRUPTED)
    aside = now.queued and outcome not in (Outcome.JUDGED, Outcome.DISCARDED)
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
        situation=Situation() if aside else state.situation,
        # A press at leisure broke into no work, however busy the hands were.
        concentration=state.concentration if state.at_work and not aside else None,
    )
