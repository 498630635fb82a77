"""A stored run, read as pandas frames."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evolve.analysis.run_overview import run_html
from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.files import PathLike
from evolve.ledger import STORE_FILE
from evolve.notices import collecting_notices
from evolve.representations import representation_of
from evolve.runs.building.problem import Problem
from evolve.runs.execution.stored_code import code_to_play
from evolve.runs.folders.kept_notices import notices_of
from evolve.runs.folders.run_folder import EXPERIMENT_FILE
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import anchored
from evolve.runs.store import Store
from evolve.search.agents import AGENT_COLUMNS, CARRIED, Agent
from evolve.search.algorithms import ALGORITHMS
from evolve.search.algorithms.base import Algorithm
from evolve.search.algorithms.map_elites import Archive, MapElitesSettings
from evolve.search.evolution import Generation
from evolve.search.measures import BASIC_MEASURES
from evolve.solvers.game_settings import as_stored
from evolve.solvers.genome import Genome
from evolve.wordle.game import Game
from evolve.wordle.rules import Rules
from evolve.wordle.words import Script


class AtBound(NamedTuple):
    """The end of a gene's range, and the share of a generation that is there."""

    value: float
    share: float


class Run:
    """A run folder as it stood when opened. It can stand wherever a solver is named.

    Args:
        folder: The run's folder. Opening it imports none of its code.

    Example:
        >>> folder = evolve.run(population=10, generations=2, report=False).folder
        >>> len(evolve.Run(folder).agents())
        20
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        if not any((self.folder / name).is_file() for name in (STORE_FILE, EXPERIMENT_FILE)):
            raise EvolveError(f"{self.folder} is not a run folder: it has no {STORE_FILE}")
        self._facts: dict[str, Any] = {}
        self.generations = evaluations = 0
        if (self.folder / STORE_FILE).is_file():
            with Store.open(self.folder / STORE_FILE) as store:
                store.facts()
                store.ledger.check_ends()
                self.is_checked = store.ledger.is_checked
                if len(store.ledger):  # in this order, a writer cannot make these disagree
                    self._facts, self._measures = store.facts(), store.measures
                    self.generations, evaluations, _ = store.progress()
        if not self.generations:
            raise EvolveError(f"{self.folder} has no generation yet; resume it")
        self.experiment = Experiment.parse(self._facts["experiment"], self.folder / STORE_FILE)
        outcome = self._facts["outcome"]
        self._concluded = bool(outcome) and outcome["generations"] == self.generations
        self.finished = self._concluded and (
            "stopped_by" in outcome or self.experiment.is_complete(self.generations, evaluations)
        )
        self.representation = representation_of(self.experiment.family)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r}, generations={self.generations})"

    def _repr_html_(self) -> str:
        return run_html(self)

    @property
    def summary(self) -> dict[str, Any]:
        """What `evolve run --json` prints. A run that was cut off has no scores until resumed."""
        outcome = self._facts["outcome"] if self._concluded else {"generations": self.generations}
        return {"out": str(self.folder), "finished": self.finished, **outcome}

    @property
    def champion(self) -> Genome:
        """The fittest agent: on any validation set, or else on all training targets."""
        if not self._concluded:
            raise EvolveError(f"{self.folder} was cut off before it chose a champion; resume it")
        return Genome.parse(self._facts["champion"], self.folder / STORE_FILE).of_run(self.folder)

    @cached_property
    def champion_shown(self) -> dict[str, Any]:
        """The champion's genes as a report shows them."""
        return self.representation.present(self.champion, self.champion.genes)

    @property
    def references(self) -> dict[str, Any]:
        """The measures of `entropy` on the training targets, and the `optimum` mean if known."""
        return {name: self._facts[name] for name in ("entropy", "optimum")}

    @property
    def own_figures(self) -> list[str]:
        """The names of the figures that its algorithm and family add to a report."""
        usual = ALGORITHMS.get(self.experiment.algorithm, Algorithm).figures
        return list(self._facts.get("figures", usual))

    @property
    def rules(self) -> Rules:
        """The rules of the experiment's own game."""
        return self.experiment.rules

    @property
    def has_archive(self) -> bool:
        """Whether its algorithm keeps an archive."""
        return "archive" in self.own_figures

    @property
    def trains_on_answers(self) -> bool:
        """Whether the answers of `game` were all among the training words."""
        return bool(self._facts.get("trains_on_answers", not self.experiment.holdout))

    @property
    def versions(self) -> dict[str, str]:
        """The versions of Python and of the packages that the run began with."""
        return dict(self._facts["versions"])

    @cached_property
    def game(self) -> Game:
        """The game that the run plays, with any held-out answers."""
        return self.located_experiment().load_game()

    @property
    def script(self) -> Script:
        """How its words are written."""
        return Script(self.experiment.language)

    def problem(self) -> Problem:
        """Return what can play its agents again, if any code of the user's has been loaded."""
        experiment = self.located_experiment()
        code = code_to_play(self.folder, experiment)
        with collecting_notices():  # they are kept with the run already
            return Problem.of(experiment, code, threads=1)

    @cached_property
    def warnings(self) -> list[str]:
        """The notices that were given about the run."""
        return notices_of(self.experiment, self.folder)

    def located_experiment(self) -> Experiment:
        """Return the experiment with the full paths of the files that it names."""
        settings = anchored(as_stored(self.experiment.model_dump()), self.folder)
        return Experiment.parse(settings, self.folder)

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
            return pd.DataFrame(map(self._summarise, stored))

    def agents(
        self, generations: Iterable[int] | None = None, *, normalised: bool = False
    ) -> pd.DataFrame:
        """Return a row for each agent in each generation, or in the `generations` given.

        Only the ratios of weights matter. With `normalised`, each phase's sizes sum to 1.
        """
        stored = self.read(generations)
        names = list(self.genes.index)
        genomes = self.representation.tabulate([g for at in stored for g in at.genomes], names)
        frame = _agent_frame([_agent_row(g.number, agent) for g in stored for agent in g.agents])
        genes = self._normalised(genomes) if normalised else genomes
        return pd.concat([frame, pd.DataFrame(genes, columns=names)], axis=1)

    def measures(self, generations: Iterable[int] | None = None) -> pd.DataFrame:
        """Return the rows of `agents`, with all measures and behaviour in place of the genes."""
        rows = [
            {"generation": generation.number, "agent": agent.id, **agent.measures}
            for generation in self.read(generations)
            for agent in generation.agents
        ]
        return pd.DataFrame(rows)

    def read(self, generations: Iterable[int] | None) -> list[Generation]:
        """Return some generations, or all, as they are stored."""
        numbers = range(self.generations) if generations is None else list(map(int, generations))
        if not numbers or not all(0 <= number < self.generations for number in numbers):
            raise EvolveError(f"generations must be among 0 to {self.generations - 1}")
        with Store.open(self.folder / STORE_FILE) as store:
            return [g for number in numbers for g in store.generations(number, number + 1)]

    def stream(self) -> Iterator[Generation]:
        """Yield every generation, without holding them all."""
        with Store.open(self.folder / STORE_FILE) as store:
            yield from store.generations(0, self.generations)

    @cached_property
    def genes_at_bounds(self) -> dict[str, AtBound]:
        """The weights for which most of the last generation is at one end of the range."""
        last, found = self.agents([self.generations - 1]), {}
        for name, low, high, _ in self.genes.dropna().query("low < high").itertuples():
            for bound in (low, high):
                if (share := ((last[name] - bound).abs() <= 0.001 * (high - low)).mean()) > 0.5:
                    found[name] = AtBound(float(bound), float(share))
        return found

    def lineage(self, *, genes: bool = False) -> pd.DataFrame:
        """Return the champion and its ancestors as they were at birth, perhaps with their genes."""
        provenance = self.champion.provenance
        last, wanted, rows = provenance["generation"], {provenance["agent"]}, []
        names, genomes = list(self.genes.index), []
        with Store.open(self.folder / STORE_FILE) as store:
            for number in range(last, -1, -1):
                (generation,) = store.generations(number, number + 1)
                for agent, genome in zip(generation.agents, generation.genomes, strict=True):
                    if agent.id in wanted and agent.origin != CARRIED:
                        wanted.update(agent.parents)
                        rows.append(_agent_row(number, agent))
                        genomes += [genome] * genes
        if not genes:
            return _agent_frame(rows[::-1])
        table = pd.DataFrame(self.representation.tabulate(genomes[::-1], names), columns=names)
        return pd.concat([_agent_frame(rows[::-1]), table], axis=1)

    def pareto_front(self) -> pd.DataFrame:
        """Return the last generation's agents that none beats on all of the `objectives`."""
        objectives = list(self.experiment.objectives)
        last = [self.generations - 1]
        agents = self.agents(last).assign(
            **{name: self.measures(last)[name] for name in objectives}
        )
        agents = agents.drop_duplicates(objectives)
        merit = agents[objectives].to_numpy() * [self._measures[n]["better"] for n in objectives]
        if np.isnan(merit).any():
            raise EvolveError("the objectives need human targets, which this run did not play")
        beaten = [(merit >= row).all(axis=1).sum() > 1 for row in merit]
        return agents[~np.array(beaten)].sort_values(objectives, ignore_index=True)

    def archive(self) -> pd.DataFrame:
        """Return a MAP-Elites run's archive, best first, with cells, measures and genes."""
        if "archive" not in self.own_figures:
            raise EvolveError(f"only map-elites keeps an archive, not {self.experiment.algorithm}")
        settings = MapElitesSettings(
            **{key: getattr(self.experiment, key) for key in MapElitesSettings.model_fields}
        )
        archive, names = Archive(settings), list(self.genes.index)
        genomes: dict[int | None, Any] = {}
        with Store.open(self.folder / STORE_FILE) as store:
            for stored in store.generations(0, self.generations):
                archive.readmit(stored.agents)
                ids = (agent.id for agent in stored.agents)
                genomes |= zip(ids, stored.genomes, strict=True)
                if len(genomes) > 2 * len(archive) + 10_000:  # most have since lost their place
                    genomes = {agent.id: genomes[agent.id] for agent in archive}
        ranked = settings.ranked(archive)
        cells = pd.DataFrame(
            map(archive.cell_of, ranked), columns=[f"{n}_cell" for n in settings.cells]
        )
        measures = pd.DataFrame({"agent": agent.id, **agent.measures} for agent in ranked)
        genes = self.representation.tabulate([genomes[agent.id] for agent in ranked], names)
        return pd.concat([cells, measures, pd.DataFrame(genes, columns=names)], axis=1)

    def _normalised(self, genomes: Floats) -> Floats:
        scaled = genomes.copy()
        for phase in self.genes["phase"].dropna().unique():
            columns = (self.genes["phase"] == phase).to_numpy()
            size = np.abs(genomes[:, columns]).sum(axis=1, keepdims=True)
            scaled[:, columns] /= np.where(size > 0, size, 1)
        return scaled

    def _summarise(self, generation: Generation) -> dict[str, float]:
        fitness = np.array([agent.measures["fitness"] for agent in generation.agents])
        leader = generation.agents[fitness.argmin()].measures
        return {
            "generation": generation.number,
            "evaluations": generation.evaluations,
            "games_played": generation.games_played,
            "median_fitness": float(np.median(fitness)),
            **{f"best_{name}": leader[name] for name in BASIC_MEASURES},
            "diversity": self.representation.diversity(generation.agents),
        }


def _agent_row(generation: int, agent: Agent) -> tuple[object, ...]:
    parents, measures = (*agent.parents, None, None)[:2], map(agent.measures.get, BASIC_MEASURES)
    return generation, agent.id, *parents, agent.origin, agent.fate, *measures


def _agent_frame(rows: list[tuple[object, ...]]) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=list(AGENT_COLUMNS))
    return frame.astype({"parent_1": "Int64", "parent_2": "Int64"})
