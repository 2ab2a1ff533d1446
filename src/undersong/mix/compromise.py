"""What to say when guides want different music."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

import numpy as np

from undersong.domain.catalog import Mask, Rows
from undersong.domain.guide import Leader, Tell
from undersong.mix.joining import CLEARLY, WELL_SUITED, Voice

# Two guides conflict if fewer tracks suit both than this share of what chance would give.
_OF_CHANCE = 0.25
# A journey's target needs only its last few tracks, so there a smaller share will do.
_OF_CHANCE_AT_TARGET = 0.1
# Where chance would give fewer tracks than this, finding none shows nothing.
_TELLING = 5
# A track with this score is about a seventh as likely to suit as an average one.
_OBJECTION = -2.0


def conflict(places: Sequence[Sequence[Voice]], sample: Rows) -> Tell | None:
    """Names the two guides that are most at odds, given the voices at even places of a course."""
    found = []
    for these, those in combinations(zip(*places, strict=True), 2):
        one, other = these[-1], those[-1]
        # A leader wants other music at each step.
        if any(isinstance(x.guide, Leader) or not x.has_opinion for x in (one, other)):
            continue
        shared = [_shared(*pair, sample) for pair in zip(these, those, strict=True)]
        # A journey that only ends in other music than a guide leans to has suited both on its way.
        repelled = _rejects(one, other, sample) and _rejects(other, one, sample)
        stranded = repelled and shared[-1] < _OF_CHANCE_AT_TARGET
        if (least := min(fmean(shared), shared[-1] if stranded else 1)) < _OF_CHANCE:
            found.append((least, one.guide.aim, other.guide.aim))
    if not found:
        return None
    _, first, second = min(found, key=lambda pair: pair[0])
    if first.firm == second.firm:
        way_out = "this is a middle way"
    else:
        way_out = f"{(first if first.firm else second).words} comes first"
    return Tell(f"Little music here suits both {first.words} and {second.words}, so {way_out}.")


def _shared(one: Voice, other: Voice, sample: Rows) -> float:
    """How many tracks suit both, as a share of what chance would give."""
    these, those = one.suits(sample), other.suits(sample)
    by_chance = np.count_nonzero(these) * np.count_nonzero(those) / len(sample)
    return float(np.count_nonzero(these & those) / by_chance) if by_chance >= _TELLING else 1.0


def _rejects(voice: Voice, other: Voice, sample: Rows) -> bool:
    """Whether it objects to most of what suits the other, and does not just like it less."""
    theirs = voice.score[sample[other.suits(sample)]]
    return bool(2 * np.count_nonzero(theirs < _OBJECTION) > len(theirs))


def concession(voice: Voice, voices: Sequence[Voice], row: int, allowed: Mask) -> str | None:
    """The guide's part in a track's `why`, if it gave up a better track for another guide's sake.

    Its own sentence takes it that the track was its choice. A firm aim's states a plain fact.
    """
    others = [other for other in voices if other is not voice and other.has_opinion]
    if not others or not voice.has_opinion or voice.guide.aim.firm:
        return None
    if (outranked := voice.outranked(row)) < WELL_SUITED:
        return None
    favourite = int(np.where(allowed, voice.score, -np.inf).argmax())
    gainers = [x for x in others if x.score[row] > x.score[favourite] + CLEARLY]
    if not gainers or voice.score[favourite] <= voice.score[row] + CLEARLY:
        return None
    gainer = max(gainers, key=lambda x: (x.guide.aim.firm, x.outranked(favourite)))
    fit = "A middling" if outranked < 1 - WELL_SUITED else "A poor"
    return f"{fit} fit for {voice.guide.aim.words}, for the sake of {gainer.guide.aim.words}."
