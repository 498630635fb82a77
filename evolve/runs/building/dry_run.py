"""Trying a new run's objective and operators before anything is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evolve.errors import EvolveError, located
from evolve.notices import collecting_notices, notify
from evolve.runs.building.problem import Problem
from evolve.search.measures import Measures
from evolve.search.objective import Objective
from evolve.search.operators import OPERATOR_KEYS, reference_in, selection_fault
from evolve.usercode.code import Code
from evolve.usercode.functions import LIBRARY, UserModule, split
from evolve.usercode.modules import local_files


@dataclass(frozen=True)
class _StandIn(Objective):
    """Plays nothing, and scores agents a little worse than a model, each than the one before."""

    model: Measures | None = None

    def measure(self, genomes: Sequence[Any]) -> list[Measures]:
        model = Measures(self.model or {})
        return [Measures(model, fitness=model.fitness + n / 1000) for n in range(len(genomes))]


def dry_run(problem: Problem, *, own_operators: bool) -> None:
    """Breed two generations with copies of the code, and so raise what the real ones would.

    A study leaves its users' `own_operators` to its workers, where a crash costs only one run.
    """
    experiment, code = problem.experiment, problem.code
    fault = selection_fault(experiment.declared_keys.get("selection"))
    if fault and fault.is_refused:
        raise EvolveError(fault.text)
    _check_imports_from_copies(code)
    named = [reference_in(experiment.declared_keys.get(key)) for key in OPERATOR_KEYS]
    operators = [code[name] for name in named if isinstance(name, str) and name in code]
    breeds = bool(operators) and experiment.algorithm not in code
    breeds &= own_operators or all(operator.version == LIBRARY for operator in operators)
    if not breeds and experiment.objective not in code:
        return
    with collecting_notices():  # they have been given once already
        spare = Problem.of(experiment, code.as_it_was(), problem.objective.threads)
    model = spare.measure_entropy()
    model |= dict.fromkeys(spare.representation.measures, 1.0)
    if spare.objective.rule:
        spare.objective.rule(model)
    stand_in = _StandIn(**vars(spare.objective), model=model)
    if breeds:
        evolution = replace(spare.evolution, objective=stand_in)
        first, second = (evolution.after(evolution.after(None)).agents for _ in range(2))
        if first != second and not type(evolution.algorithm)._keeps_old_scores:
            notify(
                "An operator remembers its calls, or has a random generator of its own, so this "
                "run cannot be resumed. Draw from random and numpy.random, which are seeded."
            )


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
