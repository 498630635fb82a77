"""The family `clues`: `phased`, with a factor on a bucket's cost for each kind of clue."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evolve.agents.built_in import KNOTS, LINEAR_FAMILIES, TURN_BY_TURN, last_knot
from evolve.agents.genomes.genes import Gene
from evolve.agents.genomes.keys import PlayKeys
from evolve.agents.linear import Linear
from evolve.agents.usercode.code import Code
from evolve.agents.weight_family import WeightFamily
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.clues import CluesPolicy, kinds_of_clue
from evolve.engine.policy import Policy
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.games.words import MAX_LENGTH

_PHASED = LINEAR_FAMILIES["phased"]
_ASPECT = "how many greens and yellows make each group of words that it could leave"


def _factor_name(phase: str, kind: tuple[int, int]) -> str:
    greens, yellows = kind
    return f"{phase}_factor_{greens}g{yellows}y"


def _factors_for(length: int) -> list[Gene]:
    any_factor = Gene("", 0.5, 1.5, limits=(0, 100), inert=1, aspect=_ASPECT)
    return [
        replace(any_factor, name=_factor_name(phase, kind), first_turn=first, last_turn=last)
        for phase, (first, last) in TURN_BY_TURN.items()
        for kind in kinds_of_clue(length)
    ]


def _family_for(length: int) -> WeightFamily:
    return replace(_PHASED, name="clues", genes=(*_PHASED.genes, *_factors_for(length)))


def _with_factors_of(family: WeightFamily, genes: Mapping[str, Any]) -> dict[str, Any]:
    """A genome from another length lacks some factors, which are 1, or has some to spare."""
    unchanged = {gene.name: gene.inert for gene in family.genes if gene.aspect}
    spare = set(_family_for(MAX_LENGTH).gene_names) - set(family.gene_names)
    return unchanged | {name: value for name, value in genes.items() if name not in spare}


class Clues(Linear):
    """Its factors depend on the length of the game's words."""

    @staticmethod
    def family_of(keys: PlayKeys, code: Code, game: Game) -> WeightFamily:
        """Return the genes for that game."""
        if keys.playing_references:
            raise EvolveError("the family 'clues' takes no features or statistics; 'phased' does")
        return _family_for(game.length)

    def policy(self, lexicon: Lexicon, genomes: Sequence[Any]) -> Policy:
        """Return one policy that plays all these genomes."""
        table = np.array(genomes, np.float64)
        weights = self.family.weights_by_turn(table, lexicon.game.rules.turns)
        kinds = kinds_of_clue(lexicon.length)
        factors = np.ones((*weights.shape[:2], len(kinds)))
        columns = dict(zip(self.family.gene_names, table.T, strict=True))
        for phase, (first, last) in TURN_BY_TURN.items():
            for place, kind in enumerate(kinds):
                values = columns.get(_factor_name(phase, kind), np.ones(1))
                factors[:, first - 1 : last, place] = values[:, None]
        knots = (*KNOTS, last_knot(len(lexicon.answers)))
        return CluesPolicy(lexicon, knots, weights, factors, self.space.probe_pool)

    def read(self, genes: Mapping[str, Any]) -> Any:
        """Return the genes in order."""
        return super().read(_with_factors_of(self.family, genes))

    def term_names(self, turn: int) -> dict[str, str]:
        """The curve and its factors make one term."""
        return {name: name for name in ("bucket_sizes", "win_bonus", "common_word_bias")}

    @staticmethod
    def check_stored(keys: PlayKeys, genes: Mapping[str, Any]) -> None:
        """Take the factors of any length."""
        longest = _family_for(MAX_LENGTH)
        longest.vector(_with_factors_of(longest, genes))
