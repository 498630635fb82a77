"""One generation after another, each a pure function of the last and of the seed."""

import json
import random
import threading
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from evolve.errors import EvolveError
from evolve.representations.base import Values
from evolve.search.agents import FOUNDER, Agent
from evolve.search.algorithms import ALGORITHMS
from evolve.search.algorithms.base import Algorithm, State, archive_of
from evolve.search.algorithms.breeder import Breeder
from evolve.search.archive import Archive
from evolve.search.measures import Measures
from evolve.search.objective import Objective
from evolve.usercode.failures import blamed

_global_random = threading.RLock()


@dataclass(frozen=True)
class Generation:
    """A scored population, and all that the next one needs. Counts run from the start."""

    number: int
    agents: list[Agent]
    genomes: Sequence[Any]
    state: str  # the algorithm's, as JSON
    born: int
    evaluations: int
    games_played: int

    @property
    def best_fitness(self) -> float:
        """The fitness of the leader."""
        return float(min(agent.measures["fitness"] for agent in self.agents))


_BEFORE_THE_FIRST = Generation(
    number=-1, agents=[], genomes=[], state="{}", born=0, evaluations=0, games_played=0
)


@dataclass(frozen=True)
class Evolution:
    """An algorithm at work on an objective."""

    algorithm: Algorithm
    objective: Objective
    seed: int
    sample: int | None = None
    starts: Sequence[Values] = ()

    def after(self, previous: Generation | None) -> Generation:
        """Return the next generation."""
        last = previous or _BEFORE_THE_FIRST
        number = last.number + 1
        state = json.loads(last.state)
        known = self._known_measures(last)
        with _seeded(f"generation {self.seed} {number}"):
            with self._blaming_user_algorithm():
                agents = self.algorithm.ask(state, list(last.agents))
            newborn = _name_newborn(agents, last)
            agents = list(agents)
            if previous is None:
                self._place_starts(agents)
            genomes = self.objective.representation.repair(agents)
            games = self._evaluate(agents, genomes, known, number)
            if self.archive is not None:
                self.archive.offer(agents)
            genomes = self._tell(state, agents, genomes)
        if isinstance(self.algorithm, Breeder):
            self.algorithm.decay_mutation(state)
        return Generation(
            number=number,
            agents=agents,
            genomes=genomes,
            state=_as_json(state),
            born=last.born + newborn,
            evaluations=last.evaluations + (len(agents) if self.sample else newborn),
            games_played=last.games_played + games,
        )

    @property
    def archive(self) -> Archive | None:
        """The algorithm's archive, if it declares one."""
        return archive_of(self.algorithm)

    def restore_archive(self, past: Iterable[Generation]) -> None:
        """Fill the archive again from stored generations. It is too large to store with each."""
        if self.archive is not None:
            for generation in past:
                self.archive.offer(generation.agents)

    def objective_in(self, generation: int) -> Objective:
        """Return the objective as a generation meets it: whole, or on that generation's sample."""
        return self.objective.sampled(self.sample, self.seed, generation)

    def _blaming_user_algorithm(self) -> AbstractContextManager[None]:
        kind = type(self.algorithm)
        if issubclass(kind, tuple(ALGORITHMS.values())):
            return nullcontext()
        return blamed(f"the algorithm {kind.__name__!r} failed")

    def _place_starts(self, agents: list[Agent]) -> None:
        if len(self.starts) > len(agents):
            raise EvolveError(f"start_from has more genomes than the {len(agents)} first agents")
        for agent, values in zip(agents, self.starts, strict=False):
            agent[:] = values

    def _known_measures(self, last: Generation) -> dict[Hashable, Measures]:
        """Return copies of the last generation's measures, by genome."""
        if self.sample:  # a score on one sample says nothing of the next
            return {}
        keys = map(self.objective.representation.key, last.genomes)
        return {key: Measures(agent.measures) for key, agent in zip(keys, last.agents, strict=True)}

    def _tell(self, state: State, agents: list[Agent], genomes: Sequence[Any]) -> list[Any]:
        """Let the algorithm learn, and return the genomes in the order that it leaves the agents.

        It gets its own copies of the measures, so that the log keeps what was really scored.
        """
        scored = {id(a): (genome, a.measures) for a, genome in zip(agents, genomes, strict=True)}
        for agent in agents:
            agent.measures = Measures(agent.measures)
        before = sorted(map(id, agents))
        with self._blaming_user_algorithm():
            self.algorithm.tell(state, agents)
        if sorted(map(id, agents)) != before:
            raise EvolveError("an algorithm's tell must not add or remove agents; set their fate")
        for agent in agents:
            _, agent.measures = scored[id(agent)]
        return [scored[id(agent)][0] for agent in agents]

    def _evaluate(
        self,
        agents: list[Agent],
        genomes: Sequence[Any],
        known: dict[Hashable, Measures],
        number: int,
    ) -> int:
        """Score the agents, and count the games really played."""
        objective = self.objective_in(number)
        key_of = objective.representation.key
        keys = list(map(key_of, genomes))
        fresh = {key: genome for key, genome in zip(keys, genomes, strict=True) if key not in known}
        known.update(zip(fresh, objective.measure(list(fresh.values())), strict=True))
        for agent, key in zip(agents, keys, strict=True):
            agent.take_measures(known[key])
        return len(fresh) * objective.games


def _as_json(state: State) -> str:
    try:
        return json.dumps(state)
    except (TypeError, ValueError) as error:
        raise EvolveError(
            f"an algorithm's state must be JSON data, so use tolist() on arrays: {error}"
        ) from error


def _name_newborn(agents: list[Agent], last: Generation) -> int:
    """Number new agents in order of birth, and count them."""
    if not isinstance(agents, list | tuple) or not all(isinstance(a, Agent) for a in agents):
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
        python_state = random.getstate()
        numpy_state = np.random.get_state()
        random.seed(seed)
        np.random.seed(random.getrandbits(32))
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)
