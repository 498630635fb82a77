"""Selection, crossover and mutation by a function that an experiment names, DEAP's or its own."""

import copy
from collections.abc import Iterable, Mapping, Sized
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from evolve.agents.usercode.code import Code
from evolve.agents.usercode.failures import blamed
from evolve.agents.usercode.functions import is_reference, split
from evolve.errors import EvolveError
from evolve.search.agents import Agent

OPERATOR_KEYS = ("selection", "crossover", "mutation")
FUNCTION_KEY = "function"
LEXICASE = ("lexicase", "epsilon-lexicase")  # the selections of ours that have a name
_ARGUMENTS = {"selection": 2, "crossover": 2, "mutation": 1}
_RETURNS = {
    "selection": "a list of the parents",
    "crossover": "the two children, as in: return a, b",
    "mutation": "the agent in a tuple, as in: return (agent,)",
}
TO_DO_WITHOUT = {
    "selection": "for none, set algorithm = no-selection",
    "crossover": "for none, set crossover_rate = 0",
    "mutation": "for none, set mutation_rate = 0",
}


def reference_in(setting: object) -> object:
    """Return the function that an operator's setting names."""
    return setting.get(FUNCTION_KEY) if isinstance(setting, dict) else setting


def describe_operator(setting: object) -> str:
    """Return words such as "deap.tools:cxBlend (alpha = 0.5)"."""
    table = setting if isinstance(setting, dict) else {}
    parameters = [f"{key} = {value!r}" for key, value in table.items() if key != FUNCTION_KEY]
    name = str(reference_in(setting))
    return f"{name} ({', '.join(parameters)})" if parameters else name


def _check_setting(setting: Any, field: ValidationInfo) -> Any:
    if setting is False or (isinstance(setting, str) and setting.lower() == "none"):
        raise ValueError(
            f"name the code as module:function; {TO_DO_WITHOUT[str(field.field_name)]}"
        )
    if isinstance(setting, dict) and FUNCTION_KEY not in setting:
        raise ValueError(f'a table needs the key {FUNCTION_KEY} = "module:function"')
    if field.field_name == "selection" and isinstance(setting, str) and not is_reference(setting):
        if setting not in LEXICASE:
            raise ValueError(f"give {', '.join(LEXICASE)} or module:function, not {setting!r}")
    elif setting is not None and not is_reference(reference_in(setting)):
        raise ValueError(f"name the code as module:function, not {reference_in(setting)!r}")
    return setting


# A reference, or a table of one with its parameters.
OperatorSetting = Annotated[Any, AfterValidator(_check_setting)]


class Operator:
    """A named function with its parameters, whose every result is checked."""

    def __init__(self, role: str, setting: Any, code: Code, offered: Mapping[str, Any]) -> None:
        self.role = role
        self._user_function = code[str(reference_in(setting))]
        table = copy.deepcopy(setting) if isinstance(setting, dict) else {}
        self._parameters = {key: value for key, value in table.items() if key != FUNCTION_KEY}
        wanted = {key: value for key, value in offered.items() if self._user_function.takes(key)}
        self._parameters = wanted | self._parameters
        try:
            self._user_function.check_arguments(f"the {role}", _ARGUMENTS[role], self._parameters)
        except EvolveError as error:
            raise EvolveError(
                f"{error}. Parameters go in a table, as in {role} = "
                f'{{function = "{self._user_function.reference}", NAME = VALUE}}, '
                "or in a functools.partial"
            ) from error

    def __call__(self, *arguments: Any) -> list[Any]:
        """Return the agents that the function gives."""
        with blamed(f"the {self.role} {self._user_function.name!r} failed"):
            result = self._user_function.function(*arguments, **self._parameters)
            agents = list(result) if isinstance(result, Iterable) else []
        kind = Agent if self.role == "selection" else Sized
        is_right_count = agents if self.role == "selection" else len(agents) == len(arguments)
        if not is_right_count or not all(isinstance(agent, kind) for agent in agents):
            raise EvolveError(
                f"the {self.role} {self._user_function.name!r} must return {_RETURNS[self.role]}; "
                f"it returned {result!r:.40}"
            )
        return agents


def reads_step_sizes(setting: object) -> bool:
    """Say whether an operator is one of DEAP's for evolution strategies."""
    module, name = split(str(reference_in(setting)))
    return module.partition(".")[0] == "deap" and name.startswith(("mutES", "cxES"))


def selection_fault(setting: object) -> str | None:
    """Say what is wrong with a selection, if it is one of DEAP's that do not suit."""
    module, name = split(str(reference_in(setting)))
    if module.partition(".")[0] != "deap":
        return None
    if name in ("selRoulette", "selStochasticUniversalSampling"):
        return (
            f"selection: {name} picks in proportion to fitness, and ours is a cost, so it "
            "favours the worst agents; use deap.tools:selTournament, or a rank of your own"
        )
    if name.endswith("Lexicase"):
        return (
            f"selection: {name} sees the fitness as its only case, and so picks only the best; "
            'use selection = "lexicase" or "epsilon-lexicase"'
        )
    return None
