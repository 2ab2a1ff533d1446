from itertools import pairwise
from random import Random

import numpy as np
import pytest

from tests.learn.worlds import Maze, lock
from undersong.learn.backward import Demonstration, robustify, sweep


def learnt(world, states, actions, seed, **options):
    blank = np.zeros(world.chances.shape[:2])
    return robustify(world, [Demonstration(states, actions)], blank, Random(seed), **options)


@pytest.mark.parametrize("slip", [0, 0.2])
@pytest.mark.parametrize("seed", range(3))
def test_from_the_end_backwards_it_opens_a_lock_that_chance_never_would(seed, slip):
    # The states are enough: most of the actions shown are wrong.
    values = learnt(lock(12, slip), range(13), [0] * 12, seed, rate=0.3, patience=10)
    assert values[:12].argmax(axis=1).tolist() == [0, 1, 2, 3] * 3


def test_as_many_episodes_from_the_start_learn_nothing():
    values = learnt(lock(12), [0] * 12 + [12], [0] * 12, 0, rate=0.3, patience=10)
    assert not values.any()


def test_the_policy_improves_on_a_demonstration_that_wanders():
    maze = Maze()
    wandering = [14, 15, 16, 15, 14, 7, 0, 1, 2, 3, 4, 11, 18, 25, 26, 27, 20]
    world = maze.world()
    world.rewards[:] = np.arange(len(world.rewards)) == maze.GOAL
    actions = [[maze.move(a, n) for n in range(4)].index(b) for a, b in pairwise(wandering)]
    values = learnt(world, wandering, actions, 0, rate=0.5, patience=20)
    route = maze.walk(lambda cell: values[cell].argmax(), 50)
    assert route[-1] == maze.GOAL
    assert len(route) < len(wandering)


def test_sweeping_finds_the_shortest_way_where_the_next_reward_misleads():
    maze = Maze()
    for steps, end, length in (1, maze.POCKET, 50), (40, maze.GOAL, maze.SHORTEST):
        route = maze.walk(sweep(maze.world(), steps).argmax(axis=1).__getitem__, 50)
        assert (route[-1], len(route) - 1) == (end, length)


def test_swept_values_are_the_discounted_rewards():
    values = sweep(lock(3), 300)
    assert values.max(axis=1) == pytest.approx([8.1, 9, 10, 10])
