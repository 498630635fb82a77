"""Vectors whose genes are the weights of features."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from evolve.agents.built_in import LINEAR_FAMILIES, find_family
from evolve.agents.genomes.genes import Gene
from evolve.agents.genomes.keys import PlayKeys, Space
from evolve.agents.genomes.representation import Representation
from evolve.agents.genomes.vector import Vector
from evolve.agents.usercode.code import Code
from evolve.agents.weight_family import WeightFamily
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.errors import EvolveError
from evolve.games.game import Game

_LETTER_FAMILIES = ("classic", "letters")

Role = tuple[str, int]  # what a gene decides: a feature's weight, or a setting, on one turn


class Linear(Vector):
    """A built-in family of weights, or one with the user's features."""

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        self.family = self.family_of(space, code, game).under(game.rules)
        self._rules = game.rules
        self._length = game.length
        super().__init__(space, code, game, self.family)

    @staticmethod
    def family_of(keys: PlayKeys, code: Code, game: Game) -> WeightFamily:
        """Return the genes and their features."""
        return find_family(keys, code, game)

    def policy(self, lexicon: Lexicon, genomes: Sequence[Any]) -> Policy:
        """Return the team that has an agent for each genome."""
        return self.family.policy(lexicon, np.array(genomes), self.space.probe_pool)

    def term_names(self, turn: int) -> dict[str, str]:
        """Return the name of the gene that weighs each feature on a turn."""
        return {g.feature: g.name for g in self.genes if g.feature and g.acts_on(turn)}

    @staticmethod
    def check_stored(keys: PlayKeys, genes: Mapping[str, Any]) -> None:
        """Only the user's code knows the names of the genes that it adds."""
        if not keys.playing_references:
            LINEAR_FAMILIES[keys.family].vector(genes)

    def _genome_like(
        self, other: Representation, genome: Any, notify: Callable[[str], None]
    ) -> Sequence[float]:
        """Give each feature the weight that it had on each turn, and new genes none."""
        if self.family.name == "overlap" and other.space.family in _LETTER_FAMILIES:
            return self._from_letters(other.describe(genome), notify)
        theirs = self._by_role(other.genes, other.describe(genome))
        wanted = [theirs.get(_role(gene, gene.first_turn), gene.inert) for gene in self.genes]
        ours = self._by_role(self.genes, self.describe(wanted))
        for gene in other.genes:
            roles = [_role(gene, turn) for turn in gene.turns(self._rules)]
            if any(ours.get(role, gene.inert) != theirs[role] for role in roles):
                raise EvolveError(
                    f"the family {self.family.name!r} has no gene like {gene.name!r} of "
                    f"{other.space.family!r}; start from a genome of this family"
                )
        return wanted

    def _from_letters(self, genes: dict[str, float], notify: Callable[[str], None]) -> list[float]:
        """Take the genes that `overlap` has too. It sums over letters where `letters` averages."""
        ours = self.family.gene_names
        if lost := [name for name in genes if name not in ours]:
            notify(
                f"the family 'overlap' has no gene like {', '.join(lost)}, so it plays otherwise"
            )
        per_word = ("answer_bias", "common_word_bias", "commit_threshold")
        taken = {
            name: value if name in per_word else value / self._length
            for name, value in genes.items()
        }
        return [taken.get(name, 0.0) for name in ours]

    def _by_role(self, genes: Sequence[Gene], values: Mapping[str, Any]) -> dict[Role, Any]:
        return {
            _role(gene, turn): values.get(gene.name)
            for gene in genes
            for turn in gene.turns(self._rules)
        }


def _role(gene: Gene, turn: int) -> Role:
    return gene.feature or gene.name, turn
