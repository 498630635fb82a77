"""Crossover and mutation, by DEAP's operators or the user's own."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from deap import tools

from evolve.search.agents import Agent
from evolve.search.algorithm import State
from evolve.search.settings import Settings
from evolve.solvers import plugins


def operator(reference: str | None, default: Callable[..., Any]) -> Callable[..., Any]:
    """Return the user's operator if the experiment names one."""
    return default if reference is None else plugins.find(reference)


def uniform_and_blend(a: Agent, b: Agent, *, share: float, alpha: float) -> tuple[Agent, Agent]:
    """Take each gene from either parent, except for a `share` of genes that blend both."""
    tools.cxUniform(a, b, 0.5)
    if blended := [gene for gene in range(len(a)) if random.random() < share]:
        ours, theirs = tools.cxBlend([a[g] for g in blended], [b[g] for g in blended], alpha)
        for gene, our, their in zip(blended, ours, theirs, strict=True):
            a[gene], b[gene] = our, their
    return a, b


def breed(parents: list[Agent], settings: Settings, state: State) -> list[Agent]:
    """Return two children for each two parents in a row, and shrink the next mutations."""
    scale = state.get("mutation_scale", settings.mutation_scale)
    state["mutation_scale"] = scale * settings.mutation_decay
    mix = partial(uniform_and_blend, share=settings.blend_share, alpha=settings.blend_alpha)
    jolt = partial(tools.mutGaussian, mu=0.0, sigma=scale, indpb=settings.mutation_rate)
    mate, mutate = operator(settings.crossover, mix), operator(settings.mutation, jolt)
    children = []
    for couple in zip(parents[::2], parents[1::2], strict=True):
        for child in mate(Agent(couple[0], couple), Agent(couple[1], couple)):
            (mutant,) = mutate(child)
            children.append(mutant if isinstance(mutant, Agent) else Agent(mutant, couple))
            children[-1].parents = (couple[0].id, couple[1].id)
    return children
