"""Genomes that are a vector of weights. An agent has a value from 0 to 1 for each free gene."""

import random
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from evolve.arrays import Floats
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy
from evolve.errors import EvolveError
from evolve.representations.base import Playing, Representation, Space, Sweep, Values, Variation
from evolve.representations.families import LINEAR_FAMILIES, find_family
from evolve.representations.genes import Gene
from evolve.usercode.code import Code
from evolve.wordle.game import Game

# Gaussian draws differ in their last bit between platforms; rounding keeps that out of the genes.
_DECIMALS = 6


class Linear(Representation):
    """A family's genes within an experiment's ranges, less those that it freezes."""

    diversity_is = (
        "the mean over genes of their standard deviation, as a share of range",
        12**-0.5,
    )

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        super().__init__(space, code, game)
        self.family = family = find_family(space, code, game)
        ranges, out = family.matching(space.ranges), family.matching(dict.fromkeys(space.knockout))
        self.frozen = family.matching(space.frozen) | {
            name: family.gene(name).inert for name in out
        }
        pinned = {name: [value, value] for name, value in self.frozen.items()}
        self.genes = tuple(gene.within(ranges) for gene in family.genes)
        reachable = [gene.within(pinned) for gene in self.genes]
        self._low, self._high = np.array([(g.low, g.high) for g in reachable], np.float64).T
        self._free = self._low < self._high
        self._frozen = np.array([gene.name in pinned for gene in self.genes])
        self._whole = np.array([gene.feature is None for gene in self.genes])
        self.dimensions = int(self._free.sum())

    def check_searchable(self) -> None:
        """Refuse a space of one genome."""
        if not self.dimensions:
            raise EvolveError("every gene is frozen, so there is nothing to evolve")

    def example(self) -> Any:
        """Return the genome at the top of every range."""
        return self._high

    def draw(self) -> Values:
        """Draw uniformly from the whole space."""
        return [random.random() for _ in range(self.dimensions)]

    def mate(self, a: Values, b: Values, variation: Variation) -> tuple[Values, Values]:
        """Take each gene from either parent, except for a share of genes that blend both."""
        from deap import tools  # a tenth of a second, which only a search should pay

        tools.cxUniform(a, b, 0.5)
        share, alpha = variation.blend_share, variation.blend_alpha
        if blended := [gene for gene in range(len(a)) if random.random() < share]:
            ours, theirs = tools.cxBlend([a[g] for g in blended], [b[g] for g in blended], alpha)
            for gene, our, their in zip(blended, ours, theirs, strict=True):
                a[gene], b[gene] = our, their
        return a, b

    def mutate(self, values: Values, variation: Variation, scale: float) -> tuple[Values]:
        """Give some genes a Gaussian step."""
        from deap import tools

        tools.mutGaussian(values, mu=0.0, sigma=scale, indpb=variation.mutation_rate)
        return (values,)

    def clip(self, values: Values) -> None:
        """Keep each value between 0 and 1."""
        values[:] = self._numbers([values])[0].clip(0, 1).tolist()

    def _numbers(self, agents: Sequence[Values]) -> Floats:
        try:
            values = np.array(agents, np.float64).reshape(len(agents), self.dimensions)
        except (TypeError, ValueError) as error:
            raise EvolveError(
                f"an operator or algorithm made an agent that is not {self.dimensions} numbers"
            ) from error
        if np.isnan(values).any():
            raise EvolveError("an operator or algorithm made an agent with a NaN value")
        return values

    def repair(self, agents: Sequence[Values]) -> Any:
        """Clip to the bounds, which DEAP's operators ignore."""
        values = self._numbers(agents).clip(0, 1).round(_DECIMALS)
        for agent, row in zip(agents, values.tolist(), strict=True):
            agent[:] = row
        low, high = self._low, self._high
        genomes = np.tile(low, (len(values), 1))
        genomes[:, self._free] += values * (high - low)[self._free]
        return np.where(self._whole, np.rint(genomes), genomes.round(12).clip(low, high))

    def key(self, genome: Any) -> Hashable:
        """Return the genes' bytes."""
        return np.asarray(genome).tobytes()

    def values_like(
        self, other: Representation, genome: Any, notify: Callable[[str], None]
    ) -> Values:
        """Give each feature the weight that it had on each turn, and new genes none."""
        had = _by_turn(other.genes, other.describe(genome))
        wanted = np.array([had.get(_meanings(gene)[0], gene.inert) for gene in self.genes])
        has = _by_turn(self.genes, self.describe(wanted))
        for gene in other.genes:
            if any(has.get(meaning, gene.inert) != had[meaning] for meaning in _meanings(gene)):
                raise EvolveError(
                    f"the family {self.family.name!r} has no gene like {gene.name!r} of "
                    f"{other.space.family!r}; start from a genome of this family"
                )
        reachable = wanted.clip(self._low, self._high)
        for gene, ideal, value in zip(self.genes, wanted, reachable, strict=True):
            if ideal != value:
                why = "it is frozen" if gene.name in self.frozen else "the end of its range"
                notify(f"{gene.name} starts at {value:g} ({why}), not {ideal:g}")
        return list((reachable - self._low)[self._free] / (self._high - self._low)[self._free])

    def sweeps(self, genome: Any, steps: int) -> Iterator[Sweep]:
        """Move each free gene across its range."""
        for place in np.flatnonzero(self._free):
            values = np.linspace(self._low[place], self._high[place], steps)
            values = np.unique(np.rint(values)) if self._whole[place] else values
            genomes = np.tile(genome, (len(values), 1))
            genomes[:, place] = values
            yield Sweep(self.genes[place].name, genome[place], values.tolist(), list(genomes))

    def policy(self, lexicon: Lexicon, genomes: Sequence[Any]) -> Policy:
        """Return the team that has an agent for each genome."""
        return self.family.policy(lexicon, np.array(genomes), self.space.probe_pool)

    def term_names(self, turn: int) -> dict[str, str]:
        """Return the name of the gene that weighs each feature on a turn."""
        return {g.feature: g.name for g in self.genes if g.feature and turn in g.turns}

    def describe(self, genome: Any) -> dict[str, Any]:
        """Return each gene's value by name."""
        return dict(zip(self.family.gene_names, map(float, genome), strict=True))

    def read(self, genes: Mapping[str, Any]) -> Any:
        """Return the genes in order."""
        return self.family.vector(genes)

    def accept(self, genome: Any) -> Any:
        """Take any finite numbers, within the ranges or not."""
        try:
            row = np.asarray(genome, np.float64)
        except (TypeError, ValueError):
            row = np.zeros(0)
        if row.shape != (len(self.genes),) or not np.isfinite(row).all():
            raise EvolveError(f"each of genomes must be {len(self.genes)} finite numbers")
        return np.where(self._frozen, self._low, row)

    @staticmethod
    def check_stored(playing: Playing, genes: Mapping[str, Any]) -> None:
        """Only the user's code knows the names of the genes that it adds."""
        if not playing.playing_references:
            LINEAR_FAMILIES[playing.family].vector(genes)

    @staticmethod
    def pack(rows: Sequence[Any]) -> bytes:
        """Return little-endian float64, a row an agent."""
        return np.array(rows, "<f8").tobytes()

    @staticmethod
    def unpack(blob: bytes, count: int) -> list[Values]:
        """Return the `count` rows that were packed."""
        rows: list[Values] = np.frombuffer(blob, "<f8").reshape(count, -1).tolist()
        return rows

    @staticmethod
    def tabulate(genomes: Sequence[Any], names: Sequence[str]) -> Floats:
        """A genome is its own row."""
        return np.array(genomes, np.float64)

    @staticmethod
    def diversity(agents: Sequence[Values]) -> float:
        """Return the mean over genes of their standard deviation, as a share of their range."""
        return float(np.array(agents).std(axis=0).mean())


def _meanings(gene: Gene) -> list[tuple[str, int]]:
    """What a gene decides: a feature's weight, or a setting, on each of some turns."""
    return [(gene.feature or gene.name, turn) for turn in gene.turns]


def _by_turn(genes: Sequence[Gene], values: Mapping[str, Any]) -> dict[tuple[str, int], Any]:
    return {meaning: values.get(gene.name) for gene in genes for meaning in _meanings(gene)}
