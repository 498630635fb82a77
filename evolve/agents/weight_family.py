"""A family whose genes weigh features, and how its genomes become a team."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from evolve.agents.genomes.genes import LARGEST_VALUE, Gene, GeneSet
from evolve.arrays import Floats, Ints
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.linear import Team
from evolve.engine.policies.shortlist import ShortlistPolicy
from evolve.engine.policy import Policy
from evolve.games.rules import MAX_TURNS, Rules

COMMIT_THRESHOLD = Gene("commit_threshold", 1, 20, limits=(0, LARGEST_VALUE), is_whole=True)
_COMMIT_TURN = "commit_turn"


def commit_turn_gene(rules: Rules) -> Gene:
    """Return the gene of the turn from which only candidates are played."""
    last = rules.turns
    return Gene(_COMMIT_TURN, 1, last, limits=(1, MAX_TURNS), inert=last, is_whole=True)


@dataclass(frozen=True)
class WeightFamily(GeneSet):
    """A set of features, the genes that weigh them, and the policy that finds the best guess."""

    features: Any  # with `names`; what the policy measures
    make_policy: Callable[[Lexicon, Any, Team], Policy] = ShortlistPolicy

    def under(self, rules: Rules) -> Self:
        """Return the family with the ranges that suit a game's number of turns."""
        genes = [commit_turn_gene(rules) if g.name == _COMMIT_TURN else g for g in self.genes]
        return replace(self, genes=tuple(genes))

    def weights_by_turn(self, genomes: Floats, turns: int) -> Floats:
        """Return the weights by agent, turn and feature."""
        weights = np.zeros((len(genomes), turns, len(self.features.names)))
        for gene, values in zip(self.genes, genomes.T, strict=True):
            if gene.feature:
                feature = self.features.names.index(gene.feature)
                weights[:, gene.first_turn - 1 : gene.last_turn, feature] = values[:, None]
        return weights

    def policy(self, lexicon: Lexicon, genomes: Floats, probe_pool: int | None = None) -> Policy:
        """Return the team that has a row of `genomes` for each agent."""
        turns = lexicon.game.rules.turns
        weights = self.weights_by_turn(genomes, turns)
        threshold = self._whole_gene(genomes, COMMIT_THRESHOLD.name, default=0)
        commit_turn = self._whole_gene(genomes, _COMMIT_TURN, default=turns)
        team = Team(weights, threshold, commit_turn, probe_pool)
        return self.make_policy(lexicon, self.features, team)

    def _whole_gene(self, genomes: Floats, name: str, default: int) -> Ints:
        if name not in self.gene_names:
            return np.full(len(genomes), default)
        values: Floats = genomes[:, self.gene_names.index(name)].clip(-LARGEST_VALUE, LARGEST_VALUE)
        return np.rint(values).astype(np.int64)
