"""The one interface of every representation.

An agent's *values* are the list that operators change. Its *genome* is what those stand for, and
what plays. Everything static here works without the user's code, so a stored run always opens.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from evolve.arrays import Floats
from evolve.documents import Document
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy
from evolve.representations.genes import Gene
from evolve.usercode.code import Code
from evolve.usercode.functions import is_reference
from evolve.wordle.game import Game

Values = list[Any]
Range = Annotated[list[float], Field(min_length=2, max_length=2)]


class Playing(Document):
    """The keys that decide how a genome plays, which an experiment hands on to its champion."""

    family: str = "classic"
    features: list[str] = Field(default_factory=list)
    statistics: list[str] = Field(default_factory=list)
    opener: str | None = None
    probe_pool: int | None = Field(None, ge=1)

    @property
    def playing_references(self) -> list[str]:
        """The user's own code that a genome needs."""
        return [self.family] * is_reference(self.family) + self.features + self.statistics


class Space(Playing):
    """The genomes that a search may reach."""

    ranges: dict[str, Range] = Field(default_factory=dict)
    frozen: dict[str, float] = Field(default_factory=dict)
    knockout: list[str] = Field(default_factory=list)


class Variation(Document):
    """How the default operators vary a genome. Scales are shares of a gene's range."""

    blend_share: float = Field(0.2, ge=0, le=1)
    blend_alpha: float = Field(0.5, ge=-0.5, le=10)
    mutation_rate: float = Field(0.35, ge=0, le=1)
    mutation_scale: float = Field(0.15, ge=0, le=10)


class Sweep(NamedTuple):
    """Copies of a genome that differ in one number."""

    name: str
    own: float
    values: Sequence[float]
    genomes: Sequence[Any]


class Representation(ABC):
    """A family of genomes within an experiment's space."""

    Settings: ClassVar[type[Document]] = Document  # the experiment keys that it alone takes
    ignores: ClassVar[tuple[str, ...]] = ()  # keys of `Variation`
    measures: ClassVar[Mapping[str, Callable[[Any], float]]] = {}  # of a genome; lower is better
    usual_crossover_rate: ClassVar[float | None] = None  # of `mate`; None is every couple
    figures: ClassVar[tuple[str, ...]] = ()  # those of a report that apply to it alone
    diversity_is: ClassVar[
        tuple[str, float]
    ]  # what `diversity` means, and its greatest usual value

    genes: tuple[Gene, ...]  # with the experiment's ranges; the columns of `tabulate`
    dimensions: int  # how many values an agent has, or 0 if that varies
    frozen: Mapping[str, float] = {}

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        self.space = space
        keys = self.Settings.model_fields
        self.settings: Any = self.Settings(**{key: value for key, value in space if key in keys})

    # Searching

    @abstractmethod
    def check_searchable(self) -> None:
        """Refuse a space that holds nothing to search for."""

    @abstractmethod
    def example(self) -> Any:
        """Return any one genome, without drawing."""

    @abstractmethod
    def draw(self) -> Values:
        """Return the values of a random agent."""

    @abstractmethod
    def mate(self, a: Values, b: Values, variation: Variation) -> tuple[Values, Values]:
        """The default crossover, in place."""

    @abstractmethod
    def mutate(self, values: Values, variation: Variation, scale: float) -> tuple[Values]:
        """The default mutation, in place, with `scale` for the variation's own."""

    def adapt(self, operator: Callable[..., Sequence[Any]]) -> Callable[..., Sequence[Any]]:
        """Return a crossover or a mutation of DEAP's kind as one that works on agents."""
        return operator

    def offered_parameters(self) -> Mapping[str, Any]:
        """Return what an operator is given if it asks for it by name."""
        return {}

    def clip(self, values: Values) -> None:  # noqa: B027
        """Move any value that is out of its bounds to the nearer one, in place."""

    @abstractmethod
    def repair(self, agents: Sequence[Values]) -> Sequence[Any]:
        """Bring what operators made into the space, in place, and return the genomes."""

    @abstractmethod
    def key(self, genome: Any) -> Hashable:
        """Return what equal genomes have in common."""

    @abstractmethod
    def values_like(
        self, other: "Representation", genome: Any, notify: Callable[[str], None]
    ) -> Values:
        """Return values for a genome from elsewhere, saying what had to change, or refuse."""

    def sweeps(self, genome: Any, steps: int) -> Iterator[Sweep]:
        """Yield a genome with each of its numbers moved in turn."""
        return iter(())

    # Playing

    @abstractmethod
    def policy(self, lexicon: Lexicon, genomes: Sequence[Any]) -> Policy:
        """Return the team that has an agent for each genome."""

    @abstractmethod
    def term_names(self, turn: int) -> dict[str, str]:
        """Return the name under which a hint shows each of a policy's terms."""

    # Describing and storing

    @abstractmethod
    def describe(self, genome: Any) -> dict[str, Any]:
        """Return a genome as the `genes` of a genome file."""

    @abstractmethod
    def read(self, genes: Mapping[str, Any]) -> Any:
        """Return the genome that a file's `genes` describe, or name the mistake."""

    @abstractmethod
    def accept(self, genome: Any) -> Any:
        """Return a genome from a researcher's own loop, checked, with its frozen genes set."""

    @staticmethod
    @abstractmethod
    def check_stored(playing: Playing, genes: Mapping[str, Any]) -> None:
        """Refuse what is wrong with a genome file, as far as that shows without its code."""

    @staticmethod
    def present(playing: Playing, genes: Mapping[str, Any]) -> dict[str, Any]:
        """Return what a report shows of a genome file's genes."""
        return dict(genes)

    @staticmethod
    @abstractmethod
    def pack(rows: Sequence[Any]) -> bytes:
        """Return genomes, or agents' values, as the store holds them."""

    @staticmethod
    @abstractmethod
    def unpack(blob: bytes, count: int) -> list[Values]:
        """Return the `count` rows that were packed."""

    @staticmethod
    @abstractmethod
    def tabulate(genomes: Sequence[Any], names: Sequence[str]) -> Floats:
        """Return a row of numbers for each genome, with a column for each gene's name."""

    @staticmethod
    @abstractmethod
    def diversity(agents: Sequence[Values]) -> float:
        """Return how widely a population is spread, 0 being not at all."""
