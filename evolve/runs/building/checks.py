"""Checking a new run before anything is written, by trying its code."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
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
from evolve.notices import collecting_notices, notify
from evolve.runs.building.assembly import Assembly
from evolve.runs.solvers.genome import Genome
from evolve.runs.solvers.genome_solver import genome_solver
from evolve.search.agents import Agent
from evolve.search.measures import Measures
from evolve.search.objective import Objective
from evolve.search.operators import selection_fault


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


def dry_run(assembly: Assembly, *, user_operators: bool) -> None:
    """Breed two generations with copies of the code, and so raise what the real ones would.

    `user_operators` says whether to try the operators that the user wrote. A study leaves those
    to its workers, where a crash costs only one run.
    """
    experiment = assembly.experiment
    if fault := selection_fault(experiment.declared_keys.get("selection")):
        raise EvolveError(fault)
    _check_imports_from_copies(assembly.code)
    _try_tests(assembly)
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
                "An operator remembers its calls, or has a random generator of its own. Unless "
                "that is seeded, this run cannot be repeated or resumed."
            )


def _try_tests(assembly: Assembly) -> None:
    """A family that cannot play a test game would otherwise fail only after the whole search."""
    if not assembly.curriculum.test:
        return
    trial = _rebuilt(assembly, assembly.code.as_it_was())
    example = Genome.of(trial.representation, trial.representation.example(), trial.code)
    solver = replace(genome_solver(example, "test", trial.code), opener=None, look_ahead=1)
    for task in trial.curriculum.test:
        solver.policy(task.lexicon.game)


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
    real = {each.name: getattr(assembly.objective, each.name) for each in fields(Objective)}
    objective = _MadeUpScores(**real, sample=sample)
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
