"""Strict, versioned documents: the checks and messages that every stored format shares."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from evolve.errors import EvolveError, check_format, located, unknown
from evolve.files import parse_json, pasted_marks, read_text

_MOST_PROBLEMS = 5  # in one message


def _digits_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


Symbols = Annotated[str, BeforeValidator(_digits_as_text)]  # text, which may be written as 1123


class Document(BaseModel):
    """A frozen model that takes no unknown key and no value of the wrong type."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    def __init__(self, /, **data: Any) -> None:
        try:
            super().__init__(**data)
        except ValidationError as error:
            shown = error.errors()[:_MOST_PROBLEMS]
            problems = "; ".join(self._describe(problem) for problem in shown)
            raise EvolveError(problems) from error

    @classmethod
    def parse(cls, data: Mapping[str, Any], source: object) -> Self:
        """Return the document in `data`, or name each key that is wrong."""
        if "format" in cls.model_fields:
            check_format(data.get("format", 1), source)
        with located(source):
            return cls(**{str(key): value for key, value in data.items()})

    @classmethod
    def _describe(cls, problem: Mapping[str, Any]) -> str:
        steps = [step + 1 if isinstance(step, int) else step for step in problem["loc"]]
        key = ".".join(map(str, steps))  # such as games.2.lists: items count from 1
        if problem["type"] == "extra_forbidden":
            return unknown("key", key, cls.model_fields)
        if problem["type"] == "missing":
            return f"the key {key!r} is missing"
        if problem["type"] == "value_error":  # from one of our own checks
            message = str(problem["ctx"]["error"])
            return f"{key}: {message}" if key else message
        expectation = problem["msg"].removeprefix("Input ")  # such as "should be a valid integer"
        return f"{key} = {problem['input']!r:.60}: {expectation}"


def read_toml(path: Path) -> dict[str, Any]:
    """Return a TOML file's contents."""
    text = read_text(path)
    if not text.strip():
        raise EvolveError(f"{path} is empty")
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise EvolveError(f"{path} is not valid TOML: {error}{pasted_marks(text)}") from error


def read_json(path: Path) -> dict[str, Any]:
    """Return the object in a JSON file."""
    data = parse_json(read_text(path), path)
    if not isinstance(data, dict):
        raise EvolveError(f"{path} must hold a JSON object")
    return data
