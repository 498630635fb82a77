"""The runs that the page can start: a shipped experiment, with some settings changed."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from evolve.agents.catalog import FAMILIES
from evolve.errors import EvolveError, unknown
from evolve.files import shipped_files
from evolve.games.game import DAILY, LISTS, LIVE
from evolve.games.relatives import usual_rules
from evolve.games.rules import COUNTS
from evolve.lab import wording
from evolve.lab.requests import NewRun
from evolve.runs.building.assembly import Assembly
from evolve.runs.settings.sources import load_experiment
from evolve.search.algorithms import ALGORITHMS
from evolve.workflows.one_run import prepare

# Only these names are taken, since an experiment would read others as code or as files.
_CHOICES: dict[str, Collection[str]] = {
    "experiment": wording.EXPERIMENTS,
    "family": FAMILIES,
    "algorithm": ALGORITHMS,
    "lists": wording.LISTS,
}
_SETTINGS = [key for key in NewRun.model_fields if key not in ("experiment", "pace")]


@cache
def settings_of(name: str) -> dict[str, Any]:
    """Return a shipped experiment's value for each setting that the page offers."""
    experiment = load_experiment(_file_of(name), {})
    settings = {key: experiment.value_of(key) for key in _SETTINGS}
    return settings | {"lists": experiment.lists or "original"}


def unsuited_to(lists: str) -> list[str]:
    """Return the choices of the form that some lists would refuse."""
    refused = {
        "nsga2": lists not in (*LISTS, *DAILY),  # it needs words that people choose
        "boss": lists == LIVE,
        "hard": usual_rules(lists).feedback == COUNTS,
    }
    return [choice for choice, is_refused in refused.items() if is_refused]


def wanted_assembly(wanted: NewRun) -> tuple[Assembly, list[str]]:
    """Return the assembly that a request asks for, and the notices about it."""
    for key, known in _CHOICES.items():
        name = getattr(wanted, key)
        if name is not None and name not in known:
            raise EvolveError(unknown(key, name, known))
    usual = settings_of(wanted.experiment)
    given = wanted.model_dump(include=set(_SETTINGS), exclude_none=True)
    if "boss" in given:
        given["boss"] = float(given["boss"])
    changed = [key for key in given if given[key] != usual[key]]
    if given.get("human_share"):  # even the usual share needs a notice on lists that have none
        changed.append("human_share")
    name = given.get("family", usual["family"])
    return prepare(_file_of(wanted.experiment), given | {"name": name}, None, user_keys=changed)


def _file_of(name: str) -> Path:
    """The shipped file, even if the working folder has one of that name."""
    return shipped_files("experiments", ".toml")[name]
