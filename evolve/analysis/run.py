"""A stored run, read as pandas frames."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.files import PathLike
from evolve.runs.experiment import LIST_KEYS, Experiment, anchored
from evolve.runs.folder import EXPERIMENT_FILE, STORE_FILE
from evolve.runs.problem import game_of
from evolve.runs.store import Store
from evolve.search.agents import CARRIED, Agent
from evolve.search.evolution import Generation
from evolve.search.fitness import MEASURES
from evolve.search.nsga2 import direction
from evolve.solvers.genome import Genome
from evolve.wordle.game import Game


class Run:
    """A run folder as it stood when opened. It can stand wherever a solver is named."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        if not any((self.folder / name).is_file() for name in (STORE_FILE, EXPERIMENT_FILE)):
            raise EvolveError(f"{self.folder} is not a run folder: it has no {STORE_FILE}")
        self._facts: dict[str, Any] = {}
        self.generations = evaluations = 0
        if (self.folder / STORE_FILE).is_file():
            with Store.open(self.folder / STORE_FILE) as store:
                self.generations, evaluations, _ = store.progress()
                self._facts = store.facts()
        if not self.generations:
            raise EvolveError(f"{self.folder} has no generation yet; resume it")
        self.experiment = Experiment.parse(self._facts["experiment"], self.folder / STORE_FILE)
        outcome = self._facts["outcome"]
        self._concluded = bool(outcome) and outcome["generations"] == self.generations
        self.finished = self._concluded and self.experiment.is_complete(
            self.generations, evaluations
        )

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r}, generations={self.generations})"

    @property
    def summary(self) -> dict[str, Any]:
        """What `evolve run --json` prints. A run that was cut off has no scores until resumed."""
        outcome = self._facts["outcome"] if self._concluded else {"generations": self.generations}
        return {"out": str(self.folder), "finished": self.finished, **outcome}

    @property
    def champion(self) -> Genome:
        """The fittest agent, on the full set of training targets."""
        if not self._concluded:
            raise EvolveError(f"{self.folder} was cut off before it chose a champion; resume it")
        return Genome.parse(self._facts["champion"], self.folder / STORE_FILE)

    @property
    def references(self) -> dict[str, Any]:
        """The measures of `entropy` on the training targets, and the `optimum` mean if known."""
        return {name: self._facts[name] for name in ("entropy", "optimum")}

    @property
    def versions(self) -> dict[str, str]:
        """The versions of Python and of the packages that the run began with."""
        return dict(self._facts["versions"])

    @cached_property
    def game(self) -> Game:
        """The game that the run plays, with any held-out answers."""
        lists = anchored(self.experiment.model_dump(include=set(LIST_KEYS)), self.folder)
        return game_of(self.experiment.with_settings(lists))

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Each gene's `low` and `high`, and for a weight the first turn of its `phase`."""
        return pd.DataFrame(self._facts["genes"]).set_index("name")

    @cached_property
    def history(self) -> pd.DataFrame:
        """A row a generation: effort so far, fitness, the leader's measures, and diversity."""
        return self.history_between(0, self.generations)

    def history_between(self, start: int, stop: int) -> pd.DataFrame:
        """Return part of `history` without reading the rest."""
        with Store.open(self.folder / STORE_FILE) as store:
            stored = store.generations(start, min(stop, self.generations))
            return pd.DataFrame(map(_summarise, stored))

    def agents(
        self, generations: Iterable[int] | None = None, *, normalised: bool = False
    ) -> pd.DataFrame:
        """Return a row for each agent in each generation, or in the `generations` given.

        Only the ratios of weights matter. With `normalised`, each phase's sizes sum to 1.
        """
        numbers = range(self.generations) if generations is None else list(generations)
        if not numbers or not all(0 <= number < self.generations for number in numbers):
            raise EvolveError(f"generations must be among 0 to {self.generations - 1}")
        with Store.open(self.folder / STORE_FILE) as store:
            stored = [g for number in numbers for g in store.generations(number, number + 1)]
        genomes = np.concatenate([generation.genomes for generation in stored])
        frame = _agent_frame([_agent_row(g.number, agent) for g in stored for agent in g.agents])
        genes = self._normalised(genomes) if normalised else genomes
        return pd.concat([frame, pd.DataFrame(genes, columns=list(self.genes.index))], axis=1)

    def lineage(self) -> pd.DataFrame:
        """Return the champion and its ancestors as they were at birth."""
        provenance = self.champion.provenance
        last, wanted, rows = provenance["generation"], {provenance["agent"]}, []
        with Store.open(self.folder / STORE_FILE) as store:
            for number in range(last, -1, -1):
                (generation,) = store.generations(number, number + 1)
                for agent in generation.agents:
                    if agent.id in wanted and agent.origin != CARRIED:
                        wanted.update(agent.parents)
                        rows.append(_agent_row(number, agent))
        return _agent_frame(rows[::-1])

    def pareto_front(self) -> pd.DataFrame:
        """Return the last generation's agents that none beats on all of the `objectives`."""
        objectives = list(self.experiment.objectives)
        agents = self.agents([self.generations - 1]).drop_duplicates(objectives)
        merit = agents[objectives].to_numpy() * [direction(name) for name in objectives]
        if np.isnan(merit).any():
            raise EvolveError("the objectives need human targets, which this run did not play")
        beaten = [(merit >= row).all(axis=1).sum() > 1 for row in merit]
        return agents[~np.array(beaten)].sort_values(objectives, ignore_index=True)

    def _normalised(self, genomes: Floats) -> Floats:
        scaled = genomes.copy()
        for phase in self.genes["phase"].dropna().unique():
            columns = (self.genes["phase"] == phase).to_numpy()
            size = np.abs(genomes[:, columns]).sum(axis=1, keepdims=True)
            scaled[:, columns] /= np.where(size > 0, size, 1)
        return scaled


def _agent_row(generation: int, agent: Agent) -> tuple[object, ...]:
    parents = (*agent.parents, None, None)[:2]
    return generation, agent.id, *parents, agent.origin, agent.fate, *agent.measures


def _agent_frame(rows: list[tuple[object, ...]]) -> pd.DataFrame:
    columns = ["generation", "agent", "parent_1", "parent_2", "origin", "fate", *MEASURES]
    return pd.DataFrame(rows, columns=columns).astype({"parent_1": "Int64", "parent_2": "Int64"})


def _summarise(generation: Generation) -> dict[str, float]:
    measures = np.array([agent.measures for agent in generation.agents])
    leader = measures[measures[:, 0].argmin()]
    return {
        "generation": generation.number,
        "evaluations": generation.evaluations,
        "games_played": generation.games_played,
        "median_fitness": float(np.median(measures[:, 0])),
        **{f"best_{name}": value for name, value in zip(MEASURES, leader.tolist(), strict=True)},
        "diversity": float(np.array(generation.agents).std(axis=0).mean()),
    }
