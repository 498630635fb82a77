"""One generation after another, each decided by those before it and by the seed."""

import json
import math
import random
import threading
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from evolve.agents.genomes.representation import Values
from evolve.agents.usercode.failures import blamed
from evolve.errors import EvolveError
from evolve.games.targets import Targets
from evolve.search.agents import FOUNDER, Agent, first_step_size
from evolve.search.algorithms import ALGORITHMS
from evolve.search.algorithms.base import Algorithm, State, archive_of
from evolve.search.algorithms.breeder import Breeder
from evolve.search.algorithms.cma_es import CmaEs
from evolve.search.archive import Archive
from evolve.search.cases import CaseGroup, Cases, Demand
from evolve.search.measures import Measures
from evolve.search.objective import Objective
from evolve.search.tasks import TargetCheck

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
    targets: Targets | None = None  # those that the algorithm chose for it

    @property
    def best_fitness(self) -> float:
        """The fitness of the leader."""
        return float(min(agent.measures["fitness"] for agent in self.agents))


class _Scored(NamedTuple):
    measures: Measures
    cases: Cases | None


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
    target_check: TargetCheck | None = None  # if the algorithm chooses each generation's targets
    demand: Demand = field(default_factory=Demand)  # for cases
    rules_since: int = 0  # earlier generations are an older release's, whose scores may not hold

    def after(self, previous: Generation | None) -> Generation:
        """Return the next generation."""
        last = previous or _BEFORE_THE_FIRST
        self._give_cases(last)
        scores_hold = not self.targets_vary and last.number >= self.rules_since
        return self._generation_after(last, self._scores_in(last) if scores_hold else {})

    def replay(self, previous: Generation | None, stored: Generation) -> Generation | None:
        """Ask for and tell a stored generation again, without playing. None if it is another."""
        last = previous or _BEFORE_THE_FIRST
        self._give_cases(last)
        self._give_cases(stored)
        again = self._generation_after(last, self._scores_in(stored))
        if _outline(again) != _outline(stored):
            return None
        return replace(again, games_played=stored.games_played)

    @property
    def must_recall(self) -> bool:
        """Whether it has an archive or a cloud. Those are too large to store each generation."""
        return self.archive is not None or isinstance(self.algorithm, CmaEs)

    def recall(self, stored: Generation) -> None:
        """Show a stored generation to the archive or the cloud.

        CMA-ES is not replayed, since on another processor it may draw other samples.
        """
        if self.archive is not None:
            self._give_cases(stored)
            self.archive.offer(stored.agents)
        if isinstance(self.algorithm, CmaEs):
            self.algorithm.tell({}, stored.agents)

    def _generation_after(self, last: Generation, known: dict[Hashable, _Scored]) -> Generation:
        number = last.number + 1
        state = json.loads(last.state)
        before = {agent.id: agent for agent in last.agents}
        with _seeded(f"generation {self.seed} {number}"), self._setting_first_step_size():
            with self._blaming_user_algorithm():
                agents = self.algorithm.ask(state, list(last.agents))
            _check_proposal(agents, last)
            agents = [_reborn_if_changed(agent, before) for agent in agents]
            newborn = _name_newborn(agents, last)
            if number == 0:
                self._place_starts(agents)
            genomes = self.objective.representation.repair(agents)
            targets = self._choose_targets(state)
            games = self._evaluate(agents, genomes, known, self.objective_in(number, targets))
            if self.archive is not None:
                self.archive.offer(agents)
            genomes = self._tell(state, agents, genomes)
        _check_step_sizes(agents)
        if isinstance(self.algorithm, Breeder):
            self.algorithm.decay_mutation(state)
        return Generation(
            number=number,
            agents=agents,
            genomes=genomes,
            state=_as_json(state),
            born=last.born + newborn,
            evaluations=last.evaluations + (len(agents) if self.targets_vary else newborn),
            games_played=last.games_played + games,
            targets=targets,
        )

    @property
    def targets_vary(self) -> bool:
        """Whether each generation has other targets, so that its scores hold for it alone."""
        return bool(self.sample or self.target_check)

    @property
    def archive(self) -> Archive | None:
        """The algorithm's archive, if it declares one."""
        return archive_of(self.algorithm)

    def objective_in(self, generation: int, targets: Targets | None = None) -> Objective:
        """Return the objective as a generation meets it: whole, sampled, or on chosen targets."""
        if targets is not None:
            return self.objective.against([targets])
        return self.objective.sampled(self.sample, self.seed, generation)

    def _choose_targets(self, state: State) -> Targets | None:
        if self.target_check is None:
            return None
        with self._blaming_user_algorithm():
            chosen = self.algorithm.choose_targets(state)
            if isinstance(chosen, Iterator):
                chosen = list(chosen)
        return self.target_check.accept(chosen)

    def _give_cases(self, stored: Generation) -> None:
        """Let agents that were read from a store play again if their cases are wanted."""
        if stored.agents and stored.agents[0].case_record is None:
            group = CaseGroup(self.objective_in(stored.number, stored.targets), self.demand)
            for agent, cases in zip(stored.agents, group.add(stored.genomes), strict=True):
                agent.case_record = cases

    @contextmanager
    def _setting_first_step_size(self) -> Iterator[None]:
        scale = getattr(self.algorithm.settings, "mutation_scale", first_step_size.get())
        before = first_step_size.set(scale)
        try:
            yield
        finally:
            first_step_size.reset(before)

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

    def _scores_in(self, generation: Generation) -> dict[Hashable, _Scored]:
        """Return copies of a generation's scores, by genome."""
        keys = map(self.objective.representation.key, generation.genomes)
        return {
            key: _Scored(Measures(agent.measures), agent.case_record)
            for key, agent in zip(keys, generation.agents, strict=True)
        }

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
        known: dict[Hashable, _Scored],
        objective: Objective,
    ) -> int:
        """Score the agents, and count the games really played."""
        keys = list(map(objective.representation.key, genomes))
        fresh = {key: genome for key, genome in zip(keys, genomes, strict=True) if key not in known}
        new_genomes = list(fresh.values())
        cases = CaseGroup(objective, self.demand).add(new_genomes)
        if self.demand.has_read:
            objective.check_cases(len(agents) + len(self.archive or ()))
            measured, costs = objective.measure_cases(new_genomes)
            for of_genome, row in zip(cases, costs, strict=True):
                of_genome.keep(row)
        else:
            measured = objective.measure(new_genomes)
        known.update(zip(fresh, map(_Scored, measured, cases), strict=True))
        for agent, key in zip(agents, keys, strict=True):
            agent.take_measures(known[key].measures)
            agent.case_record = known[key].cases
        return len(fresh) * objective.games


def _outline(generation: Generation) -> list[object]:
    agents = [(agent.id, list(agent), agent.fate) for agent in generation.agents]
    return [*agents, generation.targets]


def _check_step_sizes(agents: list[Agent]) -> None:
    """Make them plain numbers, as a resumed run will read them."""
    for agent in agents:
        if agent.step_sizes is None:
            continue
        are_numbers = all(isinstance(step, Real) and math.isfinite(step) for step in agent.strategy)
        if not are_numbers or len(agent.strategy) != len(agent):
            raise EvolveError(
                f"agent.strategy must be a finite number for each of the agent's {len(agent)} "
                f"values, not {agent.strategy!r:.40}"
            )
        agent.strategy = map(float, agent.strategy)


def _as_json(state: State) -> str:
    try:
        return json.dumps(state)
    except (TypeError, ValueError) as error:
        raise EvolveError(
            f"an algorithm's state must be JSON data, so use tolist() on arrays: {error}"
        ) from error


def _check_proposal(agents: list[Agent], last: Generation) -> None:
    if not isinstance(agents, list | tuple) or not all(isinstance(a, Agent) for a in agents):
        raise EvolveError("an algorithm's ask must return a list of evolve.Agent")
    if {id(agent) for agent in agents} & {id(agent) for agent in last.agents}:
        raise EvolveError("an algorithm must keep an agent with agent.carried_over()")


def _reborn_if_changed(agent: Agent, before: dict[int | None, Agent]) -> Agent:
    """DEAP's way to make a child is to clone its parent, id and all, and to change the clone."""
    original = before.get(agent.id)
    if original is None or list(agent) == list(original):
        return agent
    return Agent(agent, parents=[original])


def _name_newborn(agents: list[Agent], last: Generation) -> int:
    """Number new agents in order of birth, and count them."""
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
