"""Optimisers whose memory is live objects, which no run could store."""

import numpy as np


class Climber:
    """It asks for one row, then two, then three, and one again."""

    def __init__(self, dimensions, budget, seed):
        self.dice = np.random.default_rng(seed)
        self.step = 10 / budget
        self.best, self.fitness = self.dice.random(dimensions), np.inf
        self.told = (number for number in range(10**9))

    def ask(self):
        size = (next(self.told) % 3 + 1, len(self.best))
        self.rows = self.best + self.dice.normal(0, self.step, size)
        return self.rows

    def tell(self, rows, fitnesses):
        assert rows is self.rows
        if min(fitnesses) <= self.fitness:
            self.best, self.fitness = rows[np.argmin(fitnesses)], min(fitnesses)
