"""Libraries with known moods, and journeys through them."""

from dataclasses import replace

import numpy as np

from tests.build import NOON, catalog, listen
from undersong.domain.guide import Course, Moment
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.mood import Feeling, journey
from undersong.domain.situation import Situation
from undersong.guides.mood import MoodGuide
from undersong.mix.choice import Mix
from undersong.mix.listing import sequence

NOW = Moment(at=NOON)


def library(count=400, seed=0, *, centre=0.0, reach=0.9):
    """Moods spread evenly, with a sound and an acousticness that are independent of them."""
    rng = np.random.default_rng(seed)
    valence, arousal = (centre + reach * rng.uniform(-1, 1, (2, count))).astype(np.float32)
    return catalog(
        rng.normal(size=(count, 3)),
        valence=valence,
        arousal=arousal,
        energy=(arousal + 1) / 2,
        acousticness=rng.random(count, np.float32),
    )


def trip(text, began=1.0, **changes):
    return replace(journey(text), began=began, **changes)


def heard(on, track, felt=None, **facts):
    """A track's ending, and the answer after it if there is one."""
    situation = Situation(mood=on)
    told = [listen(track, Outcome.FELT, situation=situation, felt=felt, **facts)] if felt else []
    return [listen(track, situation=situation), *told]


def fitted(on, music, listens=()):
    guide = MoodGuide(on)
    guide.fit(History.of(listens), music)
    return guide


def best(on, music, listens=(), moment=NOW):
    return int(fitted(on, music, listens).score(music, moment).argmax())


def listed(text, music, tracks=10, listens=(), minutes=None):
    course = Course(left_s=60.0 * minutes) if minutes else Course(left=tracks)
    mix = Mix([MoodGuide(journey(text))], music, History.of(listens), NOON)
    choices = sequence(mix, Moment(at=NOON, course=course), np.random.default_rng(0))
    return music.rows(choice.track for choice in choices)


def lived(on, music, respond, tracks, earlier=()):
    """The listens of a journey on which `respond(feeling, row)` answers after every track."""
    guide, listens, felt, played = fitted(on, music, earlier), [], on.start, []
    for _ in range(tracks):
        score = guide.score(music, NOW)
        score[played] = -np.inf
        played.append(int(score.argmax()))
        felt = Feeling(*np.clip(respond(felt, played[-1]), -1, 1).tolist())
        for new in heard(on, played[-1], felt):
            guide.observe(new, music)
            listens.append(new)
    return listens
