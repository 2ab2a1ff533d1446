"""Small worlds whose best routes are known."""

import numpy as np

from undersong.learn.backward import World


class Maze:
    """From S to G round the walls. The score is nearness to G, which leads into the pocket."""

    ROWS = (
        ".......",
        ".###...",
        "S..#..G",
        ".###...",
        ".#.....",
    )
    MOVES = (0, 1), (1, 0), (0, -1), (-1, 0)
    WIDTH = 7
    START, POCKET, GOAL = 14, 16, 20
    SHORTEST = 10

    def move(self, cell, action):
        row, column = np.add(divmod(cell, self.WIDTH), self.MOVES[action]).tolist()
        inside = 0 <= row < len(self.ROWS) and 0 <= column < self.WIDTH
        return row * self.WIDTH + column if inside and self.ROWS[row][column] != "#" else cell

    def neighbours(self, cell):
        return {self.move(cell, action) for action in range(4)} - {cell}

    def score(self, cell):
        (row, column), goal = divmod(cell, self.WIDTH), divmod(self.GOAL, self.WIDTH)
        return 1 - (abs(row - goal[0]) + abs(column - goal[1])) / 8

    def walk(self, policy, steps):
        cells = [self.START]
        while len(cells) <= steps and cells[-1] != self.GOAL:
            cells.append(self.move(cells[-1], policy(cells[-1])))
        return cells

    def greedy(self, cell):
        return max(range(4), key=lambda action: self.score(self.move(cell, action)))

    def world(self):
        cells = range(self.WIDTH * len(self.ROWS))
        leads_to = [[self.move(cell, action) for action in range(4)] for cell in cells]
        return World(np.eye(len(cells))[leads_to], np.array(list(map(self.score, cells))), 0.95)


def lock(length, slip=0.0):
    """In state n, only action n % 4 leads on, and any other to the start. The last state pays."""
    chances = np.zeros((length + 1, 4, length + 1))
    chances[..., 0] = 1
    for state in range(length):
        chances[state, state % 4, 0] = 0
        chances[state, state % 4, [state, state + 1]] = slip, 1 - slip
    chances[length] = np.eye(length + 1)[length]
    return World(chances, np.eye(length + 1)[length], 0.9)
