from collections import Counter
from random import Random

import pytest

from tests.learn.worlds import Maze
from undersong.learn.go_explore import Archive, Explorer, Step


def in_a_row(cell):
    return [other for other in (cell - 1, cell + 1) if 0 <= other < 4]


def begun(neighbours=in_a_row, cell=0, score=0.0):
    archive = Archive(neighbours)
    archive.begin(cell, score)
    return archive


def trajectory(*cells, score):
    return tuple(Step("go", cell, score) for cell in cells)


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_the_shortest_way_through_a_maze_that_traps_a_greedy_walker(seed):
    maze = Maze()
    assert maze.walk(maze.greedy, 50)[-1] == maze.POCKET

    archive, cell = begun(maze.neighbours, maze.START, maze.score(maze.START)), maze.START
    explorer = Explorer(archive, lambda rng: rng.randrange(4), Random(seed), bout=4)
    for _ in range(5000):
        origin, cell = cell, maze.move(cell, explorer.action)
        if explorer.observe(origin, Step(explorer.action, cell, maze.score(cell))):
            cell = maze.START

    actions = iter(step.action for step in archive.best().trajectory)
    assert len(archive.best().trajectory) == maze.SHORTEST
    assert maze.walk(lambda _: next(actions), maze.SHORTEST)[-1] == maze.GOAL


def test_a_trajectory_gives_way_only_to_a_higher_score_or_the_same_in_fewer_steps():
    archive = begun()
    for offered, kept in [
        (trajectory(1, 2, 3, score=0.5), True),
        (trajectory(3, score=0.4), False),
        (trajectory(2, 1, 3, score=0.5), False),
        (trajectory(1, 3, score=0.5), True),
        (trajectory(1, 2, 1, 3, score=0.6), True),
    ]:
        archive.offer(offered)
        assert (archive.records[3].trajectory == offered) is kept
    assert archive.records[3].seen == 5


def test_a_cell_weighs_by_its_counters_and_its_unseen_neighbours():
    archive = begun()
    assert archive.weight(0) == pytest.approx(2**-0.5 + 1 + 1 + 0.25)
    for _ in range(3):
        archive.select(Random(0))
    assert archive.weight(0) == pytest.approx(2**-0.5 + 0.5 + 0.5 + 0.25)
    archive.offer(trajectory(1, score=0), chosen=0)
    assert archive.weight(0) == pytest.approx(2**-0.5 + 0.5 + 1)


def test_cells_are_drawn_by_their_weights():
    archive = begun()
    for cell in [1] * 50 + [2]:
        archive.offer(trajectory(cell, score=0))
    rng, total = Random(0), sum(map(archive.weight, archive.records))
    drawn = Counter(archive.copy().select(rng) for _ in range(3000))
    for cell in archive.records:
        # Three standard errors.
        assert drawn[cell] / 3000 == pytest.approx(archive.weight(cell) / total, abs=0.026)


def test_exploration_repeats_its_action_seven_times_in_ten():
    explorer, repeats = Explorer(begun(), Random.random, Random(0), bout=5000), 0
    for _ in range(3000):
        action = explorer.action
        explorer.observe(0, Step(action, 0, 0))
        repeats += explorer.action == action
    assert repeats / 3000 == pytest.approx(0.7, abs=0.025)


def test_a_replay_that_goes_astray_is_archived_as_it_went():
    archive = begun()
    archive.offer((Step("a", 1, 0), Step("b", 2, 0)))
    explorer = next(
        explorer
        for seed in range(50)
        if (explorer := Explorer(archive.copy(), lambda _: "new", Random(seed), bout=1)).chosen == 2
    )
    taken = []
    for origin, cell in (0, 3), (3, 1), (1, 1):
        taken.append((explorer.action, explorer.returning))
        explorer.observe(origin, Step(explorer.action, cell, 0))
    assert taken == [("a", True), ("b", True), ("new", False)]
    assert [step.cell for step in explorer.archive.records[1].trajectory] == [3, 1]
