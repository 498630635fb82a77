"""The genomes of a user's `Family`: a vector, or any JSON data."""

import copy
import json
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from evolve.agents.families.own_family import Family, checked_scores
from evolve.agents.families.own_scores import COLUMNS, SCORE, ScoredPolicy
from evolve.agents.families.own_statistics import own_statistics
from evolve.agents.genomes.genes import Gene, GeneSet
from evolve.agents.genomes.keys import Space, Variation
from evolve.agents.genomes.representation import DATA_GENE, Representation, Values
from evolve.agents.genomes.vector import Vector
from evolve.agents.usercode.code import Code
from evolve.agents.usercode.failures import blamed
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.errors import EvolveError
from evolve.games.game import Game

MAX_GENES = 10_000
_NOT_A_LIST = "__genome__"  # an agent is a list, so other data is its one item, under this key


class _PolicyMaker:
    """Makes the policies of a user's family."""

    def __init__(self, family: Family, space: Space, code: Code, game: Game) -> None:
        if space.features:
            raise EvolveError("a Family takes statistics, not features")
        self._scorer = partial(checked_scores, family)
        self._probe_pool = space.probe_pool
        self._statistics = own_statistics(space, code, game, taken=COLUMNS)

    def policy(self, lexicon: Lexicon, genomes: Sequence[Any]) -> Policy:
        return ScoredPolicy(lexicon, genomes, self._scorer, self._statistics, self._probe_pool)


class _NamedGenes(np.ndarray[Any, Any]):
    """An array of genes that can also be read by name."""

    places: Mapping[str, int] = {}

    def __getitem__(self, key: Any) -> Any:
        return self.view(np.ndarray)[self.places[key] if isinstance(key, str) else key]


class UserVector(Vector):
    """The genes that a user's family declares."""

    scores_with_user_code = True

    def __init__(self, family: Family, space: Space, code: Code, game: Game) -> None:
        self._policy_maker = _PolicyMaker(family, space, code, game)
        self._has_names = isinstance(family.genes, Mapping)
        super().__init__(space, code, game, GeneSet(type(family).__name__, _genes_of(family)))

    def policy(self, lexicon: Lexicon, genomes: Sequence[Any]) -> Policy:
        """Return one policy that plays all these genomes, which `score` cannot change."""
        table = np.array(genomes, np.float64)
        table.flags.writeable = False
        rows = list(table)
        if self._has_names:
            places = {gene.name: place for place, gene in enumerate(self.genes)}
            rows = [row.view(_NamedGenes) for row in rows]
            for row in rows:
                row.places = places
        return self._policy_maker.policy(lexicon, rows)

    def term_names(self, turn: int) -> dict[str, str]:
        """A hint shows the whole score."""
        return {SCORE: SCORE}


class UserData(Representation):
    """Genomes of any shape, which the user's own methods draw and vary."""

    ignores = (*Variation.model_fields, "mutation_decay", "mutation_spread")
    scores_with_user_code = True
    breeds_with_user_code = True

    def __init__(self, family: Any, space: Space, code: Code, game: Game) -> None:
        super().__init__(space, code, game)
        self._family = family
        self._name = type(family).__name__
        self._policy_maker = _PolicyMaker(family, space, code, game)
        if space.ranges or space.frozen or space.knockout:
            raise EvolveError(f"the family {self._name!r} has no genes to limit or to knock out")

    def draw(self) -> Values:
        """Call the user's `draw`."""
        with blamed(f"the draw of {self._name!r} failed"):
            return _as_values(self._family.draw())

    def mate(self, a: Values, b: Values, variation: Variation) -> tuple[Values, Values]:
        """Call the user's `mate`."""
        first, second = self._call("mate", "both genomes, as in: return a, b", a, b)
        return first, second

    def mutate(self, values: Values, variation: Variation, scale: float) -> tuple[Values]:
        """Call the user's `mutate`."""
        (mutant,) = self._call("mutate", "the genome in a tuple, as in: return (genome,)", values)
        return (mutant,)

    def adapt(self, operator: Callable[..., Sequence[Any]]) -> Callable[..., Sequence[Any]]:
        """Give the operator genomes that share nothing with their parents."""
        return lambda *agents: list(map(_as_values, operator(*map(_own_genome, agents))))

    def policy(self, lexicon: Lexicon, genomes: Sequence[Any]) -> Policy:
        """Return one policy that plays copies of all these genomes."""
        return self._policy_maker.policy(lexicon, [_own_genome(list(genome)) for genome in genomes])

    def describe(self, genome: Any) -> dict[str, Any]:
        """Return the genome as JSON text."""
        return super().describe(_unwrapped(genome))

    def read(self, genes: Mapping[str, Any]) -> Any:
        """Parse the JSON text."""
        return _as_values(super().read(genes))

    def from_loop(self, genome: Any) -> Any:
        """Take the data as it is, even a dictionary, or as a frame or a genome file has it."""
        if isinstance(genome, Mapping) and isinstance(genome.get(DATA_GENE), str):
            genome = self.read(genome)
        return self.accept(_as_values(genome))

    def term_names(self, turn: int) -> dict[str, str]:
        """A hint shows the whole score."""
        return {SCORE: SCORE}

    @staticmethod
    def texts(genomes: Sequence[Any]) -> dict[str, list[str]]:
        """Return each genome as JSON."""
        return {DATA_GENE: [json.dumps(_unwrapped(genome)) for genome in genomes]}

    def _call(self, method: str, wanted: str, *agents: Values) -> list[Values]:
        with blamed(f"the {method} of {self._name!r} failed"):
            result = getattr(self._family, method)(*map(_own_genome, agents))
        if not isinstance(result, tuple) or len(result) != len(agents):
            raise EvolveError(
                f"the {method} of {self._name!r} must return {wanted}; it returned {result!r:.40}"
            )
        return list(map(_as_values, result))


def _as_values(genome: Any) -> Values:
    return genome if isinstance(genome, list) else [{_NOT_A_LIST: genome}]


def _unwrapped(values: Values) -> Any:
    is_wrapped = len(values) == 1 and isinstance(values[0], dict) and _NOT_A_LIST in values[0]
    return values[0][_NOT_A_LIST] if is_wrapped else values


def _own_genome(values: Values) -> Any:
    """Make the items of a list its own, in place, and return the genome that it holds."""
    values[:] = copy.deepcopy(list(values))
    return _unwrapped(values)


def _genes_of(family: Family) -> tuple[Gene, ...]:
    declared: Any = family.genes
    place = f"the genes of {type(family).__name__!r}"
    count = len(declared) if isinstance(declared, Mapping) else declared
    if not isinstance(count, Integral) or not 1 <= int(count) <= MAX_GENES:
        raise EvolveError(
            f"{place} must be a count from 1 to {MAX_GENES:,}, or {{name: (low, high)}}; "
            f"not {declared!r:.40}"
        )
    if not isinstance(declared, Mapping):
        return tuple(Gene(f"gene_{number}", -1, 1) for number in range(count))
    for name, ends in declared.items():
        if not isinstance(name, str) or not _is_range(ends):
            raise EvolveError(f"{place} need a name and (low, high), not {name!r}: {ends!r:.40}")
    return tuple(Gene(name, float(low), float(high)) for name, (low, high) in declared.items())


def _is_range(ends: object) -> bool:
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        return False
    return all(isinstance(end, Real) and math.isfinite(end) for end in ends)
