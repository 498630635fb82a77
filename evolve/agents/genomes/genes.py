"""Named genes and their ranges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import numpy as np

from evolve.errors import EvolveError, unknown
from evolve.games.rules import Rules

LARGEST_VALUE = 1e6


@dataclass(frozen=True)
class Gene:
    """One number of a genome. With a `feature`, it is that feature's weight on some turns."""

    name: str
    low: float  # the usual range of a search
    high: float
    feature: str | None = None
    first_turn: int = 1
    last_turn: int | None = None  # by default, the game's last
    limits: tuple[float, float] = (-LARGEST_VALUE, LARGEST_VALUE)  # of any genome at all
    inert: float = 0  # the value at which the gene does nothing
    is_whole: bool = False
    aspect: str | None = None  # what it looks at in a guess, if it weighs no feature

    def acts_on(self, turn: int) -> bool:
        """Say whether the gene has a say on a turn."""
        return self.first_turn <= turn <= (self.last_turn or turn)

    def turns(self, rules: Rules) -> list[int]:
        """Return the turns of a game on which it has a say."""
        return [turn for turn in rules.every_turn if self.acts_on(turn)]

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
class GeneSet:
    """A family's genes, in the order of a genome's vector."""

    name: str
    genes: tuple[Gene, ...]

    @cached_property
    def gene_names(self) -> list[str]:
        """The names in that order."""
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
            names = []
            if "*" in pattern:
                names = [name for name in self.gene_names if fnmatchcase(name, pattern)]
            found |= dict.fromkeys(names or [self.gene(pattern).name], value)
        return found

    def vector(self, genes: Mapping[str, float]) -> list[float]:
        """Return named genes in order, or name the one that is wrong or missing."""
        for name, value in genes.items():
            self.gene(name).check(value)
        if missing := [name for name in self.gene_names if name not in genes]:
            raise EvolveError(f"genes are missing: {', '.join(missing)}")
        return [genes[name] for name in self.gene_names]
