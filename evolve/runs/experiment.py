"""The experiment file: every setting of a run."""

import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import Field, field_validator, model_validator

from evolve.documents import read_toml
from evolve.errors import EvolveError, unknown
from evolve.files import PathLike, shipped_files
from evolve.search.settings import Settings
from evolve.solvers import plugins
from evolve.wordle.boss import check_exponent
from evolve.wordle.feedback import LOSS_COST, MAX_TURNS

DEFAULT_GENERATIONS = 40
LENGTH_KEYS = ("generations", "evaluations")
GENE_KEYS = ("ranges", "frozen", "knockout")
LIST_KEYS = ("answers", "guesses")
OPERATOR_KEYS = ("selection", "crossover", "mutation")

Range = Annotated[list[float], Field(min_length=2, max_length=2)]


class Experiment(Settings):
    """What to evolve, against which game, for how long. docs/experiments.md explains each key."""

    format: Literal[1] = 1
    name: str = Field("experiment", min_length=1, max_length=200)
    seed: int = Field(1, ge=0, lt=2**63)
    generations: int | None = Field(None, ge=1, le=1_000_000)
    evaluations: int | None = Field(None, ge=1, le=10**9)

    family: str = "classic"
    features: list[str] = Field(default_factory=list)
    ranges: dict[str, Range] = Field(default_factory=dict)
    frozen: dict[str, float] = Field(default_factory=dict)
    knockout: list[str] = Field(default_factory=list)
    probe_pool: int | None = Field(None, ge=1)

    human_share: float = Field(0.15, ge=0, le=1)
    loss_penalty: float = Field(LOSS_COST, ge=MAX_TURNS, le=10**6)
    sample: int | None = Field(None, ge=1)
    holdout: float = Field(0, ge=0, lt=1)
    boss: float | None = Field(None, allow_inf_nan=True)

    lists: str | None = None
    answers: str | None = None
    guesses: str | None = None
    language: str = "en"
    hard: bool = False
    opener: str | None = None

    @field_validator("boss")
    @classmethod
    def _check_boss(cls, exponent: float | None) -> float | None:
        return None if exponent is None else check_exponent(exponent)

    @model_validator(mode="before")
    @classmethod
    def _default_length(cls, data: dict[str, Any]) -> dict[str, Any]:
        given = any(data.get(key) is not None for key in LENGTH_KEYS)
        return data if given else {**data, "generations": DEFAULT_GENERATIONS}

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if self.generations and self.evaluations:
            raise ValueError("set generations or evaluations, not both")
        if self.sample and self.boss is not None:
            raise ValueError("a boss is scored exactly over all answers, so it takes no sample")
        for reference in (*self.features, *(getattr(self, key) for key in OPERATOR_KEYS)):
            if reference is not None and not plugins.is_reference(reference):
                raise ValueError(f"name your own code as module:function, not {reference!r}")
        return self

    @property
    def references(self) -> list[str]:
        """The user's own code that this experiment names."""
        names = (self.family, self.algorithm, *(getattr(self, key) for key in OPERATOR_KEYS))
        return [name for name in (*names, *self.features) if name and plugins.is_reference(name)]

    def is_complete(self, generations: int, evaluations: int) -> bool:
        """Say whether a run that has come this far is over."""
        if self.evaluations:
            return evaluations >= self.evaluations
        return generations >= (self.generations or 0)

    def with_settings(self, settings: Mapping[str, Any], source: object = "settings") -> Self:
        """Return a copy with some settings changed."""
        return self.parse(merged(self.model_dump(), settings), source)

    def to_toml(self) -> str:
        """Return the text of an experiment file with every setting spelled out."""
        data = self.model_dump(exclude_none=True)
        return tomli_w.dumps({"format": self.format, "name": self.name} | data)


def find_file(wanted: PathLike) -> Path:
    """Return the path of a shipped experiment or study, or of the user's own."""
    shipped, path = shipped_files("experiments", ".toml"), Path(wanted)
    if path.is_file():
        return path
    if path.suffix in ("", ".toml") and path.parent.name in ("", "experiments"):
        if path.stem in shipped:
            return shipped[path.stem]
        if not path.suffix:
            raise EvolveError(unknown("experiment", str(wanted), shipped))
    raise EvolveError(f"there is no experiment file {path}")


def load_experiment(path: Path, settings: Mapping[str, Any]) -> Experiment:
    """Read an experiment file, with `settings` in place of its own."""
    data = anchored(read_toml(path), path.parent)
    if data.keys() & {"arms", "grid", "base"}:
        raise EvolveError(f"{path} is a study; run it with: evolve study")
    from_file = Experiment.parse({"name": path.stem} | data, path)
    return from_file.with_settings(anchored(settings, Path.cwd()))


def anchored(settings: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Return `settings` with the paths of word lists taken from `folder`."""
    return {
        key: str(folder.absolute() / Path(value).expanduser())
        if key in LIST_KEYS and isinstance(value, str | os.PathLike)
        else value
        for key, value in settings.items()
    }


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return `base` with `changes`. Tables merge, but what a change makes meaningless goes."""
    stale: tuple[str, ...] = ()
    if any(changes.get(key) is not None for key in LENGTH_KEYS):
        stale += LENGTH_KEYS
    if "family" in base and changes.get("family", base["family"]) != base["family"]:
        stale += GENE_KEYS
    result = {key: value for key, value in base.items() if key not in stale}
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = {**result[key], **value} if both_tables else value
    return result


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Read KEY=VALUE pairs, where a value is TOML, `none`, or else plain text."""
    settings: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals or not key:
            raise EvolveError(f"--set takes KEY=VALUE, not {assignment!r}")
        table, dot, name = key.partition(".")
        value = _value(key, text)
        settings = merged(settings, {table: {name: value}} if dot else {key: value})
    return settings


def _value(key: str, text: str) -> Any:
    if text.lower() == "none":
        return None
    if key in ("name", "opener", *LIST_KEYS):  # FALSE is a fine opener
        return text.strip("\"'")
    try:
        toml = text.lower() if text.lower() in ("true", "false") else text
        return tomllib.loads(f"value = {toml}")["value"]
    except tomllib.TOMLDecodeError:
        return text
