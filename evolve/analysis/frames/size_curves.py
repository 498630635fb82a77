"""Which genes together make a curve over size, and the curve that they make."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from evolve.agents.families import contents, value
from evolve.agents.families.buckets import KNOTS
from evolve.agents.families.overlap import SIZES
from evolve.agents.families.prices import Prices
from evolve.agents.genomes.linear import TURN_BY_TURN

_RISE = "rise_to_"
_AT = "_at_"
_BUCKET = "Words in the bucket"


@dataclass(frozen=True)
class SizeCurve:
    """A weight or a cost that has a gene for each of several sizes."""

    name: str
    size_is: str  # what a size counts, as an axis says it
    genes: dict[str, str]  # by size, from the smallest
    base: str | None  # a gene that is added at every size
    is_cost: bool  # its genes are rises, from no cost for one word

    @property
    def members(self) -> list[str]:
        """All of its genes, with any base first."""
        base = [self.base] if self.base else []
        return [*base, *self.genes.values()]

    def heights(self, agents: pd.DataFrame) -> pd.DataFrame:
        """Return a column for each size, given a column for each gene."""
        heights = pd.DataFrame({size: agents[gene] for size, gene in self.genes.items()})
        if self.base:
            heights = heights.add(agents[self.base], axis="index")
        if self.is_cost:
            heights = heights.cumsum(axis="columns")
            heights.insert(0, "1", 0.0)
        return heights


@dataclass(frozen=True)
class _Pattern:
    """How a family names a curve's genes: a stem, then `link`, then each of `sizes`."""

    link: str
    sizes: Sequence[int | str]
    size_is: str
    has_base: bool = False  # the stem is a gene too

    def curve_from(self, gene: str) -> SizeCurve | None:
        """Return the curve that would have this gene at its smallest size."""
        stem = gene.removesuffix(f"{self.link}{self.sizes[0]}")
        if stem == gene:
            return None
        is_cost = self.link == _RISE
        return SizeCurve(
            name=f"{stem}cost_per_word" if is_cost else stem,
            size_is=self.size_is,
            genes={str(size): f"{stem}{self.link}{size}" for size in self.sizes},
            base=stem if self.has_base else None,
            is_cost=is_cost,
        )


def _patterns_of(prices: Prices) -> list[_Pattern]:
    cost = _Pattern(_RISE, prices.curve_knots[1:], _BUCKET)
    return [cost, _Pattern(_AT, prices.weight_knots, _BUCKET)]


_COST = _Pattern(_RISE, (*KNOTS[1:], "all"), _BUCKET)
# By family, since a user's `vowel_at_3` and `vowel_at_5` need have nothing to do with size.
_PATTERNS = {
    "overlap": [_Pattern(_AT, SIZES, "Candidates left", has_base=True)],
    "contents": _patterns_of(contents.PRICES),
    "value": _patterns_of(value.PRICES),
    "curve": [_COST],
    "phased": [_COST],
    "clues": [_COST],
}


def size_curves(family: str, genes: Sequence[str]) -> list[SizeCurve]:
    """Return the curves for which a family has every gene, in the order of the genes."""
    curves = []
    for gene in genes:
        for pattern in _PATTERNS.get(family, []):
            curve = pattern.curve_from(gene)
            if curve and set(curve.members) <= set(genes):
                curves.append(curve)
    if family == "clues":
        curves += [_factors(phase, genes) for phase in TURN_BY_TURN]
    return [curve for curve in curves if curve.genes]


def _factors(phase: str, genes: Sequence[str]) -> SizeCurve:
    """A phase's factors are over kinds of clue, and not sizes, but are drawn in the same way."""
    stem = f"{phase}_factor_"
    by_kind = {gene.removeprefix(stem): gene for gene in genes if gene.startswith(stem)}
    return SizeCurve(f"{phase}_factors", "Greens and yellows", by_kind, base=None, is_cost=False)


def without_sizes(genes: Sequence[str], curves: Sequence[SizeCurve]) -> list[str]:
    """Return the genes that are in none of the curves."""
    in_curves = {gene for curve in curves for gene in curve.members}
    return [gene for gene in genes if gene not in in_curves]
