import math
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.build import NOON, catalog, cloud, line, listen
from undersong.domain.guide import Aim, Moment
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Outcome
from undersong.domain.situation import Reference, Situation, System
from undersong.guides import guides_for
from undersong.mix.choice import Mix
from undersong.mix.listing import sequence

FOCUS = Situation(focus=True)
every_system = pytest.mark.parametrize(
    "situation", [Situation(focus=True, system=system) for system in System], ids=list(System)
)


def mix_of(library, situation=FOCUS, listens=()):
    return Mix(guides_for(situation), library, History.of(listens), NOON)


def listed(mix, count=None, seed=0):
    choices = sequence(mix, Moment(at=NOON), np.random.default_rng(seed))
    return [int(choice.track) for choice in islice(choices, count)]


def play(mix, count, react=lambda track: Outcome.FINISHED, concentration=None):
    rng, played = np.random.default_rng(0), []
    for _ in range(count):
        moment = Moment(at=NOON, recent=tuple(played[-5:]), concentration=concentration)
        played.append(mix.choose(moment, rng).track)
        mix.observe(listen(played[-1], react(int(played[-1])), concentration=concentration))
    return [int(track) for track in played]


class Opinion:
    aim = Aim("a whim")

    def __init__(self, *scores):
        self.score = lambda catalog, moment: np.float32(scores)
        self.fit = self.explain = lambda *_: "Because."
        self.requests = lambda *_: []


def test_a_track_that_suits_every_guide_beats_those_with_the_same_sum():
    guides = [Opinion(3, 0.5, -2), Opinion(-2, 0.5, 3)]
    mix = Mix(guides, catalog(line(3)), History.of([]), NOON)
    assert {listed(mix, 1, seed)[0] for seed in range(20)} == {1}


@every_system
@settings(max_examples=25)
@given(playable=st.lists(st.booleans(), max_size=25), seed=st.integers(0, 99))
def test_a_list_holds_each_playable_track_once_and_follows_its_seed(situation, playable, seed):
    library = catalog(cloud(len(playable)), playable=np.array(playable, bool))
    first = listed(mix_of(library, situation), seed=seed)
    assert sorted(first) == np.flatnonzero(playable).tolist()
    assert listed(mix_of(library, situation), seed=seed) == first


@every_system
def test_the_first_track_can_be_any(situation):
    mix = mix_of(catalog(cloud(20)), situation)
    assert len({listed(mix, 1, seed)[0] for seed in range(300)}) == 20


@every_system
@pytest.mark.parametrize("concentration", [None, *Concentration])
@pytest.mark.parametrize("size", [1, 2, 3, 12, 60])
def test_it_never_runs_out_and_repeats_only_after_most_have_played(situation, size, concentration):
    played = play(mix_of(catalog(cloud(size)), situation), 3 * size, concentration=concentration)
    window = min(math.ceil(0.8 * size) + 1, size)
    assert all(len(set(played[n : n + window])) == window for n in range(2 * size))


@every_system
def test_a_listener_who_skips_everything_still_gets_variety(situation):
    played = play(mix_of(catalog(cloud(20)), situation), 60, lambda track: Outcome.SKIPPED)
    assert all(len(set(played[n : n + 9])) == 9 for n in range(50))


@every_system
def test_tracks_heard_in_an_earlier_session_wait_their_turn(situation):
    mix = mix_of(catalog(cloud(20)), situation, [listen(n, days_ago=30) for n in range(15)])
    assert min(track for seed in range(20) for track in listed(mix, 3, seed)) >= 15


@pytest.mark.parametrize("system", [System.DEFAULT, System.FMR_2])
def test_a_hated_sound_is_left_behind_even_as_others_repeat(system):
    points = 0.4 * cloud(80) + np.repeat([[2, 0, 0], [-1, 0, 0]], [20, 60], axis=0)

    def react(track):
        return Outcome.SKIPPED if track < 20 else Outcome.FINISHED

    played = play(
        mix_of(catalog(points), Situation(focus=True, system=system)),
        200,
        react,
        Concentration.HIGH,
    )
    assert sum(track < 20 for track in played) <= 3  # A shuffle would play 50.


def test_a_list_for_a_sound_stays_near_it():
    mix = mix_of(catalog(line(200)), Situation(like=Reference("100", "Middle")))
    assert all(0 < abs(track - 100) <= 8 for track in listed(mix, 10))


@pytest.mark.parametrize("system", [System.DEFAULT, System.FMR_2])
def test_focus_and_a_sound_together_stay_near_it_and_take_its_unskipped_side_first(system):
    listens = [listen(n, Outcome.SKIPPED) for n in (60, 70, 80)]
    listens += [listen(n) for n in (120, 130, 140)]
    both = Situation(focus=True, system=system, like=Reference("100", "Middle"))
    mix = mix_of(catalog(line(201)), both, listens)
    steps = [track - 100 for track in listed(mix, 9)]
    assert all(0 < abs(step) < 15 for step in steps)
    assert all(-step in steps[:place] for place, step in enumerate(steps) if step < 0)
    assert len(mix.choose(Moment(at=NOON), np.random.default_rng(0)).why) == 2
