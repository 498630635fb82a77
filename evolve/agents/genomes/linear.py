"""Genomes whose genes are the weights of features. Each such family is a subclass of `Linear`."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from evolve.agents.genomes.genes import LARGEST_VALUE, Gene, GeneSet
from evolve.agents.genomes.keys import PlayKeys, Space
from evolve.agents.genomes.representation import Representation
from evolve.agents.genomes.vector import Vector
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats, Ints
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, Weights
from evolve.errors import EvolveError
from evolve.games.game import Game

COMMIT_THRESHOLD = Gene("commit_threshold", 1, 20, limits=(0, LARGEST_VALUE), is_whole=True)
COMMIT_TURN = "commit_turn"
# The first and last turn of each phase that has genes of its own.
OPENER_AND_LATER = {"opener": (1, 1), "later": (2, None)}
TURN_BY_TURN = {"opener": (1, 1), "second": (2, 2), "third": (3, 3), "later": (4, None)}

Ranges = Mapping[str, tuple[float, float]]
Phases = Mapping[str, tuple[int, int | None]]
Role = tuple[str, int]  # what a gene decides: a feature's weight, or a setting, on one turn


def weight_genes(ranges: Ranges) -> tuple[Gene, ...]:
    """Return a gene for each feature, which weighs it on every turn."""
    return tuple(Gene(name, low, high, name) for name, (low, high) in ranges.items())


def phased_genes(ranges: Ranges, phases: Phases) -> tuple[Gene, ...]:
    """Return a gene for each feature in each phase."""
    return tuple(
        Gene(f"{phase}_{name}", low, high, name, first, last, (_least(name), LARGEST_VALUE))
        for phase, (first, last) in phases.items()
        for name, (low, high) in ranges.items()
    )


def _least(feature: str) -> float:
    return 0 if feature.startswith("rise_") else -LARGEST_VALUE  # a cost curve never falls


class Linear(Vector):
    """Some genes, and the `features` that they weigh, in the order of `Weights.values`."""

    def __init__(
        self, space: Space, code: Code, game: Game, genes: Sequence[Gene], features: Sequence[str]
    ) -> None:
        super().__init__(space, code, game, GeneSet(space.family, tuple(genes)))
        self._rules = game.rules
        self._phase_starts = sorted({gene.first_turn for gene in genes})
        # By phase and feature: the place of its gene, or -1 if it has none.
        self._places = np.full((len(self._phase_starts), len(features)), -1)
        feature_places = {feature: place for place, feature in enumerate(features)}
        for place, gene in enumerate(genes):
            for phase, turn in enumerate(self._phase_starts):
                if gene.feature and gene.acts_on(turn):
                    self._places[phase, feature_places[gene.feature]] = place

    @staticmethod
    @abstractmethod
    def usual_genes(family: str) -> Sequence[Gene]:
        """Return a family's genes in Wordle, with nothing of the user's added."""

    @abstractmethod
    def make_policy(self, lexicon: Lexicon, weights: Weights, genomes: Floats) -> Policy:
        """Return the policy that plays with some genomes' weights."""

    def policy(self, lexicon: Lexicon, genomes: Sequence[Any]) -> Policy:
        """Return the team that has an agent for each genome."""
        table = np.asarray(genomes, np.float64)
        values = table.take(self._places, axis=1).swapaxes(0, 1)
        if (self._places < 0).any():
            values = np.where(self._places[:, None] < 0, 0.0, values)
        turns = np.array(lexicon.game.rules.every_turn)
        phases = np.searchsorted(self._phase_starts, turns, side="right") - 1
        is_late = turns[:, None] >= self._whole_gene(table, COMMIT_TURN, default=len(turns))
        threshold = self._whole_gene(table, COMMIT_THRESHOLD.name, default=0)
        limits = np.where(is_late, len(lexicon.everything), threshold)
        return self.make_policy(
            lexicon, Weights(values, phases, limits, self.space.probe_pool), table
        )

    def _whole_gene(self, genomes: Floats, name: str, default: int) -> Ints:
        names = self.gene_set.gene_names
        if name not in names:
            return np.full(len(genomes), default)
        values: Floats = genomes[:, names.index(name)].clip(-LARGEST_VALUE, LARGEST_VALUE)
        return np.rint(values).astype(np.int64)

    def term_names(self, turn: int) -> dict[str, str]:
        """Return the name of the gene that weighs each feature on a turn."""
        return {g.feature: g.name for g in self.genes if g.feature and g.acts_on(turn)}

    @classmethod
    def check_stored(cls, keys: PlayKeys, genes: Mapping[str, Any]) -> None:
        """Only the user's code knows the names of the genes that it adds."""
        if not keys.playing_references:
            GeneSet(keys.family, tuple(cls.usual_genes(keys.family))).vector(genes)

    def _genome_like(
        self, other: Representation, genome: Any, notify: Callable[[str], None]
    ) -> Sequence[float]:
        """Give each feature the weight that it had on each turn, and new genes none."""
        theirs = self._by_role(other.genes, other.describe(genome))
        wanted = [theirs.get(_role(gene, gene.first_turn), gene.inert) for gene in self.genes]
        ours = self._by_role(self.genes, self.describe(wanted))
        for gene in other.genes:
            roles = [_role(gene, turn) for turn in gene.turns(self._rules)]
            if any(ours.get(role, gene.inert) != theirs[role] for role in roles):
                raise EvolveError(
                    f"the family {self.space.family!r} has no gene like {gene.name!r} of "
                    f"{other.space.family!r}; start from a genome of this family"
                )
        return wanted

    def _by_role(self, genes: Sequence[Gene], values: Mapping[str, Any]) -> dict[Role, Any]:
        return {
            _role(gene, turn): values.get(gene.name)
            for gene in genes
            for turn in gene.turns(self._rules)
        }


def _role(gene: Gene, turn: int) -> Role:
    return gene.feature or gene.name, turn
