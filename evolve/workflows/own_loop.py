"""An experiment's fitness as a function, for a search loop of the researcher's own."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from evolve.agents.genomes.genes import Gene
from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.files import PathLike
from evolve.games.game import Game
from evolve.games.targets import chosen_targets
from evolve.notices import collecting_notices, notify
from evolve.runs.building.assembly import Assembly
from evolve.runs.settings.changes import LENGTH_KEYS
from evolve.runs.settings.experiment import ALGORITHM_KEYS
from evolve.runs.solvers.genome import Genome
from evolve.search.objective import Objective
from evolve.workflows.completion import takes_settings
from evolve.workflows.one_run import prepare

_SEARCH_KEYS = {
    *ALGORITHM_KEYS,
    *LENGTH_KEYS,
    "algorithm",
    "patience",
    "max_seconds",
    "target_fitness",
    "start_from",
    "instance",
    "validation",
    "test",
}

logger = logging.getLogger(__name__)


class TrainingWords(NamedTuple):
    """The training words of a game."""

    answers: Sequence[str]
    human: Sequence[str] = ()


class Fitness:
    """Scores many genomes in one walk. Lower is better.

    A genome is its genes' real values in the order of `genes`, a dictionary of them, a `Genome`,
    or what `Genome.load` takes.
    """

    def __init__(self, assembly: Assembly) -> None:
        self._assembly = assembly
        self._calls = count()
        self._code_as_left = assembly.code.pickled()
        self._said: set[str] = set()

    @property
    def genes(self) -> tuple[Gene, ...]:
        """The genes in the order of a genome, each with `name`, `low` and `high`."""
        return self._assembly.representation.genes

    @property
    def game(self) -> Game:
        """The game that is played, or the first of several."""
        return self._assembly.objective.tasks[0].lexicon.game

    @property
    def targets(self) -> TrainingWords:
        """That game's `answers`, and its `human` training words."""
        tasks = self._assembly.objective.tasks
        return TrainingWords(*(task.targets.words for task in tasks if task.name == tasks[0].name))

    def __call__(
        self, genomes: Iterable[Any], targets: str | Iterable[str] | None = None
    ) -> Floats:
        """Return each genome's fitness.

        Args:
            genomes: Any number of them.
            targets: Legal words, {word: weight}, "answers" or "human", to play in place of the
                experiment's own. A word that is repeated counts that often.
        """
        with self._reading(genomes) as accepted:
            return self._objective(targets).fitnesses(accepted)

    def frame(
        self, genomes: Iterable[Any], targets: str | Iterable[str] | None = None
    ) -> pd.DataFrame:
        """Return a row for each genome, of its fitness, other measures and behaviour."""
        names = [measure.name for measure in self._assembly.objective.measures]
        with self._reading(genomes) as accepted:
            return pd.DataFrame(self._objective(targets).measure(accepted), columns=names)

    def cases(
        self, genomes: Iterable[Any], targets: str | Iterable[str] | None = None
    ) -> pd.DataFrame:
        """Return the cost of each game: a row a genome, and a column a target, in their order.

        With several games, a column is named by its game and its word.
        """
        with self._reading(genomes) as accepted:
            objective = self._objective(targets)
            _, costs = objective.measure_cases(accepted)
        names = [(task.name, word) for task in objective.tasks for word in task.targets.listed]
        if len({task.name for task in objective.tasks}) == 1:
            return pd.DataFrame(costs, columns=[word for _, word in names])
        return pd.DataFrame(costs, columns=pd.MultiIndex.from_tuples(names, names=["game", "word"]))

    def genome(self, genome: Any) -> Genome:
        """Return a genome as a solver that plays as it does here."""
        return Genome.of(self._assembly.representation, self._read(genome), self._assembly.code)

    def _read(self, genome: Any) -> Any:
        representation = self._assembly.representation
        if isinstance(genome, str | os.PathLike):
            genome = Genome.load(genome)
        if isinstance(genome, Genome):
            for difference in genome.differences(representation.space, self._assembly.code):
                if difference not in self._said:
                    logger.warning("Only a genome's genes are scored here: %s.", difference)
                    self._said.add(difference)
            return representation.accept(representation.read(genome.genes))
        return representation.from_loop(genome)

    @contextmanager
    def _reading(self, genomes: Iterable[Any]) -> Iterator[Sequence[Any]]:
        """Yield checked genomes, for one call that plays with the code as it was."""
        self._undo_changes_to_code()
        genomes = list(genomes) if isinstance(genomes, Iterator) else genomes
        accepted = self._assembly.representation.accept_table(genomes)
        if accepted is None:
            accepted = [self._read(genome) for genome in _listed(genomes)]
        try:
            yield accepted
        finally:
            self._code_as_left = self._assembly.code.pickled()

    def _undo_changes_to_code(self) -> None:
        """Go on with copies if, between two calls, the program changed what the functions read."""
        assembly = self._assembly
        if assembly.code.pickled() != self._code_as_left:
            with collecting_notices():
                code = assembly.code.as_it_was()
                self._assembly = Assembly.of(assembly.experiment, code, assembly.objective.threads)

    def _objective(self, targets: str | Iterable[str] | None) -> Objective:
        if targets is None:
            return self._assembly.evolution.objective_in(next(self._calls))
        objective = self._assembly.objective
        words = list(targets) if isinstance(targets, Iterator) else targets
        games = [task.lexicon.game for task in objective.tasks if not task.human]
        return objective.against([chosen_targets(game, words) for game in games])


def _listed(genomes: Iterable[Any]) -> list[Any]:
    if isinstance(genomes, pd.DataFrame):
        return genomes.to_dict("records")
    is_one = isinstance(genomes, Genome | Mapping | str | os.PathLike)
    rows = [] if is_one else list(genomes)
    if is_one or any(isinstance(row, Real) for row in rows):
        raise EvolveError("give a list of genomes, even for one: fitness([genome])")
    return rows


@takes_settings
def fitness(
    experiment: PathLike = "classic", *, threads: int | None = None, **settings: Any
) -> Fitness:
    """Return an experiment's fitness function, for a search loop of your own.

    Args:
        experiment: A shipped experiment's name, or a TOML file.
        threads: How many to play on; by default one for each core.
        **settings: As for `run`. `ranges` set the bounds in `genes` and clip nothing, a frozen
            gene has its frozen value whatever a genome says, and each call draws a new `sample`.

    Example:
        >>> fitness = evolve.fitness(human_share=0)
        >>> genomes = [evolve.Genome.load("classic"), [gene.high for gene in fitness.genes]]
        >>> fitness(genomes).round(2).tolist()[0], fitness.frame(genomes)["opener"][0]
        (3.56, 'stare')
    """
    if unused := [key for key in settings if key in _SEARCH_KEYS]:
        logger.warning("The search is yours, so fitness does not use %s.", ", ".join(unused))
    assembly, notices = prepare(experiment, settings, threads)
    for notice in notices:
        notify(notice)
    return Fitness(assembly)
