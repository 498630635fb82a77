"""Building a search from its four parts. Every mistake in an experiment shows here, before work."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from evolve.errors import EvolveError, unknown
from evolve.notices import notify
from evolve.processes import available_threads
from evolve.representations import representation_of
from evolve.representations.base import Representation
from evolve.runs.building.curriculum import Curriculum
from evolve.runs.building.revisions import REVISIONS, older_faults
from evolve.runs.building.starts import start_values
from evolve.runs.settings.experiment import FAMILY_KEYS, Experiment
from evolve.search.agents import AGENT_COLUMNS
from evolve.search.algorithms import find_algorithm
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings, Parts
from evolve.search.breeding import BreedingKeys
from evolve.search.evolution import Evolution
from evolve.search.measures import MEASURES, Measure, Measures, measure_of_genomes, measures_of_game
from evolve.search.objective import FitnessRule, Objective, by_function, by_measure
from evolve.search.operators import TO_DO_WITHOUT
from evolve.search.tasks import by_name
from evolve.solvers.baselines import BASELINES
from evolve.usercode.code import Code
from evolve.usercode.failures import blamed
from evolve.wordle.words import LETTER_RULES

MAX_THREADS = 1024


@dataclass(frozen=True)
class Problem:
    """An experiment made ready: a representation, an objective, an algorithm and code."""

    experiment: Experiment  # with the algorithm's defaults spelt out
    curriculum: Curriculum
    code: Code
    evolution: Evolution

    @classmethod
    def of(cls, experiment: Experiment, code: Code, threads: int | None = None) -> Self:
        """Check and build everything."""
        if threads is not None and not 1 <= threads <= MAX_THREADS:
            raise EvolveError(f"threads must be 1 to {MAX_THREADS}, not {threads}")
        kind = find_algorithm(experiment.algorithm, code)
        number = experiment.revision_for(kind)
        revision = REVISIONS[number]
        kind = revision.algorithms.get(experiment.algorithm, kind)
        for fault in older_faults(experiment, number):
            notify(fault)
        settings = experiment.settings_for(kind)
        if experiment.sample and kind._keeps_old_scores:
            raise EvolveError(
                f"{experiment.algorithm} never scores an agent again, so it would keep those "
                "with a lucky sample; leave sample unset"
            )
        needed = {*settings.measures_needed(), experiment.objective}
        needs_human = any(measure.needs_human for measure in MEASURES if measure.name in needed)
        curriculum = Curriculum.of(experiment, needs_human, revision)
        experiment = _settled(experiment, settings, curriculum)

        game = curriculum.training[0].lexicon.game
        representation = representation_of(experiment.family)(experiment, code, game)
        representation.check_searchable()
        if taken := {gene.name for gene in representation.genes} & set(AGENT_COLUMNS):
            raise EvolveError(f"the name {min(taken)!r} is taken; give your feature another")

        measures = _measures(experiment, curriculum, representation, settings.measures_needed())
        objective = Objective(
            tasks=curriculum.training,
            representation=representation,
            measures=list(measures.values()),
            loss_penalty=experiment.loss_penalty,
            rule=_fitness_rule(experiment.objective, measures, code),
            threads=threads or available_threads(),
        )

        starts = start_values(experiment.start_from, representation, code, game)
        if len(starts) > experiment.population:
            raise EvolveError("start_from has more genomes than the population has places")
        with blamed(f"the algorithm {kind.__name__!r} cannot start"):
            algorithm = kind(settings if _declares(kind) else experiment, representation.dimensions)
        algorithm._join(Parts(representation, measures, code, starts, revision.breeding))
        evolution = Evolution(algorithm, objective, experiment.seed, experiment.sample, starts)
        return cls(experiment, curriculum, code, evolution)

    @property
    def objective(self) -> Objective:
        """The objective on the full set of training targets."""
        return self.evolution.objective

    @property
    def representation(self) -> Representation:
        """What a genome is."""
        return self.objective.representation

    def validating(self) -> Objective:
        """Return the objective on the validation tasks: their mean cost, whatever the fitness."""
        return replace(
            self.objective, tasks=self.curriculum.validation, measures=MEASURES, rule=None
        )

    def measuring(self, names: Collection[str]) -> Self:
        """Return the problem with only the measures that a stored run began with."""
        kept = [measure for measure in self.objective.measures if measure.name in names]
        objective = replace(self.objective, measures=kept)
        return replace(self, evolution=replace(self.evolution, objective=objective))

    def measure_entropy(self) -> Measures:
        """Return the baseline's measures on the training targets."""
        objective = self.objective
        if self.representation.measures:  # a fitness that reads those means nothing for a baseline
            objective = replace(objective, rule=None)
        return objective.measure_team(BASELINES["entropy"])[0]

    def unused(self, asked: Collection[str]) -> Iterator[str]:
        """Yield a notice for each of the keys `asked` for that has no effect."""
        algorithm, experiment = self.evolution.algorithm, self.experiment
        if experiment.objective not in (None, "cost", "fitness", *self.code):
            for key in ("loss_penalty", "human_share"):
                if key in asked and getattr(experiment, key):
                    yield f"{key} weighs only in the measure cost, not in {experiment.objective}."
        given = {key: v for key, v in experiment.declared_keys.items() if key in asked}
        for role, advice in TO_DO_WITHOUT.items():
            if role in given and given[role] is None:
                yield f"With {role} unset, the built-in {role} is used; {advice}."
        keys = [key for key in given if given[key] is not None and key != "revision"]
        kind = type(self.representation)
        others = (
            FAMILY_KEYS.keys()
            - kind.Settings.model_fields.keys()
            - algorithm.Settings.model_fields.keys()
        )
        if foreign := [key for key in keys if key in others or key in kind.ignores]:
            yield f"The family {experiment.family} does not use {', '.join(foreign)}."
        if not _declares(type(algorithm)):
            return
        keys = [key for key in keys if key not in foreign]
        if foreign := [
            key for key in keys if key not in {*algorithm.Settings.model_fields, *FAMILY_KEYS}
        ]:
            yield f"The algorithm {experiment.algorithm} does not use {', '.join(foreign)}."
        for key, cause in algorithm.settings.overridden().items():
            if key in keys and key not in foreign:
                yield f"{key} is not used, because of how {cause} is set."
        for key, onset in algorithm.settings._onsets().items():
            if key in keys and experiment.is_complete(*onset):
                yield f"{key} waits for generation {onset.generations}, but the run ends before it."


def _declares(kind: type[Algorithm]) -> bool:
    """An algorithm that declares no settings is given the whole experiment."""
    return kind.Settings is not AlgorithmSettings


def _settled(
    experiment: Experiment, settings: AlgorithmSettings, curriculum: Curriculum
) -> Experiment:
    """Spell out what was left open, so that a later default cannot change a stored run."""
    own = experiment.family_settings()
    storable = (bool, int, float, str, list)
    changes: dict[str, Any] = {key: v for key, v in (*settings, *own) if isinstance(v, storable)}
    if isinstance(settings, BreedingKeys) and settings.crossover_rate is None:
        usual = representation_of(experiment.family).usual_crossover_rate
        if usual is not None and not settings.crossover:
            changes["crossover_rate"] = usual
    changes["letter_rules"] = experiment.letter_rules or LETTER_RULES
    if experiment.opener is not None:
        changes["opener"] = curriculum.training[0].lexicon.game.word(experiment.opener)
    if not experiment.games and not any(task.human for task in curriculum.training):
        changes["human_share"] = 0
    return experiment.with_settings(changes)


def _measures(
    experiment: Experiment,
    curriculum: Curriculum,
    representation: Representation,
    needed: Sequence[str],
) -> dict[str, Measure]:
    measures = {measure.name: measure for measure in MEASURES}
    measures |= {name: measure_of_genomes(name, of) for name, of in representation.measures.items()}
    for first, *_ in by_name(curriculum.training) if experiment.games else ():
        for measure in measures_of_game(first.name):
            if measures.setdefault(measure.name, measure) is not measure:
                raise EvolveError(f"games: the name {first.name!r} is taken; choose another")
    for name in needed:
        if name not in measures:
            raise EvolveError(unknown("measure", name, measures))
    return measures


def _fitness_rule(name: str | None, measures: dict[str, Measure], code: Code) -> FitnessRule | None:
    if name is None:
        return None
    if name in code:
        return by_function(code[name])
    if name not in measures:
        raise EvolveError(f"objective: {unknown('measure', name, measures)}")
    measures[name].check_direction("objective")
    return by_measure(measures[name])
