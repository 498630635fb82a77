"""The study file: a base experiment, arms that change it, and seeds."""

import json
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from evolve.documents import Document
from evolve.errors import EvolveError
from evolve.runs.experiment import (
    LENGTH_KEYS,
    Experiment,
    anchored,
    find_file,
    load_experiment,
    merged,
)

MAX_RUNS = 10_000

Metric = Literal["mean", "total", "fitness", "human_mean", "human_solve_rate", "holdout_mean"]


class StudyFile(Document):
    """docs/studies.md explains each key."""

    format: Literal[1] = 1
    base: str = "classic"
    seeds: list[Annotated[int, Field(ge=0, lt=2**63)]] = Field(min_length=1, max_length=MAX_RUNS)
    evaluations: int | None = Field(None, ge=1)
    metric: Metric = "mean"
    settings: dict[str, Any] = Field(default_factory=dict)
    arms: dict[str, dict[str, Any]] = Field(default_factory=dict)
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)

    @field_validator("seeds", mode="before")
    @classmethod
    def _count_from_one(cls, seeds: object) -> object:
        return list(range(1, min(seeds, MAX_RUNS + 1) + 1)) if type(seeds) is int else seeds

    @field_validator("seeds")
    @classmethod
    def _refuse_repeats(cls, seeds: list[int]) -> list[int]:
        if len(set(seeds)) < len(seeds):
            raise ValueError("a seed is repeated")
        return seeds

    def experiments(self, path: Path) -> dict[str, tuple[Experiment, Path]]:
        """Return each arm's experiment and its base's file. Arms get the same evaluations."""
        arms, budget = self._crossed_arms(path), self.evaluations
        if budget is None and len(arms) > 1:
            base, _ = self._base(self.base, path)
            budget = base.evaluations or base.population * (base.generations or 1)
        experiments = {}
        for name, changes in arms.items():
            source = f"{path}, arm {name!r}"
            if fixed := changes.keys() & {"seed", *LENGTH_KEYS}:
                raise EvolveError(
                    f"{source}: an arm cannot set {min(fixed)}; "
                    "all arms share the study's seeds and evaluations"
                )
            base, file = self._base(str(changes.pop("base", self.base)), path)
            changes = anchored(changes, path.parent) | ({"evaluations": budget} if budget else {})
            experiments[name] = base.with_settings(changes, source), file
        return experiments

    def _base(self, name: str, path: Path) -> tuple[Experiment, Path]:
        """Load an experiment from beside the study, or a shipped one, with the study's settings."""
        beside = [path.parent / name, path.parent / f"{name}.toml"]
        file = next((file for file in beside if file.is_file()), None) or find_file(name)
        settings = anchored(self.settings, path.parent)
        return load_experiment(file, {}).with_settings(settings, f"{path}, settings"), file

    def _crossed_arms(self, path: Path) -> dict[str, dict[str, Any]]:
        crossed: dict[str, dict[str, Any]] = {}
        for (name, changes), *point in product(
            (self.arms or {"": {}}).items(), *self.grid.values()
        ):
            settings = dict(zip(self.grid, point, strict=True))
            labels = [
                f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in settings.items()
            ]
            label = " ".join([name, *labels]).strip() or "base"
            if label in crossed:
                raise EvolveError(f"{path}: the arm {label!r} appears twice")
            crossed[label] = merged(changes, settings)
            if len(crossed) * len(self.seeds) > MAX_RUNS:
                raise EvolveError(f"{path}: a study may have at most {MAX_RUNS:,} runs")
        return crossed
