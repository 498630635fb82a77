"""What the algorithms that breed have in common."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from evolve.search.agents import Agent
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings, Parts, State
from evolve.search.breeding import BreedingKeys
from evolve.search.operators import OPERATOR_KEYS

_REPLACED_BY = {
    "crossover": ("blend_share", "blend_alpha"),
    "mutation": ("mutation_rate", "mutation_scale", "mutation_decay", "mutation_spread"),
    "selection": ("tournament",),
}


class BreedingSettings(BreedingKeys, AlgorithmSettings):
    """The keys of an algorithm that breeds."""

    def overridden(self) -> dict[str, str]:
        """An operator replaces the built-in one, and so its settings."""
        given = [role for role in OPERATOR_KEYS if getattr(self, role, None)]
        unused = {key: role for role in given for key in _REPLACED_BY[role]}
        if self.crossover_rate == 0:
            unused |= dict.fromkeys(("crossover", *_REPLACED_BY["crossover"]), "crossover_rate")
        return unused


class RankingSettings(BreedingSettings):
    """With which of two equals stays. The newer lets a population drift over a plateau."""

    ties: Literal["older", "newer"] = "older"

    def ranked(self, agents: Iterable[Agent]) -> list[Agent]:
        """Return agents from best to worst, given the older among them first."""
        if self.ties == "newer":
            return sorted(agents, key=lambda agent: (agent.measures["fitness"], -(agent.id or 0)))
        return sorted(agents, key=lambda agent: agent.measures["fitness"])


class Breeder(Algorithm):
    """An algorithm that makes children by crossover and mutation."""

    figures: ClassVar[tuple[str, ...]] = ("lineage",)
    settings: BreedingSettings

    def _join(self, parts: Parts) -> None:
        super()._join(parts)
        self._breeding = parts.breeding(self.settings, parts.representation, parts.code)

    def _breed(self, parents: Sequence[Agent], state: State) -> list[Agent]:
        """Return two children for each two parents in a row, and shrink the next mutations."""
        scale = state.get("mutation_scale", self.settings.mutation_scale)
        state["mutation_scale"] = scale * self.settings.mutation_decay
        return self._breeding.children(parents, scale)
