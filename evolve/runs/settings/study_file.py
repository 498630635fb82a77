"""The study file: a base experiment, the arms and problems that change it, and seeds."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, field_validator

from evolve.documents import Document, read_toml
from evolve.errors import EvolveError, located, unknown
from evolve.runs.settings import benchmark
from evolve.runs.settings.changes import LENGTH_KEYS, merged
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import (
    anchored,
    find_file,
    load_experiment,
    nested,
    user_keys_in,
)
from evolve.runs.solvers.game_settings import GameSettings

MAX_RUNS = 10_000
MAX_BUDGETS = 100
MAX_BASELINES = 6
BEST_KNOWN = "best known"  # the row that goes with baselines
_GAME_KEYS = GameSettings.model_fields.keys()

Metric = Literal[
    "mean",
    "total",
    "fitness",
    "human_mean",
    "human_solve_rate",
    "holdout_mean",
    "validation",
    "test",
]


class Pairing(NamedTuple):
    """One arm on one problem, which has a run for each seed."""

    problem: str | None  # None in a study without problems
    arm: str

    @property
    def label(self) -> str:
        """What follows the word "arm" in a message."""
        if self.problem is None:
            return repr(self.arm)
        return f"{self.arm!r} on problem {self.problem!r}"


class Arm(NamedTuple):
    """An arm's experiment, the file that it is based on, and the keys that the user set."""

    experiment: Experiment
    base: Path
    user_keys: set[str]


class StudyFile(Document):
    """docs/studies.md explains each key."""

    format: Literal[1] = 1
    name: str | None = Field(None, min_length=1, max_length=200)
    benchmark: bool = False
    base: str = "classic"
    seeds: list[Annotated[int, Field(ge=0, lt=2**63)]] = Field(min_length=1, max_length=MAX_RUNS)
    evaluations: int | None = Field(None, ge=1)
    metric: Metric = "mean"
    target: float | None = None
    control: str | None = None
    at: list[Annotated[int, Field(ge=1)]] = Field(default_factory=list, max_length=MAX_BUDGETS)
    baselines: list[str] = Field(default_factory=list, max_length=MAX_BASELINES)
    settings: dict[str, Any] = Field(default_factory=dict)
    problems: dict[str, dict[str, Any]] = Field(default_factory=dict)
    arms: dict[str, dict[str, Any]] = Field(default_factory=dict)
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)

    @classmethod
    def of(cls, data: Mapping[str, Any], source: object) -> Self:
        """Check a study's keys, with those that it takes from the benchmark."""
        if data.get("benchmark") is not True:
            return cls.parse(data, source)
        with located(source):
            data = benchmark.with_reference(data)
        study = cls.parse(data, source)
        with located(source):
            benchmark.check_seeds(study.seeds)
        first, *others = study._crossed_arms(source)
        if study.control is None and not others:
            return study.model_copy(update={"control": first})
        return study

    @property
    def recorded_arms(self) -> list[str]:
        """The arms whose results come with the benchmark."""
        return list(benchmark.reference_study()["arms"]) if self.benchmark else []

    @field_validator("seeds", mode="before")
    @classmethod
    def _count_from_one(cls, seeds: object) -> object:
        if type(seeds) is not int:
            return seeds
        enough_to_refuse = MAX_RUNS + 1
        return list(range(1, min(seeds, enough_to_refuse) + 1))

    @field_validator("seeds")
    @classmethod
    def _refuse_repeats(cls, seeds: list[int]) -> list[int]:
        if len(set(seeds)) < len(seeds):
            raise ValueError("a seed is repeated")
        return seeds

    @field_validator("at", mode="before")
    @classmethod
    def _take_one(cls, at: object) -> object:
        return [at] if type(at) is int else at

    @field_validator("at")
    @classmethod
    def _sort_budgets(cls, at: list[int]) -> list[int]:
        if len(set(at)) < len(at):
            raise ValueError("a budget is repeated")
        return sorted(at)

    @field_validator("problems", mode="before")
    @classmethod
    def _take_names(cls, problems: object) -> object:
        """A list names an experiment for each."""
        if isinstance(problems, list):
            return {name: {"base": name} for name in map(str, problems)}
        return problems

    @field_validator("problems")
    @classmethod
    def _require_names(cls, problems: dict[str, Any]) -> dict[str, Any]:
        if not all(name.strip() for name in problems):
            raise ValueError("a problem needs a name")
        return problems

    @field_validator("grid", mode="before")
    @classmethod
    def _join_dotted_keys(cls, grid: object) -> object:
        """TOML reads `mutation.sigma = [...]` as a table."""
        return dict(_flattened(grid)) if isinstance(grid, dict) else grid

    def build_pairings(self, folder: Path, source: object) -> dict[Pairing, Arm]:
        """Return each arm on each problem, problem by problem."""
        pairings = {}
        problems: Sequence[str | None] = list(self.problems)
        for problem in problems or [None]:
            for name, arm in self.build_arms(folder, source, problem).items():
                pairings[Pairing(problem, name)] = arm
        return pairings

    def build_arms(
        self, folder: Path, source: object, problem: str | None = None
    ) -> dict[str, Arm]:
        """Return each arm, with paths taken from `folder`. Arms get the same evaluations."""
        arms = self._crossed_arms(source)
        self._check_comparisons(list(arms), source)
        if "seed" in self.settings:
            raise EvolveError(f"{source}: settings cannot set seed; a study has its seeds")
        settings = anchored(self.settings, folder)
        of_problem = {} if problem is None else anchored(self.problems[problem], folder)
        _refuse_seed_and_length(of_problem, "a problem", f"{source}, problem {problem!r}")
        budget = self.evaluations
        if budget is None and len(arms) > 1:
            budget = self._budget_of_base(settings, folder, source)
        if budget and self.at and max(self.at) > budget:
            raise EvolveError(
                f"{source}: at = {max(self.at)} is beyond the run's {budget} evaluations"
            )
        built = {}
        for name, changes in arms.items():
            place = f"{source}, arm {Pairing(problem, name).label}"
            _refuse_seed_and_length(changes, "an arm", place)
            changes = anchored(changes, folder)
            if replaced := _set_by_both(of_problem, changes):
                raise EvolveError(
                    f"{place}: the arm would replace its problem's {', '.join(replaced)}; "
                    "set that in only one of the two"
                )
            if budget:
                changes["evaluations"] = budget
            base = changes.pop("base", of_problem.get("base", self.base))
            file = self._base(str(base), folder)
            shared = {key: value for key, value in of_problem.items() if key != "base"}
            # All at once, since a shared key may be one that only the arm's algorithm declares.
            data = load_experiment(file, {}).model_dump()
            if "base" in of_problem:
                of_game = (_GAME_KEYS & read_toml(file).keys()) - shared.keys()
                if replaced := _set_by_both({key: data[key] for key in of_game}, settings):
                    raise EvolveError(
                        f"{place}: [settings] would replace {', '.join(replaced)} of "
                        f"{file.name}; if that is meant, set it in the problem"
                    )
            for layer in (settings, shared, changes):
                data = merged(data, layer)
            user_keys = {*user_keys_in(file), *settings, *shared, *changes}
            built[name] = Arm(Experiment.parse(data, place), file, user_keys)
            if self.benchmark:
                with located(place):
                    benchmark.check_same_problem(built[name].experiment, str(problem))
        return built

    def _check_comparisons(self, own_arms: list[str], source: object) -> None:
        if taken := [arm for arm in own_arms if arm in self.recorded_arms]:
            raise EvolveError(f"{source}: the benchmark has an arm {taken[0]!r}; rename yours")
        arms = [*own_arms, *self.recorded_arms]
        if self.control is not None and self.control not in arms:
            raise EvolveError(f"{source}: control: {unknown('arm', self.control, arms)}")
        fixed = [*self.baselines, BEST_KNOWN] if self.baselines else []
        for name in fixed:
            if [*arms, *fixed].count(name) > 1:
                raise EvolveError(f"{source}: {name!r} names two of the arms and baselines")
        for key in ("control", "at"):
            if getattr(self, key) and len(arms) < 2:
                raise EvolveError(f"{source}: {key} is for tests between arms, and there is one")

    def _budget_of_base(self, settings: dict[str, Any], folder: Path, source: object) -> int:
        base = load_experiment(self._base(self.base, folder), {})
        given = merged(dict(base), settings)
        length = {key: given.get(key) for key in ("population", *LENGTH_KEYS)}
        return base.with_settings(length, f"{source}, settings").budget

    def _base(self, name: str, folder: Path) -> Path:
        """Find an experiment beside the study, or a shipped one."""
        beside = [folder / name, folder / f"{name}.toml"]
        return next((file for file in beside if file.is_file()), None) or find_file(name)

    def _crossed_arms(self, source: object) -> dict[str, dict[str, Any]]:
        crossed: dict[str, dict[str, Any]] = {}
        arms = self.arms or {"": {}}
        for name, changes in arms.items():
            for point in self._grid_points():
                label = _label(name, point)
                if label in crossed:
                    raise EvolveError(f"{source}: the arm {label!r} appears twice")
                crossed[label] = dict(changes)
                for key, value in point.items():
                    crossed[label] = merged(crossed[label], nested(key, value))
                if len(crossed) * len(self.seeds) * max(len(self.problems), 1) > MAX_RUNS:
                    raise EvolveError(f"{source}: a study may have at most {MAX_RUNS:,} runs")
        return crossed

    def _grid_points(self) -> Iterator[dict[str, Any]]:
        """Yield each way to choose one value for every key. No grid has one point, an empty one."""
        for values in product(*self.grid.values()):
            yield dict(zip(self.grid, values, strict=True))


def _refuse_seed_and_length(table: Mapping[str, Any], kind: str, place: str) -> None:
    if fixed := table.keys() & {"seed", *LENGTH_KEYS}:
        raise EvolveError(
            f"{place}: {kind} cannot set {min(fixed)}; "
            "all arms share the study's seeds and evaluations"
        )


def _set_by_both(problem: Mapping[str, Any], arm: Mapping[str, Any]) -> list[str]:
    """Return the keys to which both give a value. Tables are joined, so only their keys count."""
    of_problem = dict(_flattened(problem))
    return [key for key, value in _flattened(arm) if of_problem.get(key, value) != value]


def _label(arm: str, point: Mapping[str, Any]) -> str:
    """Return a name such as "small tournament=5" for an arm at one point of the grid."""
    parts = [arm]
    for key, value in point.items():
        text = value if isinstance(value, str) else json.dumps(value)
        parts.append(f"{key}={text}")
    return " ".join(parts).strip() or "base"


def _flattened(grid: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, values in grid.items():
        if isinstance(values, dict):
            yield from ((f"{key}.{name}", inner) for name, inner in values.items())
        else:
            yield key, values
