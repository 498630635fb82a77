"""Finding the code of a stored run again, and checking it by what it does."""

import sys
from collections.abc import Collection
from pathlib import Path

from evolve.agents.usercode import loaded
from evolve.agents.usercode.code import Code, import_code
from evolve.agents.usercode.functions import (
    IN_MEMORY,
    UserFunction,
    reference_of,
    split,
    stored_name,
)
from evolve.agents.usercode.modules import hash_of, local_files
from evolve.agents.usercode.record import CodeRecord
from evolve.errors import EvolveError
from evolve.notices import collecting_notices
from evolve.runs.building.assembly import Assembly
from evolve.runs.execution.catching_up import catch_up
from evolve.runs.execution.starting import check_same_run
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import stored_experiment
from evolve.runs.solvers.game_settings import EXPERIMENT_FILE
from evolve.runs.storage import checks
from evolve.runs.storage.migrations import code_versions
from evolve.runs.storage.opening import has_store, reading


def code_to_resume(folder: Path, experiment: Experiment, verified: Collection[str] = ()) -> Code:
    """Return the code that a run or a study's arm began with, or refuse. This never imports.

    The `verified` functions have already passed this check, in another arm of the study.
    """
    if not experiment.references:
        return Code()
    record = CodeRecord.read(folder)
    code = record.kept_code()
    if code is None:
        code = _from_plugins(folder, experiment)
        for reference in set(record.handed_over) - set(verified):
            _refuse_if_never_called(folder, experiment, reference)
    _check_files(folder, code)
    _check_generations(folder, experiment, code.as_it_was(), breeding=True)
    loaded.keep(code, record.id or folder.resolve())
    return code.as_it_was()


def code_to_play(folder: Path, experiment: Experiment) -> Code:
    """Return the same for playing, which needs only the scores to repeat."""
    if not experiment.references:
        return Code()
    if kept := CodeRecord.read(folder).kept_code():
        return kept
    code = _from_plugins(folder, experiment)
    _check_generations(folder, experiment, code.as_it_was(), breeding=False)
    return code


def check_for_workers(inputs: Path, code: Code) -> None:
    """Refuse an arm whose workers would import anything but this code."""
    if others := set(stored_experiment(inputs).references) - set(code):
        raise _changed(inputs, sorted(others), "")
    _check_files(inputs, code)


def code_for_worker(folder: Path, received: dict[str, UserFunction]) -> Code:
    """Return an arm's code: the functions `received` with the task, and the rest imported."""
    references = stored_experiment(folder).references
    code = import_code(references, [folder / loaded.CODE_FOLDER, Path.cwd()], received)
    _check_files(folder, code)
    return code


def plugins_for(folder: Path) -> list[str]:
    """Return what to give to --plugin, to resume a run or a study."""
    plugins = []
    for file in sorted(folder.rglob(EXPERIMENT_FILE)):
        versions = recorded_versions(file.parent)
        for reference in stored_experiment(file.parent).references:
            if _copies_of(reference, file.parent):
                plugins.append(str(folder))
            elif versions.get(reference) != IN_MEMORY and not loaded.needs_no_plugin(reference):
                plugins.append(split(reference)[0])
    return list(dict.fromkeys(plugins))


def _from_plugins(folder: Path, experiment: Experiment) -> Code:
    versions = recorded_versions(folder)
    functions = {}
    for reference in experiment.references:
        copies = _copies_of(reference, folder)
        version = versions.get(reference) or (hash_of(copies) if copies else None)
        functions[reference] = _in_script(reference) or loaded.loaded_function(reference, version)
    return Code(functions)


def _in_script(reference: str) -> UserFunction | None:
    """Return the function of that name in the running notebook or script, unless one was given."""
    function = getattr(sys.modules["__main__"], split(reference)[1], None)
    is_its_own = reference.startswith("__main__:") and reference_of(function) == reference
    if not callable(function) or not is_its_own or loaded.is_plugin(reference):
        return None
    return UserFunction.handed_over(function)


def recorded_versions(folder: Path) -> dict[str, str]:
    """Return the version of each function that a run or an arm began with."""
    return code_versions(CodeRecord.read(folder).versions)


def _copies_of(reference: str, folder: Path) -> list[Path]:
    return local_files(split(reference)[0], [folder / loaded.CODE_FOLDER])


def _check_files(folder: Path, code: Code) -> None:
    """The code at hand, the folder's copy and its record must agree. Workers import that copy."""
    versions = recorded_versions(folder)
    for reference, function in code.items():
        if versions.get(reference) == IN_MEMORY and function.is_handed_over:
            continue
        copies = _copies_of(reference, folder)
        if copies and hash_of(copies) != function.version:
            raise _changed(folder, [reference], f" ({', '.join(map(str, copies))})")
        if versions.get(reference, function.version) != function.version:
            raise _changed(folder, [reference], "")


def _refuse_if_never_called(folder: Path, experiment: Experiment, reference: str) -> None:
    """Refuse a script's function that no stored generation can check, unless it is handed over."""
    generations = 0
    if has_store(folder):
        with reading(folder) as store:
            generations = len(store)
    is_called = generations >= (1 if reference in experiment.scoring_references else 2)
    if not is_called and not loaded.is_plugin(reference):
        name = stored_name(reference)
        raise EvolveError(
            f"no stored generation shows that {reference!r} is as it was, with the same values for "
            f"all that it reads. Hand it over first: evolve.load_plugin(function, name={name!r})"
        )


def _check_generations(folder: Path, experiment: Experiment, code: Code, *, breeding: bool) -> None:
    """Score the last stored generations again, perhaps breed the first, and refuse a difference."""
    if not code.user_references or not has_store(folder):
        return
    scorers = [name for name in code.user_references if name in experiment.scoring_references]
    with reading(folder) as store, collecting_notices():
        if not len(store):
            return
        facts = store.facts()
        assembly = Assembly.of(experiment, code).as_stored(facts)
        check_same_run(store, assembly)
        if scorers and not checks.scores_as_stored(store, assembly.evolution):
            raise _changed(folder, scorers, ", or a value that it reads,")
        if breeding and assembly.user_breeders:
            catch_up(folder, assembly, most=checks.CHECKED_GENERATIONS)


def _changed(folder: Path, references: list[str], detail: str) -> EvolveError:
    return EvolveError(
        f"{folder}: the code of {', '.join(map(repr, references))}{detail} has changed since the "
        "run began. Undo the change, or start a new run with start_from"
    )
