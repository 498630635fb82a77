"""Finding the code of a stored run again, and checking it by what it does."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from evolve.errors import DamageError, EvolveError
from evolve.ledger import STORE_FILE
from evolve.notices import collecting_notices, notify
from evolve.runs.agreement import doubting_unchecked, refuse_other_inputs
from evolve.runs.experiment import Experiment
from evolve.runs.problem import Problem
from evolve.runs.store import Store
from evolve.search.evolution import Generation
from evolve.usercode import loaded
from evolve.usercode.code import Code, import_code
from evolve.usercode.functions import IN_MEMORY, UserFunction, reference_of, split
from evolve.usercode.modules import hash_of, local_files
from evolve.usercode.record import CodeRecord

REPLAYED_GENERATIONS = 3


class _BreedsOtherwiseError(EvolveError):
    """The code gives the stored scores, but not the stored children."""


def code_to_resume(
    folder: Path, experiment: Experiment, known: Mapping[str, UserFunction] = {}
) -> Code:
    """Return the code that a run or a study's arm began with, or refuse. This imports it.

    `known` are the study's handed-over functions, as far as they have been found already.
    """
    if not experiment.references:
        return Code()
    record = CodeRecord.read(folder)
    _refuse_changed_files(folder, record)
    choices = _choices(folder, experiment, record, known)
    code = _first_that_replays(folder, experiment, choices, is_older=record.id is None)
    loaded.keep(code, record.id or folder.resolve())
    return code


def code_to_play(folder: Path, experiment: Experiment) -> Code:
    """Return a run's code from what this process has already, or refuse. This never imports."""
    if not experiment.references:
        return Code()
    record = CodeRecord.read(folder)
    if kept := record.kept_code():
        return kept
    choices = loaded.loaded_choices(
        {reference: record.versions.get(reference) for reference in experiment.references}
    )
    with collecting_notices():
        return _first_that_replays(folder, experiment, choices, is_older=True)


def _refuse_changed_files(folder: Path, record: CodeRecord) -> None:
    """A changed file is refused before it is run."""
    for reference, version in record.versions.items():
        files = local_files(split(reference)[0], _search_path(folder))
        if files and version != IN_MEMORY and hash_of(files) != version:
            raise _changed(folder, [reference], f" ({', '.join(map(str, files))})")


def _choices(
    folder: Path, experiment: Experiment, record: CodeRecord, known: Mapping[str, UserFunction]
) -> Iterator[Code]:
    """Yield what may be the folder's code: its own copies, or else what has the same names."""
    at_hand = {**(record.kept_code() or {}), **known}
    options = {}
    for reference in experiment.references:
        if reference in at_hand and at_hand[reference].is_handed_over:
            options[reference] = [at_hand[reference]]
        elif record.versions.get(reference) == IN_MEMORY or split(reference)[0] == "__main__":
            options[reference] = _defined_again(reference, known)
            if not _has_been_called(folder, experiment, reference):
                options[reference] = [_the_only_one(options[reference])]
    on_disk = [reference for reference in experiment.references if reference not in options]
    for reference, function in import_code(on_disk, _search_path(folder)).items():
        if record.versions.get(reference, function.version) != function.version:
            raise _changed(folder, [reference], "")
        # The program may have set a value in the module, and can hand such a function over again.
        again = [each for each in loaded.plugins_named(reference) if each.is_handed_over]
        options[reference] = [function, *again]
    return loaded.combinations(options)


def _defined_again(reference: str, known: Mapping[str, UserFunction]) -> list[UserFunction]:
    """A closure, a partial or a lambda may stand under any name in its module."""
    module, name = split(reference)
    values = list(getattr(sys.modules.get(module), "__dict__", {}).values())
    values += vars(sys.modules["__main__"]).values()
    namesakes = {
        id(value): UserFunction.handed_over(value)
        for value in values
        if callable(value) and split(reference_of(value)) == (module, name)
        if not any(value is other.function for other in known.values())
    }
    found = loaded.plugins_named(reference) or list(namesakes.values())
    if not found:
        raise EvolveError(
            f"cannot resume without {name!r} as it was in the notebook or script that began this. "
            "Define it again, unchanged and with the same values for all that it reads, and call "
            "evolve.resume there"
        )
    return [replace(function, reference=reference) for function in found]


def _has_been_called(folder: Path, experiment: Experiment, reference: str) -> bool:
    """Scoring begins in the first generation, and breeding in the second."""
    if not (folder / STORE_FILE).is_file():
        return False
    with Store.open(folder / STORE_FILE) as store:
        return len(store.ledger) >= (1 if reference in experiment.scoring_references else 2)


def _the_only_one(functions: list[UserFunction]) -> UserFunction:
    name = functions[0].name
    if len(functions) > 1:
        raise EvolveError(
            f"cannot resume: {len(functions)} functions here are named {name!r}, and no stored "
            "generation shows which one is meant. Define only that one, or start anew"
        )
    notify(f"{name!r} has been defined again, and no stored generation shows that it is the same.")
    return functions[0]


def _first_that_replays(
    folder: Path, experiment: Experiment, choices: Iterable[Code], *, is_older: bool
) -> Code:
    """Older releases let an operator remember its calls, so their breeding need not repeat."""
    failures: list[tuple[Code, EvolveError]] = []
    for code in choices:
        replayed = code.as_it_was()
        try:
            _replay(folder, experiment, replayed)
        except DamageError:
            raise
        except EvolveError as error:
            failures.append((code, error))
        else:
            # Whatever a function remembers of those generations, the next ones need.
            return code if is_older else replayed
    code, failure = failures[0]
    if is_older and len(failures) == 1 and isinstance(failure, _BreedsOtherwiseError):
        notify(
            "This run's code no longer breeds its last generations as they are stored: it has "
            "changed, or it remembers its calls. The run goes on with it."
        )
        return code
    raise failure


def _replay(folder: Path, experiment: Experiment, code: Code) -> None:
    """Make the last stored generations again, and refuse a difference."""
    if not code.own or not (folder / STORE_FILE).is_file():
        return
    with Store.open(folder / STORE_FILE) as store, collecting_notices():
        done = len(store.ledger)
        if not done:
            return
        problem = Problem.of(experiment, code).measuring(store.measures)
        first = max(done - REPLAYED_GENERATIONS, 0)
        evolution = problem.evolution
        evolution.algorithm._recall(stored.agents for stored in store.generations(0, first))
        before = next(store.generations(first - 1, first)) if first else None
        for stored in store.generations(first):
            if _outline(evolution.after(before)) != _outline(stored):
                refuse_other_inputs(folder, problem, store)
                _blame(folder, problem, stored, store)
                return
            before = stored


def _outline(generation: Generation) -> list[object]:
    return [(list(agent), agent.fate, agent.measures["fitness"]) for agent in generation.agents]


def _blame(folder: Path, problem: Problem, stored: Generation, store: Store) -> None:
    """Name the code that made a generation differ. CMA-ES on another machine is no one's fault."""
    scoring = [name for name in problem.code.own if name in problem.experiment.scoring_references]
    breeding = [name for name in problem.code.own if name not in scoring]
    if scoring:
        again = problem.evolution.objective_in(stored.number).measure(stored.genomes)
        if [each.fitness for each in again] != [agent.measures.fitness for agent in stored.agents]:
            with doubting_unchecked(store):
                raise _changed(folder, scoring, ", or a value that it reads,")
    if breeding:
        error = _changed(folder, breeding, ", or a value that it reads,")
        raise _BreedsOtherwiseError(
            f"{error}. Code that remembers its calls, or has a random generator of its own, "
            "cannot be resumed"
        )


def _search_path(folder: Path) -> list[Path]:
    return [folder / loaded.CODE_FOLDER, Path.cwd()]


def _changed(folder: Path, references: list[str], detail: str) -> EvolveError:
    return EvolveError(
        f"{folder}: the code of {', '.join(map(repr, references))}{detail} has changed since the "
        "run began. Undo the change, or start a new run with start_from"
    )
