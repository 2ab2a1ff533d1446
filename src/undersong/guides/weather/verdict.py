"""Does the weather change what is played? One test for everything, so that luck has one chance.

Thousands of songs and eleven events would give a hundred findings from nothing. So the strongest
signs in the history are set against the strongest under weather that was turned round at random
(Westfall and Young's maximum statistic), which has the same seasons and spells.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from undersong.domain.arrays import Floats
from undersong.domain.catalog import Column, Mask, Rows
from undersong.guides.weather.contrast import BLOCK, Blocks, Contrast
from undersong.guides.weather.effects import weighed
from undersong.guides.weather.events import EVENTS
from undersong.guides.weather.paper import preference_index
from undersong.guides.weather.plays import Plays
from undersong.guides.weather.sound import daily

FEWEST_DAYS = 2 * BLOCK
"""One block has too few turns to tell anything from luck."""
LEVEL = 0.01
"""How often a history with no effect is said to have one."""

_TRIALS = 499
# Where luck does as well in this share of the first batch of trials, the others would only refine
# a "no". Stopping then, as Besag and Clifford do, can never make a false "yes".
_BATCH, _HOPELESS = 50, 0.2
# Once there is an effect, this share of the names listed for an event may be there by luck.
_FALSE_SHARE = 0.01
_Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class Tie:
    """Between an event and a song, an artist or a genre."""

    subject: int
    event: str
    ratio: float
    """How many times likelier it is on the event's days than on others of the same four weeks."""
    low: float
    high: float
    """With `low`, the 95% interval."""
    index: float | None
    """The paper's preference index, over all days. None if it played on no other day."""
    strength: float
    """The log likelihood ratio against no effect."""


@dataclass(frozen=True, slots=True)
class Verdict:
    p: float
    ties: dict[str, list[Tie]]
    """For each family, the strongest first. All are empty unless `p` is within `LEVEL`."""


def judge(families: Mapping[str, Plays], happened: Floats, sound: Column | None = None) -> Verdict:
    """From the same days' plays by song, first, and by other groups, and their (days, events)."""
    blocks = Blocks(happened)
    turns = np.random.default_rng(0).integers(blocks.length, size=(1 + _TRIALS, blocks.count))
    turns[0] = 0
    subjects = {name: weighed(plays) for name, plays in families.items()}
    tables = {name: plays.table(subjects[name]) for name, plays in families.items()}
    contrasts = {name: Contrast(blocks, table) for name, table in tables.items()}
    means = None if sound is None else daily(next(iter(families.values())), sound)
    for tried in turns[:_BATCH], turns:
        strengths = {name: _strengths(contrast, tried) for name, contrast in contrasts.items()}
        signs = [np.zeros((len(tried), 1))]
        for strength in strengths.values():
            # A few strong effects show in the largest, and many slight ones in the sum.
            signs += [strength.max(axis=(1, 2), initial=0)[:, None], strength.sum(axis=2)]
        if means is not None:
            signs.append(
                (blocks.excess(means, tried) ** 2 / (blocks.variance(means) + 1e-9)).sum(2)
            )
        if (p := _chance_of_first(np.hstack(signs))) > _HOPELESS:
            break
    ties: dict[str, list[Tie]] = {name: [] for name in families}
    for name in families if p <= LEVEL else ():
        found = _beyond_luck(strengths[name])
        ties[name] = _ties(contrasts[name], found, subjects[name], tables[name], happened)
    return Verdict(p, ties)


def _strengths(contrast: Contrast, turns: Rows) -> Column:
    """(trials, events, subjects)."""
    batches = np.array_split(turns, len(turns) // _BATCH)
    return np.concatenate([contrast.evidence(turns=some).strength() for some in batches])


def _chance_of_first(signs: Floats) -> float:
    """The share of the (trials, signs) whose strongest sign is as strong as the first trial's."""
    strongest = ((signs - signs.mean(axis=0)) / (signs.std(axis=0) + 1e-3)).max(axis=1)
    return float(np.mean(strongest >= strongest[0]))


def _beyond_luck(strength: Column) -> Mask:
    """(events, subjects) from (trials, events, subjects), of which the first trial is the truth."""
    found = np.zeros(strength.shape[1:], bool)
    for event, real in enumerate(strength[0]):
        lucky, ranked = np.sort(strength[1:, event], axis=None), np.sort(real)[::-1]
        by_luck = (len(lucky) - lucky.searchsorted(ranked)) / _TRIALS
        passing = ranked[by_luck <= _FALSE_SHARE * np.arange(1, len(ranked) + 1)]
        found[event] = real >= passing.min(initial=np.inf)
    return found


def _ties(
    contrast: Contrast, found: Mask, subjects: Rows, table: Column, happened: Floats
) -> list[Tie]:
    (log_ratio, error), evidence = contrast.ratios(), contrast.evidence()
    strength, ties = evidence.strength(), []
    # The test is against the other songs and the ratio is not, so the two must agree.
    for event, column in np.argwhere(
        found & (np.sign(evidence.excess) * log_ratio > _Z_95 * error)
    ):
        ratios = np.exp(log_ratio[event, column] + _Z_95 * error[event, column] * np.r_[0, -1, 1])
        ratio, low, high = ratios.tolist()
        index = preference_index(table[:, [column]], happened[:, event]).item()
        tie = Tie(
            int(subjects[column]),
            EVENTS[event],
            ratio,
            low,
            high,
            index if np.isfinite(index) else None,
            float(strength[event, column]),
        )
        ties.append(tie)
    return sorted(ties, key=lambda tie: -tie.strength)
