"""The benchmark: its problems, and the reference study that other studies are set beside."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evolve.documents import read_toml
from evolve.errors import EvolveError, unknown
from evolve.files import shipped_folder
from evolve.runs.settings.experiment import FAMILY_KEYS, Experiment
from evolve.runs.settings.sources import load_experiment

_FIXED_KEYS = ("base", "evaluations", "metric")
_FREE_KEYS = {"algorithm", "population", "patience", "target_fitness", "max_seconds"}


def reference_study() -> dict[str, Any]:
    """Return the keys of its file."""
    return read_toml(find_shipped("studies/study-benchmark"))


def find_shipped(name: str) -> Path:
    """Return a file of ours, whatever the working folder has of that name."""
    return shipped_folder("experiments") / f"{name}.toml"


def problems() -> list[str]:
    """Return the names of the benchmark's problems, each of which ends in its dimensions.

    Example:
        >>> evolve.problems()[0]
        'wordle-4'
    """
    return list(reference_study()["problems"])


def problem_file(name: object) -> Path:
    """Return the experiment that defines a problem."""
    if name not in problems():
        raise EvolveError(unknown("problem", str(name), problems()))
    return find_shipped(f"problems/{name}")


def shipped_result(name: str) -> Path:
    """Return a table of the benchmark's results."""
    return shipped_folder("results") / f"benchmark-{name}.csv"


def with_reference(study: Mapping[str, Any]) -> dict[str, Any]:
    """Return a study that has `benchmark = true`, with all that it takes from the reference."""
    reference = reference_study()
    if fixed := [key for key in _FIXED_KEYS if key in study]:
        raise EvolveError(f"the benchmark has its own {fixed[0]}, so leave that out")
    names = study.get("problems", problems())
    if not isinstance(names, list) or not names:
        raise EvolveError(f"give the benchmark's problems as a list, such as {problems()[:2]}")
    settings = study.get("settings", {})
    return {
        **{key: reference[key] for key in ("seeds", "evaluations", "metric")},
        **study,
        "settings": reference["settings"] | settings if isinstance(settings, dict) else settings,
        "problems": {name: {"base": str(problem_file(name))} for name in map(str, names)},
    }


def check_seeds(seeds: list[int]) -> None:
    """Refuse a seed that the reference study lacks."""
    last = reference_study()["seeds"]
    if others := [seed for seed in seeds if not 1 <= seed <= last]:
        raise EvolveError(f"the benchmark has the seeds 1 to {last}, and not {others[0]}")


def check_same_problem(arm: Experiment, problem: str) -> None:
    """Refuse an arm that changes more than the search."""
    reference = load_experiment(problem_file(problem), reference_study()["settings"])
    of_the_problem = {*Experiment.model_fields, *FAMILY_KEYS} - {"name", *_FREE_KEYS}
    if changed := [key for key in reference.differences(arm) if key in of_the_problem]:
        raise EvolveError(
            f"{changed[0]} would change the benchmark's problem; set only an algorithm and its keys"
        )
