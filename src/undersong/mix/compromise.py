"""What to say when guides want different music."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from undersong.domain.catalog import Mask, Rows
from undersong.domain.guide import Leader, Tell
from undersong.mix.joining import CLEARLY, WELL_SUITED, Voice

# Two guides conflict if fewer tracks suit both than this share of what chance would give.
_OF_CHANCE = 0.25
# Where chance would give fewer tracks than this, finding none shows nothing.
_TELLING = 5


def conflict(voices: Sequence[Voice], sample: Rows) -> Tell | None:
    """Names the two guides that are most at odds, if any are."""
    # A leader wants other music at each step.
    steady = (x for x in voices if x.has_opinion and not isinstance(x.guide, Leader))
    suited = [(voice, voice.suits(sample)) for voice in steady]
    found = []
    for (one, these), (other, those) in combinations(suited, 2):
        by_chance = np.count_nonzero(these) * np.count_nonzero(those) / len(sample)
        both = np.count_nonzero(these & those)
        if by_chance >= _TELLING and both < _OF_CHANCE * by_chance:
            found.append((both / by_chance, one.guide.aim, other.guide.aim))
    if not found:
        return None
    _, first, second = min(found, key=lambda pair: pair[0])
    if first.firm == second.firm:
        way_out = "this is a middle way"
    else:
        way_out = f"{(first if first.firm else second).words} comes first"
    return Tell(f"Little music here suits both {first.words} and {second.words}, so {way_out}.")


def concession(voice: Voice, voices: Sequence[Voice], row: int, allowed: Mask) -> str | None:
    """The guide's part in a track's `why`, if it gave up a better track for another guide's sake.

    Its own sentence takes it that the track was its choice. A firm aim's states a plain fact.
    """
    others = [other for other in voices if other is not voice and other.has_opinion]
    if not others or not voice.has_opinion or voice.guide.aim.firm:
        return None
    if (outranked := voice.outranked[row]) < WELL_SUITED:
        return None
    favourite = int(np.where(allowed, voice.score, -np.inf).argmax())
    gainers = [x for x in others if x.score[row] > x.score[favourite] + CLEARLY]
    if not gainers or voice.score[favourite] <= voice.score[row] + CLEARLY:
        return None
    gainer = max(gainers, key=lambda x: (x.guide.aim.firm, x.outranked[favourite]))
    fit = "A middling" if outranked < 1 - WELL_SUITED else "A poor"
    return f"{fit} fit for {voice.guide.aim.words}, for the sake of {gainer.guide.aim.words}."
