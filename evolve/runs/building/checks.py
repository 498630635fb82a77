"""Checking a new run before anything is written: trying its code, and naming unused settings."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from evolve.agents.families.own_scores import ScoredPolicy
from evolve.agents.usercode.code import Code
from evolve.agents.usercode.functions import UserModule, split
from evolve.agents.usercode.modules import local_files
from evolve.arrays import Floats
from evolve.errors import EvolveError, located
from evolve.games.game import NO_FREQUENCIES
from evolve.notices import collecting_notices, notify
from evolve.runs.building.assembly import Assembly, declares_settings
from evolve.runs.settings.experiment import FAMILY_KEYS, Experiment
from evolve.search.agents import Agent
from evolve.search.measures import Measures
from evolve.search.objective import Objective
from evolve.search.operators import LEXICASE, TO_DO_WITHOUT, selection_fault


@dataclass(frozen=True)
class _MadeUpScores(Objective):
    """Plays nothing. The first agent scores as `sample` does, and each next one a little worse."""

    sample: Measures | None = None

    def measure(self, genomes: Sequence[Any]) -> list[Measures]:
        sample = Measures(self.sample or {})
        return [Measures(sample, fitness=sample.fitness + n / 1000) for n in range(len(genomes))]

    def measure_cases(self, genomes: Sequence[Any]) -> tuple[list[Measures], Floats]:
        self.check_cases(len(genomes))
        costs = np.random.default_rng(0).integers(2, 6, (len(genomes), self.case_count))
        return self.measure(genomes), costs.astype(np.float64)


def unused_keys(assembly: Assembly, user_keys: Collection[str]) -> Iterator[str]:
    """Yield a notice for each key that the user set and that has no effect."""
    yield from _beside_the_objective(assembly, user_keys)
    sample = assembly.experiment.sample
    if sample and all(sample >= task.targets.games for task in assembly.curriculum.training):
        yield f"sample = {sample} leaves no word out, so every generation plays them all."
    given = {
        key: value for key, value in assembly.experiment.declared_keys.items() if key in user_keys
    }
    for role, advice in TO_DO_WITHOUT.items():
        if role in given and given[role] is None:
            yield f"With {role} unset, the built-in {role} is used; {advice}."
    keys = [key for key in given if given[key] is not None]
    ignored = [key for key in keys if _family_ignores(assembly, key)]
    if ignored:
        yield f"The family {assembly.experiment.family} does not use {', '.join(ignored)}."
    yield from _of_the_algorithm(assembly, [key for key in keys if key not in ignored])


def dry_run(assembly: Assembly, *, user_operators: bool) -> None:
    """Breed two generations with copies of the code, and so raise what the real ones would.

    `user_operators` says whether to try the operators that the user wrote. A study leaves those
    to its workers, where a crash costs only one run.
    """
    experiment = assembly.experiment
    if fault := selection_fault(experiment.declared_keys.get("selection")):
        raise EvolveError(fault)
    _check_imports_from_copies(assembly.code)
    if assembly.representation.scores_with_user_code:
        _try_scores(_rebuilt(assembly, assembly.code.as_it_was()))
    tries_breeding = _should_try_breeding(assembly, user_operators)
    if not tries_breeding and experiment.objective not in assembly.code:
        return
    code = assembly.code.as_it_was()
    sample = _sample_measures(_rebuilt(assembly, code))
    if tries_breeding:
        first_try = _second_generation(_rebuilt(assembly, code), sample)
        second_try = _second_generation(_rebuilt(assembly, code), sample)
        if first_try != second_try:
            notify(
                "An operator remembers its calls, or has a random generator of its own, so this "
                "run cannot be resumed. Draw from random and numpy.random, which are seeded."
            )


def _try_scores(assembly: Assembly) -> None:
    assembly.play_one_game()
    representation = assembly.representation
    policy = representation.policy(assembly.objective.tasks[0].lexicon, [representation.example()])
    if isinstance(policy, ScoredPolicy) and not policy.scores_rows_alone():
        raise EvolveError(
            f"the score of {assembly.experiment.family!r} changes when other rows are left out. It "
            "must depend only on its own row and the genome: not on a column's mean, nor on chance"
        )


def _should_try_breeding(assembly: Assembly, user_operators: bool) -> bool:
    operators = assembly.experiment.operator_references
    if assembly.representation.breeds_with_user_code:
        operators.append(assembly.experiment.family)
    if not operators or assembly.experiment.algorithm in assembly.code:
        return False
    return user_operators or not set(operators) & set(assembly.code.user_references)


def _rebuilt(assembly: Assembly, code: Code) -> Assembly:
    with collecting_notices():  # they have been given once already
        return Assembly.of(assembly.experiment, code, assembly.objective.threads)


def _sample_measures(assembly: Assembly) -> Measures:
    """Return entropy's measures as if they were an agent's, having tried the objective on them."""
    sample = assembly.measure_entropy()
    sample |= dict.fromkeys(assembly.representation.measures, 1.0)
    if assembly.objective.rule:
        assembly.objective.rule(sample)
    return sample


def _second_generation(assembly: Assembly, sample: Measures) -> list[Agent]:
    objective = _MadeUpScores(**vars(replace(assembly.objective)), sample=sample)
    evolution = replace(assembly.evolution, objective=objective)
    return evolution.after(evolution.after(None)).agents


def _check_imports_from_copies(code: Code) -> None:
    """Refuse a module that would not import from a run's copy, as when it opens a data file."""
    for reference, function in code.items():
        if not function.files or function.is_handed_over:
            continue
        module, _ = split(reference)
        with TemporaryDirectory() as scratch:
            for name, content in function.files.items():
                Path(scratch, name).write_bytes(content)
            with located("a run copies only .py files, and from that copy it"):
                UserModule.load(module, local_files(module, [Path(scratch)]))


def unused_human_share(
    asked: Experiment, assembly: Assembly, user_keys: Collection[str]
) -> Iterator[str]:
    """Yield a notice for each game of digits, if the user `asked` for human targets."""
    shares = [table.human_share for table in asked.games]
    if "human_share" in user_keys:
        shares.append(asked.human_share)
    for task in assembly.curriculum.training if any(shares) else ():
        if not task.lexicon.game.has_frequencies:
            whose = f"The human_share of {task.name}" if asked.games else "human_share"
            yield f"{whose} is 0, because {NO_FREQUENCIES}."


def _beside_the_objective(assembly: Assembly, user_keys: Collection[str]) -> Iterator[str]:
    objective = assembly.experiment.objective
    uses_lexicase = assembly.experiment.declared_keys.get("selection") in LEXICASE
    if uses_lexicase and objective not in (None, "cost", "fitness"):
        yield (
            f"The objective {objective} picks only the elites and the champion. Lexicase picks "
            "parents by their cases, in which a loss costs loss_penalty."
        )
        return
    if objective in (None, "cost", "fitness", *assembly.code):
        return
    for key in ("loss_penalty", "human_share"):
        if key in user_keys and getattr(assembly.experiment, key):
            yield f"{key} weighs only in the measure cost, not in {objective}."


def _family_ignores(assembly: Assembly, key: str) -> bool:
    if key in assembly.representation.ignores:
        return True
    takers = (assembly.representation.Settings, assembly.evolution.algorithm.Settings)
    return key in FAMILY_KEYS and not any(key in model.model_fields for model in takers)


def _of_the_algorithm(assembly: Assembly, keys: list[str]) -> Iterator[str]:
    experiment = assembly.experiment
    algorithm = assembly.evolution.algorithm
    if not declares_settings(type(algorithm)):  # it may read any key
        return
    taken = [key for key in keys if key in algorithm.Settings.model_fields]
    if others := [key for key in keys if key not in taken and key not in FAMILY_KEYS]:
        yield f"The algorithm {experiment.algorithm} does not use {', '.join(others)}."
    for key, cause in algorithm.settings.overridden().items():
        if key == "mutation_scale" and key in taken:
            yield f"{key} is not used, except to start agent.strategy, because {cause} is set."
        elif key in taken:
            yield f"{key} is not used, because of how {cause} is set."
    for key, onset in algorithm.settings.late_keys().items():
        if key in taken and experiment.is_complete(onset.generation, onset.evaluations):
            yield f"{key} waits for generation {onset.generation}, but the run ends before it."
