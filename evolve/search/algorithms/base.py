"""The one interface of every search algorithm."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from pydantic import Field

from evolve.documents import Document
from evolve.representations.base import Representation, Values
from evolve.search.agents import Agent
from evolve.search.breeding import Breeding
from evolve.search.measures import Measure
from evolve.usercode.code import Code

MAX_POPULATION = 100_000

State = dict[str, Any]


class Onset(NamedTuple):
    """How far a run must get beyond, for a setting to take effect."""

    generations: int
    evaluations: int


class AlgorithmSettings(Document):
    """The keys that an algorithm takes from an experiment."""

    population: int = Field(120, ge=2, le=MAX_POPULATION)

    def measures_needed(self) -> Sequence[str]:
        """Return the measures that the algorithm reads besides the fitness."""
        return ()

    def overridden(self) -> dict[str, str]:
        """Return the keys that other keys leave without effect, each with the one that does."""
        return {}

    def _onsets(self) -> dict[str, Onset]:
        """Return the keys that wait for a later generation to take their full effect."""
        return {}


class Parts(NamedTuple):
    """The rest of the problem, as an algorithm may need it."""

    representation: Representation
    measures: Mapping[str, Measure]
    code: Code
    starts: Sequence[Values]  # take the first places in generation 0
    breeding: type[Breeding]


class Algorithm(ABC):
    """Proposes agents and learns from their scores.

    All memory lives in `state`, plain JSON data that the methods change in place, and all chance
    comes from `random` and `numpy.random`. That is what makes a run resume exactly.

    Attributes:
        settings: The `population`, and the keys that a nested class `Settings` declares.
        dimensions: The number of values in an agent.

    Example:
        >>> class Shaker(evolve.Algorithm):
        ...     class Settings(evolve.Algorithm.Settings):
        ...         step: float = 0.1
        ...
        ...     def ask(self, state, previous):
        ...         best, step = state.get("best", [0.5] * self.dimensions), self.settings.step
        ...         count = self.settings.population
        ...         return [evolve.Agent(random.gauss(x, step) for x in best) for _ in range(count)]
        ...
        ...     def tell(self, state, agents):
        ...         state["best"] = max(agents, key=lambda agent: agent.fitness)
        >>> run = evolve.run(algorithm=Shaker, step=0.2, population=4, generations=2, report=False)
        >>> run.experiment.step
        0.2
    """

    Settings: ClassVar[type[AlgorithmSettings]] = AlgorithmSettings
    figures: ClassVar[tuple[str, ...]] = ()  # those of a report that apply to it alone
    _keeps_old_scores: ClassVar[bool] = False  # and so would keep a lucky sample's
    _repeats_everywhere: ClassVar[bool] = True  # from one seed, on any machine
    _parts: Parts

    def __init__(self, settings: Any, dimensions: int) -> None:
        self.settings = settings
        self.dimensions = dimensions

    @abstractmethod
    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Return the next generation, given the last one, which is empty at the start."""

    @abstractmethod
    def tell(self, state: State, agents: list[Agent]) -> None:
        """Learn from the scored agents, and set the `fate` of those that do not die."""

    def random_agents(self, count: int) -> list[Agent]:
        """Return agents drawn from the whole space."""
        return [Agent(self._parts.representation.draw()) for _ in range(count)]

    def _join(self, parts: Parts) -> None:
        """Meet the rest of the problem, and refuse it if it does not suit."""
        self._parts = parts

    def _recall(self, history: Iterable[list[Agent]]) -> None:  # noqa: B027
        """On resuming, rebuild from past generations any memory too large to store with each."""
