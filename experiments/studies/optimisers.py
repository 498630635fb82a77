"""The outside optimisers of study-benchmark, each with its library's defaults.

They import their libraries late, so that the other studies need neither pymoo nor nevergrad.
"""

from types import SimpleNamespace

import numpy as np

import evolve


class PymooDe:
    """pymoo's differential evolution, with the population that our own algorithms have here."""

    def __init__(self, dimensions: int, budget: int, seed: int) -> None:
        from pymoo.algorithms.soo.nonconvex.de import DE
        from pymoo.core.problem import Problem

        box = Problem(dimensions, xl=0, xu=1)
        self.de = DE(pop_size=50).setup(box, seed=seed, termination=("n_eval", budget))

    def ask(self) -> np.ndarray:
        """Return a generation."""
        self.batch = self.de.ask()
        return self.batch.get("X")

    def tell(self, rows: np.ndarray, fitnesses: list[float]) -> None:
        """Let each trial replace its parent, if it is better."""
        self.de.tell(self.batch.set("F", np.c_[fitnesses]))


class NgOpt:
    """Nevergrad's NGOpt, which chooses a method by the dimensions and the budget."""

    def __init__(self, dimensions: int, budget: int, seed: int) -> None:
        import nevergrad as ng

        _seed_pycma(seed)
        dice = np.random.RandomState(seed)
        # From its usual start, the middle, COBYLA would make the same run with every seed.
        box = ng.p.Array(init=dice.rand(dimensions), lower=0, upper=1)
        box.random_state = dice
        self.ngopt = ng.optimizers.NGOpt(box, budget)

    def ask(self) -> list[np.ndarray]:
        """Return one row."""
        self.candidate = self.ngopt.ask()
        return [self.candidate.value]

    def tell(self, rows: list[np.ndarray], fitnesses: list[float]) -> None:
        """Report on that row."""
        self.ngopt.tell(self.candidate, fitnesses[0])


def _seed_pycma(seed: int) -> None:
    """In few dimensions NGOpt calls `cma.fmin` with no seed, and no run could be repeated.

    This replaces that function for the whole process, which in a study is one of its workers.
    """
    import cma

    own_generator = {"seed": np.nan, "randn": np.random.RandomState(seed).randn}

    def fmin(*arguments: object, options: dict[str, object], **keywords: object) -> object:
        return cma.evolution_strategy.fmin(*arguments, options=options | own_generator, **keywords)

    cma.fmin = fmin


def only_the_middle(dimensions: int, budget: int, seed: int) -> SimpleNamespace:
    """A control: try the middle of the ranges, and nothing else."""
    batches = iter([[[0.5] * dimensions], []])
    return SimpleNamespace(ask=lambda: next(batches), tell=lambda rows, fitnesses: None)


differential_evolution = evolve.AskTell(PymooDe)
ngopt = evolve.AskTell(NgOpt)
middle = evolve.AskTell(only_the_middle)
