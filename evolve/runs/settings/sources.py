"""Settings from files and from the command line."""

import logging
import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from evolve.documents import read_toml
from evolve.errors import EvolveError, unknown
from evolve.files import PathLike, shipped_files, shipped_folder
from evolve.runs.settings.changes import map_starts, map_word_lists, merged
from evolve.runs.settings.experiment import Experiment
from evolve.runs.solvers.game_settings import EXPERIMENT_FILE, FILE_KEYS
from evolve.runs.solvers.lookup import solver_names
from evolve.runs.storage.migrations import stored_settings, upgraded_file

logger = logging.getLogger(__name__)


def find_file(wanted: PathLike, kind: Literal["experiment", "study"] = "experiment") -> Path:
    """Return the path of a shipped experiment or study, or of the user's own."""
    if not isinstance(wanted, str | os.PathLike):
        raise EvolveError(
            f"an experiment is a name or a path, not {wanted!r:.40}; settings are keywords"
        )
    shipped = shipped_files("experiments", ".toml")
    path = Path(wanted)
    if path.is_file():
        return path
    if len(path.parts) > 1 and Path(f"{path}.toml").is_file():
        return Path(f"{path}.toml")
    folders = {"", *(file.parent.name for file in shipped.values())}
    if path.suffix in ("", ".toml") and path.parent.name in folders:
        if file := shipped.get(path.stem):
            if kind == "study" and not is_study_file(file):
                raise EvolveError(f"{wanted} is an experiment; run it with: evolve run")
            _notice_own_copy(file)
            return file
        if not path.suffix:
            known = [name for name in shipped if is_study_file(shipped[name]) == (kind == "study")]
            raise EvolveError(unknown(kind, str(wanted), known, _where_to_look(kind)))
    raise EvolveError(f"there is no {kind} file {path}")


def _where_to_look(kind: str) -> str:
    home = shipped_folder("experiments")
    if kind == "study":
        return f"the shipped ones are in {home / 'studies'}"
    return f"choose from {', '.join(sorted(file.stem for file in home.glob('*.toml')))}"


def _notice_own_copy(shipped: Path) -> None:
    for own in (Path(shipped.name), *Path("experiments").rglob(shipped.name)):
        if own.is_file() and own.read_bytes() != shipped.read_bytes():
            logger.warning("This is the packaged %s. For your own, name %s.", shipped.stem, own)


def is_study_file(path: Path) -> bool:
    """Tell a study from an experiment."""
    return bool(read_toml(path).keys() & {"arms", "grid", "base", "problems", "benchmark"})


def load_experiment(
    path: Path, settings: Mapping[str, Any], source: object = "settings"
) -> Experiment:
    """Read an experiment file, with `settings` in place of its own."""
    if is_study_file(path):
        raise EvolveError(f"{path} is a study; run it with: evolve study")
    data = anchored(upgraded_file(read_toml(path), path), path.parent)
    from_file = Experiment.parse({"name": path.stem} | data, path)
    return from_file.with_settings(anchored(settings, Path.cwd()), source)


def stored_experiment(folder: Path, changes: Mapping[str, Any] = {}) -> Experiment:
    """Read the experiment of a run, or of a study's arm."""
    file = folder / EXPERIMENT_FILE
    data = anchored(stored_settings(read_toml(file)), folder)
    return Experiment.parse(data, file).with_settings(changes)


def user_keys_in(path: Path) -> set[str]:
    """Return the keys that the user has set in an experiment file: none, if it is one of ours."""
    ours = shipped_files("experiments", ".toml").get(path.stem)
    return set() if ours and ours.samefile(path) else {*read_toml(path)}


def anchored(settings: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Return `settings` with the paths of word lists and genomes taken from `folder`."""

    def anchor(_label: str, value: object) -> object:
        if not isinstance(value, str | os.PathLike):
            return value
        return str(folder.absolute() / Path(value).expanduser())

    def anchor_start(label: str, value: object) -> object:
        is_shipped_solver = str(value).lower() in solver_names()
        return value if is_shipped_solver else anchor(label, value)

    with_lists = map_word_lists(settings, anchor)
    return map_starts(with_lists, anchor_start)


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Read KEY=VALUE pairs, where a value is TOML, `none`, or else plain text."""
    settings: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals or not key:
            raise EvolveError(f"--set takes KEY=VALUE, not {assignment!r}")
        settings = merged(settings, nested(key, _value(key, text)))
    return settings


def nested(key: str, value: object) -> dict[str, Any]:
    """Return the setting of one key, which may be `table.name`."""
    table, dot, name = key.partition(".")
    return {table: {name: value}} if dot else {key: value}


def _value(key: str, text: str) -> Any:
    if text.lower() == "none":
        return None
    if key in ("name", "opener", "column", *FILE_KEYS):  # FALSE is a fine opener
        return text.strip("\"'")
    try:
        toml = text.lower() if text.lower() in ("true", "false") else text
        return tomllib.loads(f"value = {toml}")["value"]
    except tomllib.TOMLDecodeError:
        return text
