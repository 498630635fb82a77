"""The one interface of every search algorithm."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import Field

from evolve.agents.genomes.representation import Representation, Values
from evolve.agents.usercode.code import Code
from evolve.documents import Document
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.search.agents import Agent
from evolve.search.archive import Archive
from evolve.search.measures import Measure

MAX_POPULATION = 100_000

RANDOM_START = "The first generation's new agents were drawn at random."

State = dict[str, Any]


class Onset(NamedTuple):
    """The generation in which a setting first takes effect, and the evaluations before that."""

    generation: int
    evaluations: int


class AlgorithmSettings(Document):
    """The keys that an algorithm takes from an experiment."""

    population: int = Field(120, ge=1, le=MAX_POPULATION)

    def measures_needed(self) -> Sequence[str]:
        """Return the measures that the algorithm reads besides the fitness."""
        return ()

    def overridden(self) -> dict[str, str]:
        """Return the keys that other keys leave without effect, each with the one that does."""
        return {}

    def late_keys(self) -> dict[str, Onset]:
        """Return the keys that wait for a later generation to take their full effect."""
        return {}


class RunContext(NamedTuple):
    """The rest of the run, as an algorithm may need it."""

    representation: Representation
    measures: Mapping[str, Measure]
    code: Code
    starts: Sequence[Values]  # they take the first places in generation 0
    game: Game  # the one that it trains on, or the first of several
    answers: Sequence[str]  # that game's, without any that are held out
    require_cases: Callable[[], None]  # refuses a run that cannot have them
    seed: int
    budget: int  # in evaluations


class Algorithm(ABC):
    """Proposes agents and learns from their scores.

    It may remember things on `self`, or in `state`, which is JSON data that the run stores. A run
    resumes by asking and telling its stored generations again, so all chance must be seeded, as
    `random` and `numpy.random` are.

    Attributes:
        settings: The `population`, and the keys that a nested class `Settings` declares.
        dimensions: The number of values in an agent.
        run_context: The run's `game`, training `answers`, `measures` by name and `seed`, and
            the values of its `starts`.
        archive: An `Archive`, if the algorithm declares one.
        figures: The figures that it adds to a report: "lineage", "archive", "pareto" or "islands".
        fates: What each fate that `tell` sets means, for the lab and `run.fates`.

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
    description: ClassVar[str] = ""  # one sentence for the lab's menu of built-in algorithms
    fates: ClassVar[Mapping[str, str]] = {}  # each finishes the sentence "This agent ..."
    # The charts that a report adds for this algorithm. Each is named in `algorithm_figures`.
    figures: ClassVar[tuple[str, ...]] = ()
    run_context: RunContext

    def __new__(cls, *_arguments: Any, **_keywords: Any) -> Self:
        """Give each instance an empty archive like the class's, before any of its code runs."""
        algorithm = super().__new__(cls)
        declared = archive_of(cls)
        if declared is not None:
            vars(algorithm)["archive"] = Archive(**declared.to_json())
        return algorithm

    def __init__(self, settings: Any, dimensions: int) -> None:
        self.settings = settings
        self.dimensions = dimensions

    @abstractmethod
    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Return the next generation, given the last one, which is empty at the start."""

    @abstractmethod
    def tell(self, state: State, agents: list[Agent]) -> None:
        """Learn from the scored agents, and set the `fate` of those that do not die."""

    def choose_targets(self, state: State) -> Iterable[str]:
        """Return the words, or {word: weight}, on which the agents just asked for are scored.

        This is optional. Their `cases` come in the same order.
        """
        return self.run_context.answers

    def describe_generation(self) -> Sequence[str]:
        """Return the steps of a generation in order, as sentences for a report's methods.

        This is optional. Write in the past tense, with the numbers from `settings`.
        """
        return ()

    def random_agents(self, count: int) -> list[Agent]:
        """Return agents drawn from the whole space."""
        return [Agent(self.run_context.representation.draw()) for _ in range(count)]

    def prepare_run(self) -> None:  # noqa: B027
        """Look at `run_context` before the first generation, and refuse what does not suit."""

    def require_vectors(self, name: str) -> None:
        """Refuse a family whose genomes are not vectors, naming the algorithm."""
        if not self.dimensions:
            family = self.run_context.representation.space.family
            raise EvolveError(
                f"{name} moves vectors of a fixed length, and a genome of the family "
                f"{family!r} is not one; use ga, islands or map-elites"
            )


def defines_targets(kind: type[Algorithm]) -> bool:
    """Say whether an algorithm has a `choose_targets` of its own."""
    return kind.choose_targets is not Algorithm.choose_targets


def archive_of(algorithm: Algorithm | type[Algorithm]) -> Archive | None:
    """Return the archive that an algorithm declares."""
    archive = getattr(algorithm, "archive", None)
    return archive if isinstance(archive, Archive) else None


def figures_of(algorithm: Algorithm) -> list[str]:
    """Return the names in an algorithm's `figures`, of which a lone one may lack its comma."""
    listed: str | Iterable[str] = algorithm.figures
    return [listed] if isinstance(listed, str) else list(listed)
