"""The experiment: every setting of a run."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self, get_origin

import tomli_w
from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    create_model,
    field_validator,
    model_validator,
)

from evolve.documents import Document
from evolve.errors import EvolveError, unknown
from evolve.representations import FAMILIES, representation_of
from evolve.representations.base import Space
from evolve.search.algorithms import ALGORITHMS, find_algorithm
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings
from evolve.search.operators import FUNCTION_KEY, OPERATOR_KEYS, reference_in
from evolve.solvers.game_settings import FILE_KEYS, GameSettings
from evolve.usercode.code import Code
from evolve.usercode.functions import is_reference
from evolve.wordle.boss import check_exponent
from evolve.wordle.feedback import LOSS_COST, MAX_TURNS
from evolve.wordle.suites import MAX_LISTS

DEFAULT_GENERATIONS = 40
LATEST_REVISION = 2
MAX_GAMES = 100
LENGTH_KEYS = ("generations", "evaluations")
GENE_KEYS = ("ranges", "frozen", "knockout")
GAME_LIST_KEYS = ("games", "validation")

Exponent = Annotated[float, Field(allow_inf_nan=True), AfterValidator(check_exponent)]


def _keys_of(*kinds: type[Document]) -> dict[str, type[Document]]:
    """Return each key of some settings, with the first that declare it."""
    return {key: kind for kind in reversed(kinds) for key in kind.model_fields}


class RevisionKey(Document):
    """Not a field of `Experiment`, so that a user's algorithm may have a setting of this name."""

    revision: int = Field(1, ge=1, le=LATEST_REVISION)  # a new run is given the latest


ALGORITHM_KEYS = _keys_of(*(kind.Settings for kind in ALGORITHMS.values()))
FAMILY_KEYS = _keys_of(*(kind.Settings for kind in FAMILIES.values()))
DECLARED_KEYS = ALGORITHM_KEYS | FAMILY_KEYS | _keys_of(RevisionKey)


@cache
def _lone_field(key: str) -> type[Document]:
    """Return a model that checks one built-in key, without its algorithm's rules on the others."""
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
        named = [
            key for key in (*GameSettings.model_fields, "suite", "seasons") if getattr(self, key)
        ]
        if (self.suite or self.seasons) and len(set(named) - {"hard"}) > 1:
            kind = "a suite has its" if self.suite else "seasons have their"
            raise ValueError(f"{kind} own lists, so set no others and no language")
        return self


class Experiment(Space, GameSettings, AlgorithmSettings):
    """What to evolve, against which game, for how long. docs/experiments.md explains each key.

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
    start_from: list[Any] = Field(default_factory=list)  # names, paths, or genomes as tables

    objective: str | None = None
    human_share: float = Field(0.15, ge=0, le=1)
    loss_penalty: float = Field(LOSS_COST, ge=MAX_TURNS, le=10**6)
    sample: int | None = Field(None, ge=1)
    holdout: float = Field(0, ge=0, lt=1)
    boss: Exponent | None = None
    games: list[GameTable] = Field(default_factory=list, max_length=MAX_GAMES)
    validation: list[GameTable] = Field(default_factory=list, max_length=MAX_GAMES)
    validation_share: float = Field(0, ge=0, lt=1)

    @model_validator(mode="before")
    @classmethod
    def _default_length(cls, data: dict[str, Any]) -> dict[str, Any]:
        given = any(data.get(key) is not None for key in LENGTH_KEYS)
        return data if given else {**data, "generations": DEFAULT_GENERATIONS}

    @field_validator("start_from", *GAME_LIST_KEYS, mode="before")
    @classmethod
    def _take_one_or_none(cls, value: object) -> object:
        if isinstance(value, int | float):
            raise ValueError("give a list; for a share of the answers there is validation_share")
        return [] if value is None else [value] if isinstance(value, str | dict) else value

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if self.generations and self.evaluations:
            raise ValueError("set generations or evaluations, not both")
        if self.sample and {self.boss, *(game.boss for game in self.games)} != {None}:
            raise ValueError("a boss is scored exactly over all answers, so it takes no sample")
        if self.sample and self.patience:
            raise ValueError(
                "patience cannot tell a gain from a lucky sample; set one or the other"
            )
        for reference in (*self.features, *self.statistics):
            if not is_reference(reference):
                raise ValueError(f"name your own code as module:function, not {reference!r}")
        representation_of(self.family)
        if not is_reference(self.algorithm):  # the user's own is checked once it is imported
            self.settings_for(find_algorithm(self.algorithm, Code()))
        return self

    def __getattr__(self, name: str) -> Any:
        """A declared key that is not set has its default."""
        given = self.__pydantic_extra__ or {}
        if name in given:
            return given[name]
        own = ALGORITHMS.get(self.__dict__.get("algorithm", ""), Algorithm).Settings
        for kind in (own, *DECLARED_KEYS.values()):
            if name in kind.model_fields or isinstance(getattr(kind, name, None), property):
                return getattr(kind.model_construct(**self._given(kind)), name)
        raise AttributeError(f"an experiment has no setting {name!r}")

    @property
    def declared_keys(self) -> dict[str, Any]:
        """The keys that are set for the algorithm or the family, whether those use them or not."""
        return self.__pydantic_extra__ or {}

    def settings_for(self, algorithm: type[Algorithm]) -> AlgorithmSettings:
        """Return an algorithm's settings, having checked the keys that it leaves unused too."""
        declared = algorithm.Settings.model_fields
        if taken := declared.keys() & Experiment.model_fields.keys() - {"population"}:
            raise EvolveError(f"the algorithm's setting {min(taken)!r} needs another name")
        for key, value in self.declared_keys.items():
            if key in declared:
                continue
            if key == "revision" and value is None:
                continue
            if key not in DECLARED_KEYS:
                known = [*Experiment.model_fields, *declared, *DECLARED_KEYS]
                raise EvolveError(unknown("key", key, known))
            _lone_field(key)(**{key: value})
        return algorithm.Settings(**self._given(algorithm.Settings))

    def revision_for(self, algorithm: type[Algorithm]) -> int:
        """Return the revision to follow. If the algorithm takes that key, none is recorded."""
        if "revision" in algorithm.Settings.model_fields:
            return 1
        return RevisionKey(**self._given(RevisionKey)).revision

    def as_new_run(self, code: Code) -> Self:
        """Return the experiment with the latest revision, unless it pins one."""
        taken = find_algorithm(self.algorithm, code).Settings.model_fields
        if "revision" in taken or self.declared_keys.get("revision") is not None:
            return self
        return self.with_settings({"revision": LATEST_REVISION})

    def family_settings(self) -> Document:
        """Return the settings that the family declares."""
        kind = representation_of(self.family).Settings
        return kind(**self._given(kind))

    def _given(self, kind: type[Document]) -> dict[str, Any]:
        given = {key: v for key, v in self.declared_keys.items() if key in kind.model_fields}
        for key, value in given.items():  # a file has only arrays
            annotation = kind.model_fields[key].annotation
            if isinstance(value, list) and tuple in (annotation, get_origin(annotation)):
                given[key] = tuple(value)
        return given | {key: self.population for key in kind.model_fields if key == "population"}

    @property
    def references(self) -> list[str]:
        """The user's own code that this experiment names."""
        operators = [reference_in(self.declared_keys.get(key)) for key in OPERATOR_KEYS]
        names = (*self.playing_references, self.algorithm, self.objective, *operators)
        return [str(name) for name in names if is_reference(name)]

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

    def is_complete(self, generations: int, evaluations: int) -> bool:
        """Say whether a run that has come this far is at its full length."""
        if self.evaluations:
            return evaluations >= self.evaluations
        return generations >= (self.generations or 0)

    def differences(self, other: "Experiment") -> list[str]:
        """Return the keys whose values differ, a default being the same as no value."""
        keys = dict(self) | dict(other)
        return [key for key in keys if getattr(self, key, None) != getattr(other, key, None)]

    def with_settings(self, settings: Mapping[str, Any], source: object = "settings") -> Self:
        """Return a copy with some settings changed."""
        return self.parse(merged(self.model_dump(), settings), source)

    def with_files(self, rename: Callable[[str, Any], Any]) -> Self:
        """Return a copy in which `rename` has been given each file that it names."""
        return self.parse(map_files(self.model_dump(), rename), "settings")

    def to_toml(self) -> str:
        """Return the text of an experiment file."""
        data = self.model_dump(exclude_none=True)
        tables = {key: value for key, value in data.items() if value != [] or key == "features"}
        return tomli_w.dumps({"format": self.format, "name": self.name} | tables)


def map_files(settings: Mapping[str, Any], change: Callable[[str, Any], Any]) -> dict[str, Any]:
    """Apply `change` to each word list and genome, with a name for it such as `games-2-answers`."""

    def lists_in(table: Any, prefix: str) -> Any:
        if not isinstance(table, Mapping):
            return table
        given = [key for key in FILE_KEYS if table.get(key) is not None]
        return {**table, **{key: change(prefix + key, table[key]) for key in given}}

    def numbered(key: str) -> enumerate[Any]:
        return enumerate(settings[key] if isinstance(settings[key], list) else [settings[key]], 1)

    mapped: dict[str, Any] = lists_in(settings, "")
    for key in GAME_LIST_KEYS:
        if isinstance(settings.get(key), list | dict):
            mapped[key] = [lists_in(table, f"{key}-{n}-") for n, table in numbered(key)]
    if settings.get("start_from"):
        mapped["start_from"] = [change(f"start-{n}", start) for n, start in numbered("start_from")]
    return mapped


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return `base` with `changes`. Tables merge, but what a change makes meaningless goes."""
    stale: tuple[str, ...] = ()
    if any(changes.get(key) is not None for key in LENGTH_KEYS):
        stale += LENGTH_KEYS
    if "family" in base and changes.get("family", base["family"]) != base["family"]:
        stale += GENE_KEYS
    result = {key: value for key, value in base.items() if key not in stale}
    for key, value in changes.items():
        old = result.get(key)
        if key in OPERATOR_KEYS and isinstance(value, dict):
            if value.get(FUNCTION_KEY, reference_in(old)) != reference_in(old):
                old = None  # another function takes other parameters
            elif isinstance(old, str):
                old = {FUNCTION_KEY: old}
        result[key] = old | value if isinstance(value, dict) and isinstance(old, dict) else value
    return result
