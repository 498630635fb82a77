"""Genomes that are a vector of numbers. An agent has a value from 0 to 1 for each free gene."""

import random
import struct
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from evolve.agents.genomes.genes import GeneSet
from evolve.agents.genomes.grid import GeneGrid
from evolve.agents.genomes.keys import Space, Variation
from evolve.agents.genomes.representation import Representation, Sweep, Values
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.games.game import Game

_UNIFORM_DEVIATION = 12**-0.5


@cache
def _deap_tools() -> Any:
    from deap import tools  # a tenth of a second, which only a search should pay

    return tools


class Vector(Representation):
    """Some genes within an experiment's ranges. A subclass says how they play."""

    diversity_is = (
        "the mean over genes of their standard deviation, as a share of range",
        _UNIFORM_DEVIATION,
    )
    grid: GeneGrid

    def __init__(self, space: Space, code: Code, game: Game, gene_set: GeneSet) -> None:
        super().__init__(space, code, game)
        self.gene_set = gene_set
        ranges = gene_set.matching(space.ranges)
        self.genes = tuple(gene.within(ranges) for gene in gene_set.genes)
        knocked_out = gene_set.matching(dict.fromkeys(space.knockout))
        inert = {name: gene_set.gene(name).inert for name in knocked_out}
        self.frozen = gene_set.matching(space.frozen) | inert
        self._frozen_places = [gene_set.gene_names.index(name) for name in self.frozen]
        pinned = {name: (value, value) for name, value in self.frozen.items()}
        reachable = [gene.within(pinned) for gene in self.genes]
        self.grid = GeneGrid(
            low=[gene.low for gene in reachable],
            high=[gene.high for gene in reachable],
            is_whole=[gene.is_whole for gene in reachable],
        )

    def draw(self) -> Values:
        """Draw uniformly from the whole space."""
        return [random.random() for _ in range(self.dimensions)]

    def mate(self, a: Values, b: Values, variation: Variation) -> tuple[Values, Values]:
        """Take each gene from either parent, except for a share of genes that blend both."""
        tools = _deap_tools()
        tools.cxUniform(a, b, 0.5)
        share = variation.blend_share
        draw = random.random
        blended = [gene for gene in range(len(a)) if draw() < share]
        of_a = [a[gene] for gene in blended]
        of_b = [b[gene] for gene in blended]
        tools.cxBlend(of_a, of_b, variation.blend_alpha)
        for place, gene in enumerate(blended):
            a[gene] = of_a[place]
            b[gene] = of_b[place]
        return a, b

    def mutate(self, values: Values, variation: Variation, scale: float) -> tuple[Values]:
        """Give some genes a Gaussian step."""
        _deap_tools().mutGaussian(values, mu=0.0, sigma=scale, indpb=variation.mutation_rate)
        return (values,)

    @staticmethod
    def describe_crossover(variation: Variation) -> str:
        """Say what `mate` does."""
        if not variation.blend_share:
            return "uniform crossover"
        return (
            f"uniform crossover, with each gene blended with probability {variation.blend_share:g} "
            f"(BLX, alpha = {variation.blend_alpha:g})"
        )

    @staticmethod
    def describe_mutation(variation: Variation) -> str:
        """Say what `mutate` and `repair` do."""
        return (
            f"giving each gene, with probability {variation.mutation_rate:g}, a Gaussian step with "
            f"a standard deviation of {variation.mutation_scale:g} of its range, clipped to that "
            "range"
        )

    def check_searchable(self) -> None:
        """Refuse a space of one genome."""
        if not self.dimensions:
            raise EvolveError("every gene is frozen, so there is nothing to evolve")

    def example(self) -> Any:
        """Return the genome at the top of every range."""
        return self.grid.high

    def clip(self, values: Values) -> None:
        """Keep each value between 0 and 1."""
        values[:] = self._as_array([values])[0].clip(0, 1).tolist()

    def repair(self, agents: Sequence[Values]) -> Any:
        """Move each agent to the nearest point of the grid. DEAP's operators ignore bounds."""
        values = self.grid.nearest(self._as_array(agents))
        for agent, row in zip(agents, values.tolist(), strict=True):
            agent[:] = row
        return self.grid.genomes_at(values)

    def key(self, genome: Any) -> Hashable:
        """Return the genes' bytes."""
        return np.asarray(genome).tobytes()

    def values_like(
        self, other: Representation, genome: Any, notify: Callable[[str], None]
    ) -> Values:
        """Take a genome as near as the ranges allow."""
        wanted = np.array(self._genome_like(other, genome, notify))
        reachable = wanted.clip(self.grid.low, self.grid.high)
        for gene, ideal, value in zip(self.genes, wanted, reachable, strict=True):
            if ideal != value:
                why = "it is frozen" if gene.name in self.frozen else "the end of its range"
                notify(f"{gene.name} starts at {value:g} ({why}), not {ideal:g}")
        return list(self.grid.values_at(reachable))

    def sweeps(self, genome: Any, steps: int) -> Iterator[Sweep]:
        """Move each free gene across its range."""
        for place in np.flatnonzero(self.grid.is_free):
            gene = self.genes[place]
            values = np.linspace(gene.low, gene.high, steps)
            if gene.is_whole:
                values = np.unique(np.rint(values))
            genomes = np.tile(genome, (len(values), 1))
            genomes[:, place] = values
            yield Sweep(gene.name, genome[place], values.tolist(), list(genomes))

    def describe(self, genome: Any) -> dict[str, Any]:
        """Return each gene's value by name."""
        return dict(zip(self.gene_set.gene_names, map(float, genome), strict=True))

    def read(self, genes: Mapping[str, Any]) -> Any:
        """Return the genes in order."""
        return self.gene_set.vector(genes)

    def accept(self, genome: Any) -> Any:
        """Take any finite numbers, within the ranges or not."""
        table = self.accept_table([genome])
        if table is None:
            raise EvolveError(f"each of genomes must be {len(self.genes)} finite numbers")
        return table[0]

    def accept_table(self, genomes: Any) -> Any:
        """A data frame is not taken here, since its columns go by their names."""
        try:
            table = np.array(genomes if isinstance(genomes, Sequence | np.ndarray) else (), float)
        except (TypeError, ValueError):
            return None
        if table.shape[1:] != (len(self.genes),) or not np.isfinite(table).all():
            return None
        table[:, self._frozen_places] = self.grid.low[self._frozen_places]
        return table

    @staticmethod
    def tabulate(genomes: Sequence[Any], names: Sequence[str]) -> Floats:
        """A genome is its own row."""
        return np.array(genomes, np.float64)

    @staticmethod
    def diversity(agents: Sequence[Values]) -> float:
        """Return the mean over genes of their standard deviation, as a share of their range."""
        return float(np.array(agents).std(axis=0).mean())

    def _genome_like(
        self, other: Representation, genome: Any, notify: Callable[[str], None]
    ) -> Sequence[float]:
        """Return another representation's genome as one of ours, or refuse."""
        return Representation.values_like(self, other, genome, notify)

    def _as_array(self, agents: Sequence[Values]) -> Floats:
        try:
            values = self.grid.table_of(agents)
        except (TypeError, struct.error) as error:
            raise EvolveError(
                f"an operator or algorithm made an agent that is not {self.dimensions} numbers"
            ) from error
        if np.isnan(values).any():
            raise EvolveError("an operator or algorithm made an agent with a NaN value")
        return values
