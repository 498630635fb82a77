"""Making children: crossover, then mutation, each by the built-in operator or a named one."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import Field

from evolve.agents.genomes.keys import Variation
from evolve.agents.genomes.representation import Representation, Values
from evolve.agents.usercode.code import Code
from evolve.search.agents import Agent
from evolve.search.operators import Operator, OperatorSetting, describe_operator, reads_step_sizes


class BreedingKeys(Variation):
    """The built-in operators' settings, or other operators."""

    crossover_rate: float | None = Field(None, ge=0, le=1)
    mutation_decay: float = Field(1.0, gt=0, le=1)
    mutation_spread: float = Field(1.0, ge=1, le=10**6)
    crossover: OperatorSetting = None
    mutation: OperatorSetting = None


class Breeding:
    """An experiment's crossover and mutation, at work on one kind of genome."""

    def __init__(self, keys: BreedingKeys, representation: Representation, code: Code) -> None:
        self.keys = keys
        self.representation = representation
        self._rate = self.crossover_rate(keys, type(representation))
        self.named_crossover = self._named("crossover", keys.crossover, code)
        self.named_mutation = self._named("mutation", keys.mutation, code)

    def children(self, parents: Sequence[Agent], scale: float) -> list[Agent]:
        """Return two children for each two parents in a row. `scale` is the mutation's."""
        children = []
        for mother, father in zip(parents[::2], parents[1::2], strict=True):
            children += self._children_of(mother, father, scale)
        return children

    def _children_of(self, mother: Agent, father: Agent, scale: float) -> list[Agent]:
        """The built-in operators change a child in place. A named one may return anything."""
        couple = (mother, father)
        will_cross = self._rate is None or random.random() < self._rate
        lineages = [couple, couple] if will_cross else [(mother,), (father,)]
        children = list(map(Agent, couple, lineages))
        if will_cross and self.named_crossover:
            children = list(map(as_child, self.named_crossover(*children), lineages, children))
        elif will_cross:
            crossed = self.representation.mate(children[0], children[1], self.keys)
            children = list(map(_as_given, crossed, lineages, children))
        return [
            self._mutant(child, parents, scale)
            for child, parents in zip(children, lineages, strict=True)
        ]

    @classmethod
    def crossover_rate(cls, keys: BreedingKeys, genomes: type[Representation]) -> float | None:
        """Return the chance that a couple crosses, or None if every couple does."""
        if keys.crossover_rate is None and not keys.crossover:
            return genomes.usual_crossover_rate
        return keys.crossover_rate

    @classmethod
    def describe(cls, keys: BreedingKeys, genomes: type[Representation]) -> list[str]:
        """Return sentences on how children are made, for a report's methods."""
        rate = cls.crossover_rate(keys, genomes)
        way = genomes.describe_crossover(keys)
        if keys.crossover:
            way = describe_operator(keys.crossover)
        if rate == 0:
            crossover = "Offspring began as copies of their parents, with no crossover."
        elif rate in (None, 1):
            crossover = f"To make offspring, every couple was crossed by {way}."
        else:
            crossover = (
                f"To make offspring, a couple was crossed with probability {rate:g}, and otherwise "
                f"copied; crossing was by {way}."
            )
        return [crossover, *_describe_mutation(keys, genomes)]

    def _mutant(self, child: Agent, parents: Sequence[Agent], scale: float) -> Agent:
        if self.named_mutation:
            self.representation.clip(
                child
            )  # DEAP's bounded mutations fail on a value out of bounds
            (mutant,) = self.named_mutation(child)
            return as_child(mutant, parents, child)
        if self.keys.mutation_spread > 1:
            scale /= self.keys.mutation_spread ** random.random()
        (mutant,) = self.representation.mutate(child, self.keys, scale)
        return _as_given(mutant, parents, child)

    def _named(self, role: str, setting: Any, code: Code) -> Callable[..., Sequence[Values]] | None:
        if not setting:
            return None
        offered = self.representation.offered_parameters()
        return self.representation.adapt(Operator(role, setting, code, offered))


def _describe_mutation(keys: BreedingKeys, genomes: type[Representation]) -> list[str]:
    if keys.mutation:
        sentences = [f"Each child was then mutated by {describe_operator(keys.mutation)}."]
        if reads_step_sizes(keys.mutation):
            sentences.append(f"Its inherited step sizes began at {keys.mutation_scale:g}.")
        return sentences
    if keys.mutation_rate == 0 and "mutation_rate" not in genomes.ignores:
        return ["There was no mutation."]
    sentences = [f"Each child was then mutated by {genomes.describe_mutation(keys)}."]
    if keys.mutation_spread > 1 and "mutation_spread" not in genomes.ignores:
        sentences.append(
            "For each child, the steps were divided by a factor drawn log-uniformly from 1 to "
            f"{keys.mutation_spread:g}."
        )
    if keys.mutation_decay < 1 and "mutation_decay" not in genomes.ignores:
        sentences.append(
            "After each generation of breeding, the steps were multiplied by "
            f"{keys.mutation_decay:g}."
        )
    return sentences


def _as_given(values: Values, parents: Sequence[Agent], given: Agent) -> Agent:
    return given if values is given else as_child(values, parents, given)


def as_child(values: Values, parents: Sequence[Agent], given: Agent) -> Agent:
    """Return what an operator made of the agent that it was `given`, as a new agent."""
    if isinstance(values, Agent):
        return Agent(values, parents, values.origin)  # which the operator may have set
    child = Agent(values, parents)
    child.inherit_from(given)
    return child
