"""What the algorithms that breed have in common."""

from collections.abc import Sequence
from typing import ClassVar

from evolve.search.agents import Agent
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings, State
from evolve.search.breeding import BreedingKeys
from evolve.search.operators import OPERATOR_KEYS

_KEYS_OF_BUILT_IN = {
    "crossover": ("blend_share", "blend_alpha"),
    "mutation": ("mutation_rate", "mutation_scale", "mutation_decay", "mutation_spread"),
    "selection": ("tournament",),
}


class BreedingSettings(BreedingKeys, AlgorithmSettings):
    """The keys of an algorithm that breeds."""

    def overridden(self) -> dict[str, str]:
        """A named operator replaces the built-in one, and so its keys."""
        unused: dict[str, str] = {}
        for role in OPERATOR_KEYS:
            if getattr(self, role, None):
                unused |= dict.fromkeys(_KEYS_OF_BUILT_IN[role], role)
        if self.crossover_rate == 0:
            crossover_keys = ("crossover", *_KEYS_OF_BUILT_IN["crossover"])
            unused |= dict.fromkeys(crossover_keys, "crossover_rate")
        return unused


class Breeder(Algorithm):
    """An algorithm that makes children with an experiment's own crossover and mutation.

    It takes the keys of the group "breeding", and works with every kind of genome.

    Example:
        >>> class Inbreeding(evolve.Breeder):
        ...     def ask(self, state, previous):
        ...         if not previous:
        ...             return self.random_agents(self.settings.population)
        ...         best = max(previous, key=lambda agent: agent.fitness)
        ...         return self.breed([best] * self.settings.population, state)
        ...
        ...     def tell(self, state, agents):
        ...         pass
        >>> evolve.run(algorithm=Inbreeding, population=4, generations=2, report=False).finished
        True
    """

    Settings: ClassVar[type[AlgorithmSettings]] = BreedingSettings
    figures: ClassVar[tuple[str, ...]] = ("lineage",)
    settings: BreedingSettings

    def prepare_run(self) -> None:
        """Find the operators that the experiment names."""
        context = self.run_context
        self.breeding = context.breeding(self.settings, context.representation, context.code)

    def breed(self, parents: Sequence[Agent], state: State) -> list[Agent]:
        """Return two children for each two parents in a row. Call it once in a generation."""
        scale = state.get("mutation_scale", self.settings.mutation_scale)
        state["mutation_scale"] = scale * self.settings.mutation_decay
        return self.breeding.children(parents, scale)
