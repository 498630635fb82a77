"""What the algorithms that breed have in common."""

from collections.abc import Sequence
from typing import ClassVar

from evolve.search.agents import Agent
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings, State
from evolve.search.breeding import Breeding, BreedingKeys
from evolve.search.operators import OPERATOR_KEYS, reads_step_sizes

_SCALE = "mutation_scale"  # the key in `state` of the scale that has decayed so far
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
        if reads_step_sizes(self.mutation):
            del unused["mutation_scale"]  # which is where those start
        if self.crossover_rate == 0:
            crossover_keys = ("crossover", *_KEYS_OF_BUILT_IN["crossover"])
            unused |= dict.fromkeys(crossover_keys, "crossover_rate")
        return unused


class Breeder(Algorithm):
    """An algorithm that makes children with an experiment's own crossover and mutation.

    It takes the keys of the group "breeding", and works with every kind of genome. To add keys,
    derive `Settings` from `evolve.Breeder.Settings`.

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
    breeding: Breeding  # the run sets this, like `run_context`, before `prepare_run`

    def breed(self, parents: Sequence[Agent], state: State) -> list[Agent]:
        """Return a child for each parent. Each two parents in a row are a couple.

        If their number is odd, the last has one child with the first.
        """
        scale = state.setdefault(_SCALE, self.settings.mutation_scale)
        if len(parents) % 2 == 0:
            return self.breeding.children(parents, scale)
        children = self.breeding.children([*parents, parents[0]], scale)
        return children[:-1]

    def decay_mutation(self, state: State) -> None:
        """Shrink mutations, once breeding has begun. The run calls this after each generation."""
        if _SCALE in state:
            state[_SCALE] *= self.settings.mutation_decay
