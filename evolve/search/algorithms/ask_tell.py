"""An optimiser from outside, with `ask` and `tell`, as an algorithm."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from evolve.agents.usercode.functions import STANDS_FOR, UserFunction, reference_of, split
from evolve.errors import EvolveError
from evolve.search.agents import OFFSPRING, Agent
from evolve.search.algorithms.base import MAX_POPULATION, Algorithm, AlgorithmSettings, State

Maker = Callable[[int, int, int], Any]


class NothingAskedError(EvolveError):
    """An optimiser has no more to try. After the first generation, that ends its run."""


class OutsideSettings(AlgorithmSettings):
    """It takes no keys: an optimiser's settings are in the function that makes it."""


class OutsideOptimiser(Algorithm):
    """Each batch that the optimiser asks for is a generation."""

    Settings = OutsideSettings
    make: ClassVar[Maker]

    def prepare_run(self) -> None:
        """Refuse what an optimiser could not be told."""
        self.require_vectors("an ask-and-tell optimiser")
        if self.run_context.starts:
            raise EvolveError("an optimiser chooses its own first rows, so it takes no start_from")

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Make the optimiser at first, while the global generators are seeded."""
        if not previous:
            context = self.run_context
            self.optimiser = type(self).make(self.dimensions, context.budget, context.seed)
            self._check_methods()
        asked = self.optimiser.ask()
        self._rows = list(asked) if isinstance(asked, Iterator) else asked
        return [Agent(row, origin=OFFSPRING) for row in self._checked(self._rows)]

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Hand back the very rows that it gave, though they were clipped to play."""
        self.optimiser.tell(self._rows, [agent.measures["fitness"] for agent in agents])

    def describe_generation(self) -> Sequence[str]:
        """All that is known of it."""
        return [
            "Each generation was one batch that the optimiser asked for, with each gene's range "
            "scaled to run from 0 to 1. The batch was clipped to those ranges and scored, and the "
            "optimiser was told the fitnesses."
        ]

    def _check_methods(self) -> None:
        if not all(callable(getattr(self.optimiser, name, None)) for name in ("ask", "tell")):
            raise EvolveError(
                f"{type(self).__name__!r} must return an optimiser with ask() and "
                f"tell(rows, fitnesses), not {self.optimiser!r:.40}"
            )

    def _checked(self, rows: Any) -> list[list[float]]:
        wanted = f"an optimiser's ask() must return rows of {self.dimensions} numbers"
        try:
            table = np.array(rows, np.float64)
        except (TypeError, ValueError) as error:
            raise EvolveError(f"{wanted}, not {rows!r:.60}") from error
        if table.shape[:1] == (0,):
            raise NothingAskedError("the optimiser asked for no rows")
        if table.shape == (self.dimensions,):
            raise EvolveError(f"{wanted}; for a single one, return [row]")
        if table.shape[1:] != (self.dimensions,):
            raise EvolveError(f"{wanted}, not {rows!r:.60}")
        if len(table) > MAX_POPULATION:
            raise EvolveError(f"a batch may have {MAX_POPULATION:,} rows, not {len(table):,}")
        checked: list[list[float]] = table.tolist()
        return checked


def AskTell(make: Maker) -> type[Algorithm]:  # noqa: N802
    """Return an algorithm that is any optimiser with `ask` and `tell`.

    Args:
        make: A function or class that takes `(dimensions, budget, seed)` and gives an optimiser.
            Its `ask()` returns any number of rows, with values from 0 to 1, or none to end the
            run. Its `tell(rows, fitnesses)` gets those rows back. A lower fitness is better.

    Example:
        >>> class Darts:
        ...     def __init__(self, dimensions, budget, seed):
        ...         self.dimensions, self.dice = dimensions, random.Random(seed)
        ...
        ...     def ask(self):
        ...         return [[self.dice.random() for _ in range(self.dimensions)]]
        ...
        ...     def tell(self, rows, fitnesses):
        ...         pass
        >>> evolve.run(algorithm=evolve.AskTell(Darts), evaluations=5, report=False).generations
        5
    """
    if not callable(make):
        raise EvolveError(
            "AskTell takes a function of (dimensions, budget, seed) that makes an optimiser, "
            f"not {make!r:.40}"
        )
    reference = reference_of(make)
    UserFunction(reference, make, version="").check_arguments(
        "with (dimensions, budget, seed), the optimiser's maker", 3, {}
    )
    _, name = split(reference)
    return type(name, (OutsideOptimiser,), {"make": staticmethod(make), STANDS_FOR: make})
