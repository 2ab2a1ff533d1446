"""The part of the state machine that follows concentration, questions, work and breaks."""

from dataclasses import replace
from datetime import datetime, timedelta

from undersong.domain.concentration import CORRECTION_HOLDS_S
from undersong.domain.guide import (
    AskFeeling,
    AskRating,
    Conclude,
    OfferBreak,
    PlayWhole,
    Request,
    ShowPath,
    Tell,
    Work,
)
from undersong.domain.listen import Concentration, Outcome
from undersong.mix import events as e
from undersong.mix.state import Question, State, Step

# So long without music, or without anybody to hear it, has been a break.
_A_BREAK = timedelta(minutes=5)
_LONGEST_BREAK_S = 900.0


def attend(state: State, event: e.Attention, at: datetime) -> Step:
    match event:
        case e.ConcentrationSet(level):
            stated = replace(state, stated_s=CORRECTION_HOLDS_S if level else None)
            return _concentrate(stated, level), [e.Correct(level)] if state.at_work else []
        case e.Sensed(level, away, idle_s):
            state = replace(state, away=away, idle_s=idle_s)
            if state.stated_s is None or (level and not state.stated_s):
                state = _concentrate(replace(state, stated_s=None), level)
            return state, []
        case e.Requested(requests):
            return _grant(state, requests), []
        case e.Doubted(entry) if state.past and state.past[-1].entry.id == entry:
            return state if state.question else ask(state, preference=False), []
        case e.Answered(entry) if state.question and state.question.about.entry == entry:
            return replace(state, question=None), _answers(state.question, event, at)
        case e.BreakSet(on) if on != (state.work.break_s is not None):
            work = Work(break_s=0.0 if on else None)
            return replace(state.reconsidered(), work=work, offer=None), []
        case e.BreakSet():
            return replace(state, offer=None), []
        case e.TimerSet(minutes) if minutes != state.timer_minutes:
            return replace(state, timer_minutes=minutes), [e.Remember("timer_minutes", minutes)]
    return state, []


def pass_time(state: State, seconds: float, at: datetime) -> State:
    """Count so many more seconds of music."""
    work = state.work
    if state.last_heard_at and at - state.last_heard_at > _A_BREAK + timedelta(seconds=seconds):
        state, work = replace(state, offer=None), Work()
    if work.break_s is not None:
        work = Work(break_s=work.break_s + seconds) if work.break_s < _LONGEST_BREAK_S else Work()
    elif state.at_work and not state.away:
        low_s = {Concentration.LOW: work.low_s + seconds, Concentration.HIGH: 0.0, None: work.low_s}
        work = replace(work, worked_s=work.worked_s + seconds, low_s=low_s[state.concentration])
    return replace(
        state,
        work=work,
        done_s=state.done_s + seconds,
        stated_s=state.stated_s and max(state.stated_s - seconds, 0.0),
        away_s=state.away_s + seconds * state.away,
        last_heard_at=state.last_heard_at if state.away else at,
    )


def ask(state: State, *, preference: bool) -> State:
    """Ask about the track that has just ended, unless nobody is there."""
    last = state.past[-1]
    if last.ending is None or state.away:
        return state
    return replace(state, question=Question(last.ending, last.entry.track.name, preference))


def _concentrate(state: State, level: Concentration | None) -> State:
    if level == state.concentration:
        return state
    # An offer of a break would only disturb someone who has found their way back in.
    offer = None if level is Concentration.HIGH else state.offer
    return replace(state.reconsidered(), concentration=level, offer=offer)


def _grant(state: State, requests: tuple[Request, ...]) -> State:
    state = replace(
        state,
        advised_whole=PlayWhole() in requests,
        rating_wanted=AskRating() in requests,
        feeling_wanted=None,
        notices=tuple(request.notice for request in requests if isinstance(request, Tell)),
    )
    for request in requests:
        match request:
            case OfferBreak(reason):
                work = replace(state.work, offered_at_s=state.work.worked_s)
                state = replace(state, offer=reason, work=work)
            case AskFeeling():
                state = replace(state, feeling_wanted=request)
            case ShowPath():
                state = replace(state, path=request)
            case Conclude(reason):
                state = replace(state.reconsidered(), ending=reason)
    return state


def _answers(question: Question, answer: e.Answered, at: datetime) -> list[e.Effect]:
    effects: list[e.Effect] = []
    if answer.concentration:
        effects.append(e.Teach(answer.entry, answer.concentration))
    if answer.preference and question.preference:
        rated = replace(question.about, at=at, outcome=Outcome.RATED, rating=answer.preference)
        effects.append(e.Record(rated))
    return effects
