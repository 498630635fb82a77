"""Genes, and the families that turn a vector of them into a way of playing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from evolve.arrays import Floats, Ints
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy
from evolve.engine.policies.linear import Team
from evolve.engine.policies.shortlist import ShortlistPolicy
from evolve.errors import EvolveError, unknown
from evolve.wordle.feedback import MAX_TURNS

EVERY_TURN = range(1, MAX_TURNS + 1)
LARGEST_VALUE = 1e6


@dataclass(frozen=True)
class Gene:
    """The weight of `feature` on some turns or, with no feature, a whole-number setting."""

    name: str
    low: float  # the default range of a search
    high: float
    feature: str | None = None
    turns: range = EVERY_TURN
    limits: tuple[float, float] = (-LARGEST_VALUE, LARGEST_VALUE)  # of any genome at all
    inert: float = 0  # the value at which the gene does nothing

    def within(self, ranges: Mapping[str, Sequence[float]]) -> "Gene":
        """Return the gene with its entry in `ranges`, if it has one."""
        low, high = ranges.get(self.name, (self.low, self.high))
        self.check(low)
        self.check(high)
        if low > high:
            raise EvolveError(
                f"the range of {self.name!r} runs backwards, from {low:g} to {high:g}"
            )
        return replace(self, low=low, high=high)

    def check(self, value: object) -> None:
        """Refuse a value that makes no sense for this gene."""
        if not isinstance(value, int | float | np.number):
            raise EvolveError(f"{self.name} = {value!r:.40}: should be a number")
        least, most = self.limits
        if not least <= value <= most:
            raise EvolveError(f"gene {self.name!r} must be {least:g} to {most:g}, not {value:g}")


@dataclass(frozen=True)
class Family:
    """A set of features, and the genes that weigh them."""

    name: str
    features: Any  # with `names`; what the `chooser` measures
    genes: tuple[Gene, ...]
    chooser: Callable[[Lexicon, Any, Team], Policy] = ShortlistPolicy

    @property
    def gene_names(self) -> list[str]:
        """The names in the order of a genome's vector."""
        return [gene.name for gene in self.genes]

    def gene(self, name: str) -> Gene:
        """Return the gene of that name, or say which name is nearest."""
        if name not in self.gene_names:
            raise EvolveError(unknown(f"{self.name} gene", name, self.gene_names))
        return self.genes[self.gene_names.index(name)]

    def matching(self, table: Mapping[str, Any]) -> dict[str, Any]:
        """Return a table by gene, given one whose keys may have a `*` for any text."""
        found: dict[str, Any] = {}
        for pattern, value in table.items():
            names = [
                name for name in self.gene_names if "*" in pattern and fnmatchcase(name, pattern)
            ]
            found |= dict.fromkeys(names or [self.gene(pattern).name], value)
        return found

    def vector(self, genes: Mapping[str, float]) -> list[float]:
        """Return named genes in order, or name the one that is wrong or missing."""
        for name, value in genes.items():
            self.gene(name).check(value)
        if missing := [name for name in self.gene_names if name not in genes]:
            raise EvolveError(f"genes are missing: {', '.join(missing)}")
        return [genes[name] for name in self.gene_names]

    def policy(self, lexicon: Lexicon, genomes: Floats, probe_pool: int | None = None) -> Policy:
        """Return the team that has a row of `genomes` for each agent."""
        weights = np.zeros((len(genomes), MAX_TURNS, len(self.features.names)))
        for gene, values in zip(self.genes, genomes.T, strict=True):
            if gene.feature:
                turns = slice(gene.turns.start - 1, gene.turns.stop - 1)
                weights[:, turns, self.features.names.index(gene.feature)] = values[:, None]
        threshold = self._setting(genomes, "commit_threshold", default=0)
        team = Team(
            weights, threshold, self._setting(genomes, "commit_turn", MAX_TURNS), probe_pool
        )
        return self.chooser(lexicon, self.features, team)

    def _setting(self, genomes: Floats, name: str, default: int) -> Ints:
        if name not in self.gene_names:
            return np.full(len(genomes), default)
        values: Floats = genomes[:, self.gene_names.index(name)].clip(-LARGEST_VALUE, LARGEST_VALUE)
        return np.rint(values).astype(np.int64)
