"""A stored run, read as pandas frames."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evolve.agents.catalog import stored_representation
from evolve.analysis.frames.idle_genes import idle_genes
from evolve.analysis.run_overview import run_html
from evolve.analysis.run_settings import describe
from evolve.errors import EvolveError
from evolve.files import PathLike
from evolve.games.game import Game
from evolve.games.openers import forced_word
from evolve.games.rules import Rules
from evolve.games.words import Script
from evolve.notices import collecting_notices
from evolve.runs.building.assembly import Assembly
from evolve.runs.execution.facts import ENTROPIES, entropy_fitness, input_hashes
from evolve.runs.execution.stored_code import code_to_play
from evolve.runs.folders.run_folder import EXPERIMENT_FILE, notices_of
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import anchored
from evolve.runs.solvers.genome import Genome
from evolve.runs.solvers.stored_runs import stored_game
from evolve.runs.storage.checks import check_for_damage, check_same_inputs
from evolve.runs.storage.database import STORE_FILE
from evolve.runs.storage.opening import has_store, reading
from evolve.runs.storage.store import Effort
from evolve.search.agents import AGENT_COLUMNS, CARRIED, Agent, ranked
from evolve.search.archive import Archive
from evolve.search.evolution import Generation
from evolve.search.measures import BASIC_MEASURES

_GENE_FACTS = ["name", "low", "high", "phase"]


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
        if not has_store(self.folder) and not (self.folder / EXPERIMENT_FILE).is_file():
            raise EvolveError(f"{self.folder} is not a run folder: it has no {STORE_FILE}")
        effort = Effort(0, 0, 0)
        if has_store(self.folder):
            with reading(self.folder) as store:
                store.check_ends()
                if len(store):  # in this order, a writer cannot make these disagree
                    self._facts = store.facts()
                    effort = store.effort()
        self.generations = effort.generations
        if not self.generations:
            check_for_damage(self.folder)
            raise EvolveError(f"{self.folder} has no generation yet; resume it")
        self.experiment = Experiment.parse(self._facts["experiment"], self.folder / STORE_FILE)
        outcome = self._facts["outcome"]
        self._concluded = bool(outcome) and outcome["generations"] == self.generations
        is_complete = self.experiment.is_complete(effort.generations, effort.evaluations)
        self.finished = self._concluded and (is_complete or "stopped_by" in outcome)
        has_genes = bool(self._facts["genes"])
        self.representation = stored_representation(self.experiment.family, has_genes=has_genes)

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
        """The fittest agent on any validation set, or else on all training targets."""
        if not self._concluded:
            raise EvolveError(f"{self.folder} was cut off before it chose a champion; resume it")
        return Genome.parse(self._facts["champion"], self.folder / STORE_FILE).of_run(self.folder)

    @cached_property
    def champion_shown(self) -> dict[str, Any]:
        """The champion's genes as a report shows them."""
        shown = self.representation.present(self.champion, self.champion.genes)
        return {name: value for name, value in shown.items() if name not in self.idle_genes}

    @property
    def references(self) -> dict[str, Any]:
        """The measures of `entropy` on the training targets, and the `optimum` mean if known."""
        return {name: self._facts[name] for name in ("entropy", "optimum")}

    @property
    def entropies(self) -> dict[str, dict[str, Any]]:
        """The measures of entropy as usual, and from any best opener, by the words for each."""
        usual, best = ENTROPIES
        name = self.experiment.baseline
        if word := forced_word(self.experiment.opener):
            name += f" from {self.script.capitals(word)}"
        labels = {usual: name, best: f"{self.experiment.baseline}, best opener"}
        return {label: self._facts[key] for key, label in labels.items() if key in self._facts}

    @property
    def entropy_fitness(self) -> float | None:
        """What the stronger of those would have as an agent, if its fitness can be told."""
        return entropy_fitness(self._facts)

    @property
    def extra_figures(self) -> list[str]:
        """The names of the figures that its algorithm and family add to a report."""
        return list(self._facts["figures"])

    @property
    def fates(self) -> dict[str, str]:
        """What each fate means under its algorithm, as words that follow "This agent"."""
        return dict(self._facts["fates"])

    @property
    def steps(self) -> list[str]:
        """The steps of a generation in order, in the words of its algorithm and operators."""
        return list(self._facts["steps"])

    @cached_property
    def described(self) -> dict[str, str]:
        """Its settings in words, by topic, such as "Game" and "Fitness"."""
        objective = self.experiment.objective
        is_measure = objective in self._facts["measures"]
        facts = {
            "free_genes": int((self.genes["low"] < self.genes["high"]).sum()) or None,
            "population": self.population,
            "varying_targets": self.varying_targets,
            "plays_human_targets": self.plays_human_targets,
            "is_negated": is_measure and self.direction_of(str(objective)) > 0,
        }
        return describe(self.experiment, facts)

    @property
    def plays_human_targets(self) -> bool:
        """Whether its agents play words that people choose, for the fitness or another measure."""
        return "human_mean" in self._facts["entropy"]

    @property
    def population(self) -> int | None:
        """The experiment's, unless an outside optimiser chose the size of each generation."""
        return None if "optimiser_budget" in self._facts else self.experiment.population

    @property
    def has_population(self) -> bool:
        """Whether a generation stands for the search, as a batch or a lone agent may not."""
        return (self.population or 1) > 1

    @property
    def rules(self) -> Rules:
        """The rules of the experiment's own game."""
        return self.experiment.rules

    def direction_of(self, measure: str) -> int:
        """Return 1 if more of a measure is better, -1 if less is, and else 0."""
        return int(self._facts["measures"][measure]["better"])

    @property
    def has_archive(self) -> bool:
        """Whether its algorithm keeps an archive."""
        return self._facts["archive"] is not None

    @property
    def archive_cells(self) -> list[str]:
        """The measures that make a cell of its archive. Without an archive there are none."""
        return list(self._facts["archive"]["cells"]) if self.has_archive else []

    @property
    def varying_targets(self) -> str | None:
        """Words for each generation's own targets, if they are not the same throughout."""
        if self._facts.get("chooses_targets"):
            return "the words that its algorithm chose"
        if self.experiment.sample:
            return f"a fresh sample of {self.experiment.sample:,} words"
        return None

    @property
    def trains_on_answers(self) -> bool:
        """Whether the answers of `game` were all among the training words."""
        return bool(self._facts["trains_on_answers"])

    @property
    def versions(self) -> dict[str, str]:
        """The versions of Python and of the packages that the run used."""
        return dict(self._facts["versions"])

    @property
    def lists_digest(self) -> str:
        """A hash of its game's lists, by which to tell if two runs play the same words."""
        return str(self._facts["hashes"]["word lists"])

    @property
    def has_older_rules(self) -> bool:
        """Whether an older release began it, by rules that differ from today's for this run."""
        return bool(self._facts["rules_since"])

    @cached_property
    def game(self) -> Game:
        """The game that the run plays, with any held-out answers."""
        return stored_game(self.folder, self._facts)

    @property
    def script(self) -> Script:
        """How its words are written."""
        return self.experiment.script

    def assembly(self) -> Assembly:
        """Return what can play its agents again, if any code of the user's has been loaded."""
        experiment = self.located_experiment()
        code = code_to_play(self.folder, experiment)
        with collecting_notices():  # they are kept with the run already
            assembly = Assembly.of(experiment, code, threads=1)
        check_same_inputs(self.folder, self._facts, input_hashes(assembly))
        return assembly

    @cached_property
    def warnings(self) -> list[str]:
        """The notices that were given about the run."""
        return notices_of(self.folder)

    def located_experiment(self) -> Experiment:
        """Return the experiment with the full paths of the files that it names."""
        settings = anchored(self.experiment.model_dump(), self.folder)
        return Experiment.parse(settings, self.folder)

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Each gene's `low` and `high`, and for a weight the first turn of its `phase`."""
        return pd.DataFrame(self._facts["genes"], columns=_GENE_FACTS).set_index("name")

    @cached_property
    def idle_genes(self) -> list[str]:
        """The genes that can do nothing in its games, which reports leave out."""
        return idle_genes(self.located_experiment(), self.game, self.genes)

    @property
    def acting_genes(self) -> pd.DataFrame:
        """The rows of `genes` that are not idle."""
        return self.genes.drop(index=self.idle_genes)

    @cached_property
    def history(self) -> pd.DataFrame:
        """A row for each generation, with its effort, fitness, leader's measures and diversity."""
        return self.history_between(0, self.generations)

    def history_between(self, start: int, stop: int) -> pd.DataFrame:
        """Return part of `history` without reading the rest."""
        with reading(self.folder) as store:
            stored = store.generations(start, min(stop, self.generations))
            return pd.DataFrame(map(self._summarise, stored))

    def agents(
        self, generations: Iterable[int] | None = None, *, normalised: bool = False
    ) -> pd.DataFrame:
        """Return a row for each agent in each generation, or in the `generations` given.

        Only the ratios of weights matter. With `normalised`, each phase's sizes sum to 1, and
        idle genes are 0.
        """
        stored = self.read(generations)
        rows = [_agent_row(each.number, agent) for each in stored for agent in each.agents]
        genes = self._gene_frame([genome for each in stored for genome in each.genomes])
        if normalised:
            numbers = list(self.genes.index)
            genes[numbers] = self._normalised(genes[numbers])
        steps = self._step_size_frame([agent for each in stored for agent in each.agents])
        return pd.concat([_agent_frame(rows), genes, steps], axis=1)

    def targets(self, generation: int) -> dict[str, float]:
        """Return the words that the algorithm chose for a generation, with their shares."""
        (stored,) = self.read([generation])
        if stored.targets is None:
            raise EvolveError(f"{self.experiment.algorithm} chose no targets for this generation")
        whole = sum(stored.targets.amounts)
        shares = [amount / whole for amount in stored.targets.amounts]
        return dict(zip(stored.targets.words, shares, strict=True))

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
        with reading(self.folder) as store:
            return list(map(store.generation, numbers))

    def stream(self) -> Iterator[Generation]:
        """Yield every generation, without holding them all."""
        with reading(self.folder) as store:
            yield from store.generations(0, self.generations)

    @cached_property
    def genes_at_bounds(self) -> dict[str, AtBound]:
        """The weights for which most of the last generation is at one end of the range."""
        last = self.agents([self.generations - 1])
        weights = self.acting_genes.dropna().query("low < high")
        found = {}
        for name, low, high, _ in weights.itertuples():
            for bound in (low, high):
                is_there = (last[name] - bound).abs() <= 0.001 * (high - low)
                if is_there.mean() > 0.5:
                    found[name] = AtBound(float(bound), float(is_there.mean()))
        return found

    def lineage(self, *, genes: bool = False) -> pd.DataFrame:
        """Return the champion and its ancestors as they were at birth, perhaps with their genes."""
        provenance = self.champion.provenance
        wanted = {provenance["agent"]}
        rows = []
        genomes = []
        with reading(self.folder) as store:
            for number in range(provenance["generation"], -1, -1):
                generation = store.generation(number)
                for agent, genome in zip(generation.agents, generation.genomes, strict=True):
                    if agent.id in wanted and agent.origin != CARRIED:
                        wanted.update(agent.parents)
                        rows.append(_agent_row(number, agent))
                        genomes.append(genome)
        ancestors = _agent_frame(rows[::-1])
        return (
            pd.concat([ancestors, self._gene_frame(genomes[::-1])], axis=1) if genes else ancestors
        )

    def pareto_front(self) -> pd.DataFrame:
        """Return the last generation's agents that none beats on all of the `objectives`."""
        objectives = list(self.experiment.value_of("objectives"))
        last = [self.generations - 1]
        agents = self.agents(last)
        agents[objectives] = self.measures(last)[objectives]
        agents = agents.drop_duplicates(objectives)
        directions = [self.direction_of(name) for name in objectives]
        merits = agents[objectives].to_numpy() * directions  # so that higher is better in each
        if np.isnan(merits).any():
            raise EvolveError("the objectives need human targets, which this run did not play")
        # Every agent is as good as itself, and one on the front has no other that is.
        as_good = np.array([(merits >= own).all(axis=1).sum() for own in merits])
        front: pd.DataFrame = agents[as_good == 1]
        return front.sort_values(objectives, ignore_index=True)

    def archive(self) -> pd.DataFrame:
        """Return the algorithm's archive, best first, with cells, measures and genes."""
        if not self.has_archive:
            raise EvolveError(
                f"{self.experiment.algorithm} keeps no archive; map-elites does, "
                "and so does an algorithm that declares an evolve.Archive"
            )
        archive = Archive(**self._facts["archive"])
        genomes: dict[int | None, Any] = {}
        for stored in self.stream():
            archive.offer(stored.agents)
            genomes |= zip((agent.id for agent in stored.agents), stored.genomes, strict=True)
            if len(genomes) > 2 * len(archive) + 10_000:  # most have since lost their place
                genomes = {agent.id: genomes[agent.id] for agent in archive}
        agents = ranked(archive, archive.keys.ties)
        columns = [f"{name}_cell" for name in archive.keys.cells]
        cells = pd.DataFrame(map(archive.cell_of, agents), columns=columns)
        measures = pd.DataFrame({"agent": agent.id, **agent.measures} for agent in agents)
        genes = self._gene_frame([genomes[agent.id] for agent in agents])
        return pd.concat([cells, measures, genes], axis=1)

    def _gene_frame(self, genomes: list[Any]) -> pd.DataFrame:
        names = list(self.genes.index)
        numbers = pd.DataFrame(self.representation.tabulate(genomes, names), columns=names)
        return numbers.assign(**self.representation.texts(genomes))

    def _step_size_frame(self, agents: list[Agent]) -> pd.DataFrame:
        """Return a column for each free gene, or none if the run does not use step sizes."""
        newest = self.read([self.generations - 1])[0].agents
        if not any(agent.step_sizes for agent in (*agents, *newest)):
            return pd.DataFrame()
        first = self.experiment.value_of("mutation_scale")
        rows = [agent.step_sizes or [first] * len(agent) for agent in agents]
        if self._facts["grid"] is None:  # the values have no names, and vary in number
            return pd.DataFrame({"strategy": rows})
        free_genes = self.genes.query("low < high").index
        return pd.DataFrame(rows, columns=[f"strategy_{name}" for name in free_genes])

    def _normalised(self, genes: pd.DataFrame) -> pd.DataFrame:
        scaled = genes.to_numpy(copy=True)
        scaled[:, genes.columns.isin(self.idle_genes)] = 0
        for phase in self.genes["phase"].dropna().unique():
            columns = (self.genes["phase"] == phase).to_numpy()
            size = np.abs(scaled[:, columns]).sum(axis=1, keepdims=True)
            scaled[:, columns] /= np.where(size > 0, size, 1)
        return pd.DataFrame(scaled, columns=genes.columns)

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
    parents = (*agent.parents, None, None)[:2]
    measures = [agent.measures[name] for name in BASIC_MEASURES]
    return generation, agent.id, *parents, agent.origin, agent.fate, *measures


def _agent_frame(rows: list[tuple[object, ...]]) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=list(AGENT_COLUMNS))
    return frame.astype({"parent_1": "Int64", "parent_2": "Int64"})
