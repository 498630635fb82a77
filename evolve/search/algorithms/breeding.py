"""What the algorithms that breed have in common."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, ClassVar, Literal

from pydantic import Field

from evolve.representations.base import Values, Variation
from evolve.search.agents import Agent
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings, Parts, State
from evolve.search.operators import OPERATOR_KEYS, Operator, OperatorSetting

_REPLACED_BY = {
    "crossover": ("blend_share", "blend_alpha", "crossover_rate"),
    "mutation": ("mutation_rate", "mutation_scale", "mutation_decay", "mutation_spread"),
    "selection": ("tournament",),
}


class BreedingSettings(Variation, AlgorithmSettings):
    """The default operators' settings, or other operators."""

    mutation_decay: float = Field(1.0, gt=0, le=1)
    mutation_spread: float = Field(1.0, ge=1, le=10**6)
    crossover: OperatorSetting = None
    mutation: OperatorSetting = None

    def overridden(self) -> dict[str, str]:
        """An operator replaces the default one, and so its settings."""
        given = [role for role in OPERATOR_KEYS if getattr(self, role, None)]
        return {key: role for role in given for key in _REPLACED_BY[role]}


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
        representation, self._operators = parts.representation, dict[str, Callable[..., Any]]()
        for role in OPERATOR_KEYS:
            if setting := getattr(self.settings, role, None):
                operator = Operator(role, setting, parts.code, representation.offered_parameters())
                varies = role != "selection"
                self._operators[role] = representation.adapt(operator) if varies else operator

    def _operator(self, role: str, default: Callable[..., Any]) -> Callable[..., Any]:
        return self._operators.get(role, default)

    def _breed(self, parents: Sequence[Agent], state: State) -> list[Agent]:
        """Return two children for each two parents in a row, and shrink the next mutations."""
        settings, representation = self.settings, self._parts.representation
        scale = state.get("mutation_scale", settings.mutation_scale)
        state["mutation_scale"] = scale * settings.mutation_decay
        mate = self._operator("crossover", partial(representation.mate, variation=settings))

        def jolt(child: Agent) -> tuple[Values]:
            spread = settings.mutation_spread  # without one, nothing is drawn
            own_scale = scale / spread ** random.random() if spread > 1 else scale
            return representation.mutate(child, settings, own_scale)

        mutate, children = self._operator("mutation", jolt), []
        for couple in zip(parents[::2], parents[1::2], strict=True):
            for child in mate(Agent(couple[0], couple), Agent(couple[1], couple)):
                (mutant,) = mutate(child)
                children.append(mutant if isinstance(mutant, Agent) else Agent(mutant, couple))
                children[-1].parents = (couple[0].id, couple[1].id)
        return children
