"""What every kind of genome must be able to do.

An agent's *values* are the list that operators change. Its *genome* is what those stand for, and
what plays. A new kind gives four methods: `draw`, `mate`, `mutate` and `policy`. The defaults for
the rest take a genome to be a copy of its values, which may be any JSON data.
"""

import json
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from evolve.agents.genomes.genes import Gene
from evolve.agents.genomes.grid import GeneGrid
from evolve.agents.genomes.keys import PlayKeys, Space, Variation
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats
from evolve.documents import Document
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.errors import EvolveError
from evolve.games.game import Game

Values = list[Any]

DATA_GENE = "genome"  # the one gene of a genome that is JSON data


class Sweep(NamedTuple):
    """Copies of a genome that differ in one number, whose value in the genome is `own`."""

    name: str
    own: float
    values: Sequence[float]
    genomes: Sequence[Any]


class Representation(ABC):
    """A kind of genome, within one experiment's space.

    The static methods work without the user's code, so that a stored run always opens.
    """

    # The experiment keys that only this kind of genome takes.
    Settings: ClassVar[type[Document]] = Document
    # The keys of `Variation` that `mate` and `mutate` never read. Setting one gives a notice.
    ignores: ClassVar[tuple[str, ...]] = ()
    # Measures that are read from a genome without playing it, such as its size. Lower is better.
    measures: ClassVar[Mapping[str, Callable[[Any], float]]] = {}
    # The share of couples that `mate` crosses if `crossover_rate` is unset. None means all of them.
    usual_crossover_rate: ClassVar[float | None] = None
    # The names of the charts in `genome_figures` that a report adds for this kind of genome.
    figures: ClassVar[tuple[str, ...]] = ()
    # What `diversity` means, and its value for agents that are drawn at random.
    diversity_is: ClassVar[tuple[str, float]] = ("the share of genomes that differ", 1.0)

    scores_with_user_code: ClassVar[bool] = False  # as a user's `Family` does
    breeds_with_user_code: ClassVar[bool] = False

    genes: tuple[Gene, ...] = ()  # with the experiment's ranges; the columns of `tabulate`
    frozen: Mapping[str, float] = {}
    grid: GeneGrid | None = None  # only vectors have one

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        """Subclasses use `code` and `game` to build the user's features and statistics."""
        self.space = space
        keys = self.Settings.model_fields
        self.settings: Any = self.Settings(**{key: value for key, value in space if key in keys})

    @property
    def dimensions(self) -> int:
        """How many values an agent has, or 0 if that varies."""
        return self.grid.dimensions if self.grid else 0

    # The core

    @abstractmethod
    def draw(self) -> Values:
        """Return the values of a random agent."""

    @abstractmethod
    def mate(self, a: Values, b: Values, variation: Variation) -> tuple[Values, Values]:
        """Cross two agents in place. This is the built-in crossover."""

    @abstractmethod
    def mutate(self, values: Values, variation: Variation, scale: float) -> tuple[Values]:
        """Change an agent in place, with `scale` in place of `variation.mutation_scale`."""

    @abstractmethod
    def policy(self, lexicon: Lexicon, genomes: Sequence[Any]) -> Policy:
        """Return one policy that chooses guesses for all the genomes. Agent 0 plays the first."""

    # Searching

    def check_searchable(self) -> None:  # noqa: B027
        """Refuse a space that holds nothing to search for."""

    def example(self) -> Any:
        """Return any one genome, and leave the random generators as they were."""
        before = random.getstate()
        before_in_numpy = np.random.get_state()
        try:
            return self.repair([self.draw()])[0]
        finally:
            random.setstate(before)
            np.random.set_state(before_in_numpy)

    def adapt(self, operator: Callable[..., Sequence[Any]]) -> Callable[..., Sequence[Any]]:
        """Return a crossover or a mutation of DEAP's kind as one that works on agents."""
        return operator

    def offered_parameters(self) -> Mapping[str, Any]:
        """Return what an operator is given if it has a parameter of that name."""
        return {}

    def clip(self, values: Values) -> None:  # noqa: B027
        """Move any value that is out of its bounds to the nearer one, in place."""

    def repair(self, agents: Sequence[Values]) -> Sequence[Any]:
        """Bring what operators made into the space, in place, and return the genomes."""
        for agent in agents:
            agent[:] = _through_json(agent)  # as a resumed run will read it
        return [_through_json(agent) for agent in agents]

    def key(self, genome: Any) -> Hashable:
        """Return a dictionary key that is the same for equal genomes, so that only one plays."""
        return json.dumps(genome)

    def values_like(
        self, other: "Representation", genome: Any, notify: Callable[[str], None]
    ) -> Values:
        """Return values for a genome from elsewhere, saying what had to change, or refuse."""
        if other.space.family != self.space.family:
            raise EvolveError(
                f"it is of the family {other.space.family!r}; start from a genome of this family"
            )
        return list(genome)

    def sweeps(self, genome: Any, steps: int) -> Iterator[Sweep]:
        """Yield a genome with each of its numbers moved in turn."""
        return iter(())

    # Reading and showing

    def describe(self, genome: Any) -> dict[str, Any]:
        """Return a genome as the `genes` of a genome file."""
        return {DATA_GENE: json.dumps(genome)}

    def read(self, genes: Mapping[str, Any]) -> Any:
        """Return the genome that a file's `genes` describe, or name the mistake."""
        try:
            return json.loads(genes[DATA_GENE])
        except (KeyError, TypeError, ValueError) as error:
            raise EvolveError(f"the gene {DATA_GENE!r} must be JSON, as text") from error

    def accept(self, genome: Any) -> Any:
        """Return a genome from a researcher's own loop, checked, with its frozen genes set."""
        return _through_json(genome)

    def accept_table(self, genomes: Any) -> Any:
        """Return the same of many at once if they are plain rows of numbers, and else None."""
        return None

    def from_loop(self, genome: Any) -> Any:
        """Return the same of one that may also be given as its genes by name."""
        return self.accept(self.read(genome) if isinstance(genome, Mapping) else genome)

    def term_names(self, turn: int) -> dict[str, str]:
        """Return the name under which a hint shows each of a policy's terms."""
        return {}

    @classmethod  # noqa: B027
    def check_stored(cls, keys: PlayKeys, genes: Mapping[str, Any]) -> None:
        """Refuse what is wrong with a genome file, as far as that shows without its code."""

    @staticmethod
    def describe_crossover(variation: Variation) -> str:
        """Return words for `mate` that can follow "crossed by", for a report's methods."""
        return "the family's own mate"

    @staticmethod
    def describe_mutation(variation: Variation) -> str:
        """Return words for `mutate` that can follow "mutated by"."""
        return "the family's own mutate"

    @staticmethod
    def present(keys: PlayKeys, genes: Mapping[str, Any]) -> dict[str, Any]:
        """Return what a report shows of a genome file's genes."""
        return dict(genes)

    @staticmethod
    def tabulate(genomes: Sequence[Any], names: Sequence[str]) -> Floats:
        """Return a row of numbers for each genome, with a column for each gene's name."""
        return np.zeros((len(genomes), len(names)))

    @staticmethod
    def texts(genomes: Sequence[Any]) -> dict[str, list[str]]:
        """Return the columns of text that frames show beside those numbers."""
        return {}

    @staticmethod
    def diversity(agents: Sequence[Values]) -> float:
        """Return how widely a population is spread, 0 being not at all."""
        distinct = {json.dumps(agent) for agent in agents}
        return (len(distinct) - 1) / max(len(agents) - 1, 1)


def _plain(data: Any) -> Any:
    """Turn NumPy's numbers into Python's, and refuse the keys that JSON would turn into text."""
    if isinstance(data, dict):
        for key in data:
            if not isinstance(key, str):
                raise TypeError(f"the key {key!r} is not text")
        return {key: _plain(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return list(map(_plain, data))
    return data.item() if isinstance(data, np.generic) else data


def _through_json(data: Any) -> Any:
    try:
        return json.loads(json.dumps(_plain(data), allow_nan=False))
    except (TypeError, ValueError) as error:
        raise EvolveError(
            f"a genome must be JSON data, with finite numbers and no arrays or sets: {error}"
        ) from error
