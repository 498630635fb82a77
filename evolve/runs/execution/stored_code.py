"""Finding the code of a stored run again, and checking it by what it does."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from evolve.errors import DamageError, EvolveError
from evolve.notices import collecting_notices, notify
from evolve.runs.building.problem import Problem
from evolve.runs.execution.starting import check_same_run
from evolve.runs.settings.experiment import Experiment
from evolve.search.evolution import Generation
from evolve.storage.checks import first_unlike_generation
from evolve.storage.opening import has_store, reading
from evolve.storage.store import Store
from evolve.usercode import loaded
from evolve.usercode.code import Code, import_code
from evolve.usercode.copying import by_value
from evolve.usercode.functions import IN_MEMORY, UserFunction, reference_of, split
from evolve.usercode.modules import hash_of, local_files
from evolve.usercode.record import CodeRecord


class _BreedsOtherwiseError(EvolveError):
    """The code gives the stored scores, but not the stored children."""


class _Replay(NamedTuple):
    """Some code, the copy of it that made stored generations again, and how that failed."""

    code: Code
    used_copy: Code
    failure: EvolveError | None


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
    replays = [_replay(folder, experiment, code) for code in choices]
    if _are_several(replays):
        replays = [_replay(folder, experiment, each.code, whole=True) for each in replays]
    if _are_several(replays):
        raise _cannot_tell(replays[0].code.user_references)
    code = _chosen(replays, is_older_folder=record.id is None)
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
    for code in choices:
        failure = _replay(folder, experiment, code).failure
        if failure is None or isinstance(failure, _BreedsOtherwiseError):
            return code
    raise EvolveError(f"the code that is loaded does not give the scores that {folder} has stored")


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
            _check_if_never_called(folder, experiment, reference, options[reference])
    on_disk = [reference for reference in experiment.references if reference not in options]
    for reference, function in import_code(on_disk, _search_path(folder)).items():
        if record.versions.get(reference, function.version) != function.version:
            raise _changed(folder, [reference], "")
        # The program may have set a value in the module, and can hand such a function over again.
        again = [each for each in loaded.plugins_named(reference) if each.is_handed_over]
        options[reference] = [*again, function]
        if reference in record.handed_over:
            _check_if_never_called(folder, experiment, reference, [function])
    return loaded.combinations(options)


def _defined_again(reference: str, known: Mapping[str, UserFunction]) -> list[UserFunction]:
    """A closure, a partial or a lambda may stand under any name in its module."""
    module, name = split(reference)
    values = list(getattr(sys.modules.get(module), "__dict__", {}).values())
    values += vars(sys.modules["__main__"]).values()
    namesakes = [
        UserFunction.handed_over(value)
        for value in values
        if callable(value) and split(reference_of(value)) == (module, name)
    ]
    taken = {function.original_id for function in known.values()}
    found = {
        function.original_id: function
        for function in loaded.plugins_named(reference) or namesakes
        if function.original_id not in taken
    }.values()
    if not found:
        raise EvolveError(
            f"cannot resume without {name!r} as it was in the notebook or script that began this. "
            "Define it again, unchanged and with the same values for all that it reads, and call "
            "evolve.resume there"
        )
    return [replace(function, reference=reference) for function in found]


def _check_if_never_called(
    folder: Path, experiment: Experiment, reference: str, functions: list[UserFunction]
) -> None:
    """No replay can check a function that the stored generations did not call."""
    generations = 0
    if has_store(folder):
        with reading(folder) as store:
            generations = len(store)
    if generations >= (1 if reference in experiment.scoring_references else 2):
        return
    if len(functions) > 1:
        raise _cannot_tell([reference])
    notify(
        f"No stored generation shows that {functions[0].name!r} is as it was, with the same values "
        "for all that it reads."
    )


def _cannot_tell(references: list[str]) -> EvolveError:
    names = " or ".join(repr(split(reference)[1]) for reference in references)
    return EvolveError(
        f"cannot resume: several functions here are named {names}, and no stored generation "
        "shows which is meant. Define only that one, or start anew"
    )


def _are_several(replays: list[_Replay]) -> bool:
    """Say whether look-alikes from memory have passed that are not copies of one another."""
    passed = [each.code.as_it_was() for each in replays if each.failure is None]
    in_memory = [[f.function for f in code.values() if f.version == IN_MEMORY] for code in passed]
    return len(set(map(by_value, in_memory))) > 1


def _chosen(replays: list[_Replay], *, is_older_folder: bool) -> Code:
    """Older releases let an operator remember its calls, and began afresh on each resume."""
    for code, used_copy, failure in replays:
        if failure is None:
            # Whatever a function remembers of those generations, the next ones need.
            return code if is_older_folder else used_copy
    code, _, failure = replays[0]
    assert failure is not None
    if is_older_folder and len(replays) == 1 and isinstance(failure, _BreedsOtherwiseError):
        notify(
            "This run's code no longer breeds its last generations as they are stored: it has "
            "changed, or it remembers its calls. The run goes on with it."
        )
        return code
    raise failure


def _replay(folder: Path, experiment: Experiment, code: Code, *, whole: bool = False) -> _Replay:
    copy = code.as_it_was()
    try:
        _check_generations(folder, experiment, copy, whole=whole)
    except DamageError:
        raise
    except EvolveError as failure:
        return _Replay(code, copy, failure)
    return _Replay(code, copy, None)


def _check_generations(folder: Path, experiment: Experiment, code: Code, *, whole: bool) -> None:
    """Make the last stored generations again, or all, and refuse a difference."""
    if not code.user_references or not has_store(folder):
        return
    with reading(folder) as store, collecting_notices():
        if not len(store):
            return
        problem = Problem.of(experiment, code).measuring(store.facts()["measures"])
        if unlike := first_unlike_generation(store, problem.evolution, whole=whole):
            check_same_run(store, problem)
            _blame(folder, problem, unlike, store)


def _blame(folder: Path, problem: Problem, stored: Generation, store: Store) -> None:
    """Name the code that made a generation differ. CMA-ES on another machine is no one's fault."""
    scoring = [
        name
        for name in problem.code.user_references
        if name in problem.experiment.scoring_references
    ]
    breeding = [name for name in problem.code.user_references if name not in scoring]
    if problem.representation.breeds_with_user_code:
        breeding.append(problem.experiment.family)
    if scoring:
        again = problem.evolution.objective_in(stored.number, stored.targets).measure(
            stored.genomes
        )
        if [each.fitness for each in again] != [agent.measures.fitness for agent in stored.agents]:
            with store.doubting_changes():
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
        f"cannot resume without {split(references[0])[1]!r} as it was in {folder}: the code of "
        f"{', '.join(map(repr, references))}{detail} has changed since the run began. Undo the "
        "change, or start a new run with start_from"
    )
