"""Building a search from its four parts. Every mistake in an experiment shows here, before work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from evolve.agents.baselines import BASELINES
from evolve.agents.catalog import new_representation, representation_of
from evolve.agents.genomes.representation import Representation
from evolve.agents.usercode.code import Code
from evolve.agents.usercode.failures import blamed
from evolve.engine.policy import Policy
from evolve.errors import EvolveError, unknown
from evolve.games.game import Game
from evolve.games.openers import best_opener, checked_opener, forced_word
from evolve.processes import available_threads
from evolve.runs.building.curriculum import Curriculum, check_comparable, target_check_for
from evolve.runs.building.starts import start_values
from evolve.runs.building.steps import steps_of
from evolve.runs.settings.experiment import Experiment
from evolve.runs.storage.database import Facts
from evolve.search.agents import AGENT_COLUMNS
from evolve.search.algorithms import find_algorithm
from evolve.search.algorithms.base import (
    Algorithm,
    AlgorithmSettings,
    RunContext,
    archive_of,
)
from evolve.search.algorithms.breeder import Breeder
from evolve.search.archive import Archive
from evolve.search.breeding import Breeding, BreedingKeys
from evolve.search.cases import Demand
from evolve.search.evolution import Evolution
from evolve.search.measures import (
    Better,
    Measure,
    Measures,
    measure_of_genomes,
    measures_of_game,
    usual_measures,
)
from evolve.search.objective import FitnessRule, Objective, by_function, by_measure
from evolve.search.tasks import Task, by_name

MAX_THREADS = 1024
_FITS_A_FILE = (bool, int, float, str, list)


@dataclass(frozen=True)
class Assembly:
    """An experiment made ready: a representation, an objective, an algorithm and code."""

    experiment: Experiment  # with the algorithm's defaults spelt out
    curriculum: Curriculum
    code: Code
    evolution: Evolution
    steps: list[str]  # of a generation, in words

    @classmethod
    def of(cls, experiment: Experiment, code: Code, threads: int | None = None) -> Self:
        """Check and build everything."""
        if threads is not None and not 1 <= threads <= MAX_THREADS:
            raise EvolveError(f"threads must be 1 to {MAX_THREADS}, not {threads}")
        kind = find_algorithm(experiment.algorithm, code)
        settings = experiment.settings_for(kind)
        needed = _measures_needed(kind, settings)
        needs_human = _needs_human(experiment, needed)
        curriculum = Curriculum.of(experiment, needs_human)
        experiment = _spelt_out(experiment, settings, curriculum)

        game = curriculum.training[0].lexicon.game
        representation = _representation(experiment, code, game)
        measures = _measures(experiment, curriculum, representation, needed)
        objective = Objective(
            tasks=curriculum.training,
            representation=representation,
            measures=list(measures.values()),
            loss_penalty=experiment.loss_penalty or game.rules.loss_cost,
            rule=_fitness_rule(experiment.objective, measures, code),
            threads=threads or available_threads(),
        )

        starts = start_values(experiment.start_from, representation, code, game)
        if len(starts) > experiment.population:
            raise EvolveError("start_from has more genomes than the population has places")
        demand = Demand()

        def require_cases() -> None:
            objective.sampled(experiment.sample, experiment.seed, 0).check_cases(
                settings.population
            )
            demand.has_read = True

        answers = curriculum.training[0].targets.words
        context = RunContext(
            representation=representation,
            measures=measures,
            code=code,
            starts=starts,
            game=game,
            answers=answers,
            require_cases=require_cases,
            seed=experiment.seed,
            budget=experiment.budget,
        )
        algorithm = _algorithm(kind, experiment, settings, context)
        archive = archive_of(algorithm)
        if archive is not None:
            _check_archive(archive, experiment, curriculum, measures)
        target_check = target_check_for(algorithm, experiment, curriculum, needs_human)
        evolution = Evolution(
            algorithm,
            objective,
            experiment.seed,
            experiment.sample,
            starts,
            target_check,
            demand,
        )
        check_comparable(evolution, experiment)
        _check_sign_of_target(experiment.target_fitness, measures.get(experiment.objective or ""))
        steps = steps_of(algorithm, type(representation))
        return cls(experiment, curriculum, code, evolution, steps)

    @property
    def objective(self) -> Objective:
        """The objective on the full set of training targets."""
        return self.evolution.objective

    @property
    def representation(self) -> Representation:
        """What a genome is."""
        return self.objective.representation

    @property
    def user_breeders(self) -> list[str]:
        """The code that has a part in making agents, and that may remember its calls."""
        experiment = self.experiment
        own = [name for name in experiment.operator_references if name in self.code.user_references]
        if experiment.algorithm in self.code:
            own.append(experiment.algorithm)
        if self.representation.breeds_with_user_code:
            own.append(experiment.family)
        return own

    def validation_objective(self) -> Objective:
        """Return the objective on the validation tasks: their mean cost, whatever the fitness."""
        measures = usual_measures(self.experiment.rules)
        return replace(
            self.objective, tasks=self.curriculum.validation, measures=measures, rule=None
        )

    def as_stored(self, facts: Facts) -> Self:
        """Return that of a run that has begun, with the measures and budget that it began with."""
        if budget := facts.get("optimiser_budget"):  # an optimiser may choose its method by that
            algorithm = self.evolution.algorithm
            algorithm.run_context = algorithm.run_context._replace(budget=budget)
        kept = [measure for measure in self.objective.measures if measure.name in facts["measures"]]
        objective = replace(self.objective, measures=kept)
        evolution = replace(self.evolution, objective=objective, rules_since=facts["rules_since"])
        return replace(self, evolution=evolution)

    def play_one_game(self) -> None:
        """Let any one genome play any one target."""
        objective = self.objective
        task = objective.tasks[0]
        one_game = task.against(task.targets.words[:1])
        trial = replace(objective, tasks=[one_game], measures=objective.measures[:1], rule=None)
        trial.measure([self.representation.example()])

    @property
    def fitness_reads_genomes(self) -> bool:
        """Whether the fitness may depend on a measure of the genome, which a baseline lacks."""
        return bool(self.objective.rule and self.representation.measures)

    def measure_entropy(self, *, at_its_best: bool = False) -> Measures:
        """Return the baseline's measures on the training targets, perhaps from its best openers."""
        objective = self.objective
        if self.fitness_reads_genomes:
            objective = replace(objective, rule=None)

        def policy_for(task: Task) -> Policy:
            best = best_opener(task.opener) if at_its_best else None
            opening = replace(task, opener=best or forced_word(task.opener))
            return objective.as_played(BASELINES["entropy"](task.lexicon), opening)

        return objective.measure_one(policy_for)


def declares_settings(kind: type[Algorithm]) -> bool:
    """An algorithm that declares no settings is given the whole experiment."""
    return kind.Settings is not AlgorithmSettings


def _measures_needed(kind: type[Algorithm], settings: AlgorithmSettings) -> list[str]:
    """Return the measures that an algorithm reads, with the cells of its class's archive."""
    archive = archive_of(kind)
    cells = [] if archive is None else archive.keys.cells
    return [*settings.measures_needed(), *cells]


def _needs_human(experiment: Experiment, of_the_algorithm: Sequence[str]) -> bool:
    needed = {*of_the_algorithm, experiment.objective}
    return any(each.needs_human for each in usual_measures(experiment.rules) if each.name in needed)


def _spelt_out(
    experiment: Experiment, settings: AlgorithmSettings, curriculum: Curriculum
) -> Experiment:
    """Fill in what was left open, so that a later default cannot change a stored run."""
    declared = dict(settings) | dict(experiment.family_settings())
    changes = {key: value for key, value in declared.items() if isinstance(value, _FITS_A_FILE)}
    if isinstance(settings, BreedingKeys) and settings.crossover_rate is None:
        usual_rate = representation_of(experiment.family).usual_crossover_rate
        if usual_rate is not None and not settings.crossover:
            changes["crossover_rate"] = usual_rate
    changes["loss_penalty"] = experiment.loss_penalty or experiment.rules.loss_cost
    if opener := checked_opener(curriculum.game, experiment.opener):
        changes["opener"] = opener
    if not experiment.games and not any(task.human for task in curriculum.training):
        changes["human_share"] = 0
    return experiment.with_settings(changes)


def _representation(experiment: Experiment, code: Code, game: Game) -> Representation:
    representation = new_representation(experiment, code, game)
    representation.check_searchable()
    taken = {*AGENT_COLUMNS, *(measure.name for measure in usual_measures(experiment.rules))}
    for gene in representation.genes:
        if gene.name in taken:
            raise EvolveError(f"the name {gene.name!r} is taken; give your feature or gene another")
    if experiment.instance and representation.grid is None:
        raise EvolveError(f"instance warps ranges, and the family {experiment.family} has none")
    if experiment.own_instance and representation.grid:
        names = [gene.name for gene in representation.genes]
        representation.grid = representation.grid.warped(experiment.own_instance, names)
    return representation


def _algorithm(
    kind: type[Algorithm],
    experiment: Experiment,
    settings: AlgorithmSettings,
    context: RunContext,
) -> Algorithm:
    if not declares_settings(kind):
        settings = experiment
    with blamed(f"the algorithm {kind.__name__!r} cannot start"):
        algorithm = kind(settings, context.representation.dimensions)
        algorithm.run_context = context
        if isinstance(algorithm, Breeder):
            algorithm.breeding = Breeding(algorithm.settings, context.representation, context.code)
        algorithm.prepare_run()
    return algorithm


def _check_archive(
    archive: Archive, experiment: Experiment, curriculum: Curriculum, measures: dict[str, Measure]
) -> None:
    archive.check(measures, plays_human=any(task.human for task in curriculum.training))
    if len(archive):
        raise EvolveError(
            f"the archive of {experiment.algorithm} holds agents already; "
            "make a new one for each run"
        )


def _measures(
    experiment: Experiment,
    curriculum: Curriculum,
    representation: Representation,
    needed: Sequence[str],
) -> dict[str, Measure]:
    measures = {measure.name: measure for measure in usual_measures(experiment.rules)}
    measures |= {name: measure_of_genomes(name, of) for name, of in representation.measures.items()}
    several_games = by_name(curriculum.training) if experiment.games else []
    for first, *_ in several_games:
        for measure in measures_of_game(first.name):
            if measures.setdefault(measure.name, measure) is not measure:
                raise EvolveError(f"games: the name {first.name!r} is taken; choose another")
    for name in needed:
        if name not in measures:
            raise EvolveError(unknown("measure", name, measures))
    return measures


def _check_sign_of_target(target: float | None, objective: Measure | None) -> None:
    if target is not None and target > 0 and objective and objective.better == Better.HIGHER:
        raise EvolveError(
            f"more {objective.name} is better, so fitness is minus that; "
            f"write target_fitness = {-target:g}"
        )


def _fitness_rule(name: str | None, measures: dict[str, Measure], code: Code) -> FitnessRule | None:
    if name is None:
        return None
    if name in code:
        return by_function(code[name])
    if name not in measures:
        raise EvolveError(f"objective: {unknown('measure', name, measures)}")
    measures[name].check_direction("objective")
    return by_measure(measures[name])
