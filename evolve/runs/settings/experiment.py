"""The experiment: every setting of a run."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self, get_origin

import tomli_w
from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from evolve.agents.catalog import FAMILIES, representation_of
from evolve.agents.genomes.keys import Space
from evolve.agents.usercode.code import Code
from evolve.agents.usercode.functions import is_reference
from evolve.documents import Document, Symbols
from evolve.errors import EvolveError, unknown
from evolve.games.hosts import check_exponent
from evolve.games.suites import MAX_LISTS
from evolve.runs.settings.changes import GAME_LIST_KEYS, LENGTH_KEYS, map_files, merged
from evolve.runs.solvers.game_settings import GameSettings
from evolve.search.algorithms import ALGORITHMS, find_algorithm
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings
from evolve.search.operators import OPERATOR_KEYS, reference_in

DEFAULT_GENERATIONS = 40
MAX_GAMES = 100
_RULES = ("hard", "feedback", "turns", "consistent")

Exponent = Annotated[float, Field(allow_inf_nan=True), AfterValidator(check_exponent)]


def _keys_of(*models: type[Document]) -> dict[str, type[Document]]:
    """Return each key of some settings, with the first of them that declares it."""
    return {key: model for model in reversed(models) for key in model.model_fields}


ALGORITHM_KEYS = _keys_of(*(algorithm.Settings for algorithm in ALGORITHMS.values()))
FAMILY_KEYS = _keys_of(*(family.Settings for family in FAMILIES.values()))
DECLARED_KEYS = ALGORITHM_KEYS | FAMILY_KEYS


def check_alone(key: str, value: object) -> None:
    """Check the value of a built-in key, without its algorithm's rules on the other keys."""
    _model_of_one(key)(**{key: value})


def values_for(model: type[Document], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of some keys that a model declares, in the form that it wants."""
    values = {key: value for key, value in given.items() if key in model.model_fields}
    for key, value in values.items():
        annotation = model.model_fields[key].annotation
        if isinstance(value, list) and tuple in (annotation, get_origin(annotation)):
            values[key] = tuple(value)  # a file has only arrays
    return values


@cache
def _model_of_one(key: str) -> type[Document]:
    field: Any = DECLARED_KEYS[key].model_fields[key]
    fields: dict[str, Any] = {key: (field.annotation, field)}
    return create_model(key, __base__=Document, **fields)


class GameTable(GameSettings):
    """One of several games. What it leaves unset is as in the experiment's own game."""

    name: str | None = Field(None, max_length=40)
    share: float = Field(1, ge=0, le=10**6)
    language: str | None = None  # type: ignore[assignment]
    hard: bool | None = None  # type: ignore[assignment]
    ignore_accents: bool | None = None  # type: ignore[assignment]
    suite: int | None = Field(None, ge=1, le=MAX_LISTS)  # so many lists, which divide the share
    seasons: int | None = Field(None, ge=1, le=MAX_LISTS)  # the same, of the live game
    boss: Exponent | None = None
    human_share: float | None = Field(None, ge=0, le=1)
    opener: Symbols | None = None

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError(
                f"{name!r} begins its measures' names, so use only letters, digits and _"
            )
        return name

    @model_validator(mode="after")
    def _check_series(self) -> Self:
        list_keys = [key for key in GameSettings.model_fields if key not in _RULES]
        named = [key for key in (*list_keys, "suite", "seasons") if getattr(self, key)]
        if (self.suite or self.seasons) and len(named) > 1:
            kind = "a suite has its" if self.suite else "seasons have their"
            raise ValueError(f"{kind} own lists, so set no others and no language")
        return self


class Experiment(Space, GameSettings, AlgorithmSettings):
    """What to evolve, against which game, for how long. docs/experiments.md explains the keys.

    Any further key is for the algorithm or the family, which declare those that they take.
    """

    model_config = ConfigDict(extra="allow")

    format: Literal[1] = 1
    name: str = Field("experiment", min_length=1, max_length=200)
    seed: int = Field(1, ge=0, lt=2**63)
    algorithm: str = "ga"
    generations: int | None = Field(None, ge=1, le=1_000_000)
    evaluations: int | None = Field(None, ge=1, le=10**9)
    patience: int | None = Field(None, ge=1)
    target_fitness: float | None = None
    max_seconds: float | None = Field(None, gt=0)
    instance: int | list[int] | None = None
    start_from: list[Any] = Field(default_factory=list)  # names, paths, or genomes as tables

    objective: str | None = None
    human_share: float = Field(0.15, ge=0, le=1)
    sample: int | None = Field(None, ge=1)
    holdout: float = Field(0, ge=0, lt=1)
    boss: Exponent | None = None
    games: list[GameTable] = Field(default_factory=list, max_length=MAX_GAMES)
    validation: list[GameTable] = Field(default_factory=list, max_length=MAX_GAMES)
    validation_share: float = Field(0, ge=0, lt=1)
    test: list[GameTable] = Field(default_factory=list, max_length=MAX_GAMES)

    @model_validator(mode="before")
    @classmethod
    def _default_length(cls, data: dict[str, Any]) -> dict[str, Any]:
        given = any(data.get(key) is not None for key in LENGTH_KEYS)
        return data if given else {**data, "generations": DEFAULT_GENERATIONS}

    @field_validator("start_from", *GAME_LIST_KEYS, mode="before")
    @classmethod
    def _take_one_or_none(cls, value: object, field: ValidationInfo) -> object:
        if isinstance(value, int | float):
            raise ValueError(
                "give a list; for a share of the answers there are validation_share and holdout"
            )
        if value is None:
            return []
        if isinstance(value, str) and field.field_name != "start_from":
            raise ValueError(f"give a table, such as {{lists = {value!r:.40}}}")
        return [value] if isinstance(value, str | dict) else value

    @field_validator("instance", mode="before")
    @classmethod
    def _check_instance(cls, instance: object) -> object:
        numbers = instance if isinstance(instance, list) and instance else [instance]
        if instance is not None and not all(type(n) is int and 0 <= n < 2**63 for n in numbers):
            raise ValueError(f"give a whole number from 0, or a list of them, not {instance!r:.40}")
        return instance

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if self.generations and self.evaluations:
            raise ValueError("set generations or evaluations, not both")
        has_boss = self.boss is not None or any(game.boss is not None for game in self.games)
        if self.sample and has_boss:
            raise ValueError("a boss is scored exactly over all answers, so it takes no sample")
        if any(table.human_share for table in self.test):
            raise ValueError("test: only a game's answers are played, so it takes no human_share")
        for reference in (*self.features, *self.statistics):
            if not is_reference(reference):
                raise ValueError(f"name your own code as module:function, not {reference!r}")
        representation_of(self.family)
        if not is_reference(self.algorithm):  # the user's own is checked once it is imported
            self.settings_for(find_algorithm(self.algorithm, Code()))
        return self

    def for_a_genome(self) -> dict[str, Any]:
        """The usual cost of a loss is left out, since another game may have another."""
        is_usual = self.loss_penalty == self.rules.loss_cost
        return super().for_a_genome() | ({"loss_penalty": None} if is_usual else {})

    @property
    def baseline(self) -> str:
        """The name of the solver that its champion is set against."""
        return f"entropy@{self.look_ahead}" if self.looks_ahead else "entropy"

    @property
    def declared_keys(self) -> dict[str, Any]:
        """The keys that are set for the algorithm or the family, whether those use them or not."""
        return self.__pydantic_extra__ or {}

    def settings_for(self, algorithm: type[Algorithm]) -> AlgorithmSettings:
        """Return an algorithm's settings, having checked the keys that it leaves unused too."""
        declared = algorithm.Settings.model_fields
        for key in declared:
            if key in Experiment.model_fields and key != "population":
                raise EvolveError(
                    f"the algorithm's setting {key!r} needs another name, since an experiment "
                    "has that key"
                )
        for key, value in self.declared_keys.items():
            if key in declared:
                continue
            if key not in DECLARED_KEYS:
                known = [*Experiment.model_fields, *declared, *DECLARED_KEYS]
                raise EvolveError(unknown("key", key, known))
            check_alone(key, value)
        return algorithm.Settings(**self.values_for(algorithm.Settings))

    def family_settings(self) -> Document:
        """Return the settings that the family declares."""
        kind = representation_of(self.family).Settings
        return kind(**self.values_for(kind))

    def values_for(self, model: type[Document]) -> dict[str, Any]:
        """Return the keys that are set for a model of settings."""
        return values_for(model, self.declared_keys | {"population": self.population})

    def value_of(self, key: str) -> Any:
        """Return any key's value: as it is set, or its default, or None if it has none."""
        if key in Experiment.model_fields or key in self.declared_keys:
            return getattr(self, key)
        own_settings = ALGORITHMS.get(self.algorithm, Algorithm).Settings
        for model in (own_settings, *DECLARED_KEYS.values()):
            if key in model.model_fields:
                return model.model_fields[key].get_default(call_default_factory=True)
        return None

    @property
    def operator_references(self) -> list[str]:
        """The selection, crossover and mutation that this experiment names."""
        names = [reference_in(self.declared_keys.get(key)) for key in OPERATOR_KEYS]
        return [str(name) for name in names if is_reference(name)]

    @property
    def references(self) -> list[str]:
        """All the code that this experiment names."""
        names = (*self.playing_references, self.algorithm, self.objective)
        return [str(name) for name in names if is_reference(name)] + self.operator_references

    @property
    def scoring_references(self) -> list[str]:
        """The part of that code on which an agent's fitness depends."""
        return [
            name for name in self.references if name in (*self.playing_references, self.objective)
        ]

    @property
    def validates(self) -> bool:
        """Whether the champion is chosen on other games than those of the fitness."""
        return bool(self.validation or self.validation_share)

    @property
    def own_instance(self) -> int:
        """Its `instance`. Of a list, seed 1 has the first, seed 2 the next, and so round."""
        if isinstance(self.instance, list):
            return self.instance[(self.seed - 1) % len(self.instance)]
        return self.instance or 0

    @property
    def budget(self) -> int:
        """Its `evaluations`, or else its population times its generations."""
        return self.evaluations or self.population * (self.generations or 0)

    def is_complete(self, generations: int, evaluations: int) -> bool:
        """Say whether a run that has come this far is at its full length."""
        if self.evaluations:
            return evaluations >= self.evaluations
        return generations >= (self.generations or 0)

    def differences(self, other: "Experiment") -> list[str]:
        """Return the keys whose values differ, a default being the same as no value."""
        keys = dict(self) | dict(other)
        return [key for key in keys if self.value_of(key) != other.value_of(key)]

    def with_settings(self, settings: Mapping[str, Any], source: object = "settings") -> Self:
        """Return a copy with some settings changed."""
        base = self.model_dump()
        changes_turns = settings.keys() & {"turns", "lists"}
        if changes_turns and self.loss_penalty == self.rules.loss_cost:
            base["loss_penalty"] = None  # a stored run spells out the default for its own turns
        return self.parse(merged(base, settings), source)

    def with_files(self, rename: Callable[[str, Any], Any]) -> Self:
        """Return a copy in which `rename` has been given each file that it names."""
        return self.parse(map_files(self.model_dump(), rename), "settings")

    def to_toml(self) -> str:
        """Return the text of an experiment file."""
        data = self.model_dump(exclude_none=True)
        shown = {key: value for key, value in data.items() if value != [] or key == "features"}
        return tomli_w.dumps({"format": self.format, "name": self.name} | shown)
