"""One generation after another, each a pure function of the last and of the seed."""

import json
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.search.agents import FOUNDER, Agent, Space
from evolve.search.algorithm import Algorithm
from evolve.search.fitness import Fitness, Targets

_global_random = threading.RLock()


@dataclass(frozen=True)
class Generation:
    """A scored population, and all that the next one needs. Counts run from the start."""

    number: int
    agents: list[Agent]
    genomes: Floats
    state: str  # the algorithm's, as JSON
    born: int
    evaluations: int
    games_played: int


@dataclass(frozen=True)
class Evolution:
    """A search problem and its algorithm."""

    algorithm: Algorithm
    space: Space
    fitness: Fitness
    seed: int
    sample: int | None = None

    def after(self, previous: Generation | None) -> Generation:
        """Return the next generation."""
        last = previous or Generation(-1, [], np.zeros((0, 0)), "{}", 0, 0, 0)
        number, state = last.number + 1, json.loads(last.state)
        with _seeded(f"generation {self.seed} {number}"):
            agents = self.algorithm.ask(state, last.agents)
            newborn = _name_newborn(agents, last)
            genomes = self.space.genomes(self.space.confine(agents))
            games = self._evaluate(agents, genomes, last)
            self.algorithm.tell(state, agents)
        evaluations = last.evaluations + (len(agents) if self.sample else newborn)
        return Generation(
            number,
            agents,
            genomes,
            json.dumps(state),
            last.born + newborn,
            evaluations,
            last.games_played + games,
        )

    def _evaluate(self, agents: list[Agent], genomes: Floats, last: Generation) -> int:
        """Score the agents, and count the games really played."""
        targets = self._draw_sample(self.sample, last.number + 1) if self.sample else None
        known = {}
        if targets is None:  # a score on one sample says nothing of the next
            known = {
                g.tobytes(): a.measures for g, a in zip(last.genomes, last.agents, strict=True)
            }
        keys = [genome.tobytes() for genome in genomes]
        fresh = {key: place for place, key in enumerate(keys) if key not in known}
        measures = self.fitness.measure(genomes[list(fresh.values())], targets)
        known.update(zip(fresh, measures.tolist(), strict=True))
        for agent, key in zip(agents, keys, strict=True):
            agent.take_measures(known[key])
        return len(fresh) * (targets or self.fitness.targets).games

    def _draw_sample(self, size: int, generation: int) -> Targets:
        dice, (answers, human) = (
            random.Random(f"sample {self.seed} {generation}"),
            self.fitness.targets,
        )
        off_list = min(max(1, round(size * self.fitness.human_share)), len(human))
        on_list = min(max(1, size - off_list), len(answers))
        return Targets(dice.sample(answers, on_list), dice.sample(human, off_list))


def _name_newborn(agents: list[Agent], last: Generation) -> int:
    """Number new agents in order of birth, and count them."""
    if not all(isinstance(agent, Agent) for agent in agents):
        raise EvolveError("an algorithm's ask must return a list of evolve.Agent")
    if {id(agent) for agent in agents} & {id(agent) for agent in last.agents}:
        raise EvolveError("an algorithm must keep an agent with agent.carried_over()")
    newborn = [agent for agent in agents if agent.id is None]
    if not newborn:
        raise EvolveError("the algorithm proposed no new agent")
    for number, agent in enumerate(newborn, start=last.born):
        agent.id = number
        if last.number < 0:
            agent.origin = FOUNDER
    return len(newborn)


@contextmanager
def _seeded(seed: str) -> Iterator[None]:
    """Lend DEAP the global generators, seeded, and hand them back to the caller as they were."""
    with _global_random:
        python_state, numpy_state = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(random.getrandbits(32))
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)
