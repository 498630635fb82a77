"""Selection, crossover and mutation by a function that an experiment names, DEAP's or its own."""

from collections.abc import Callable, Iterable, Mapping, Sized
from typing import Annotated, Any

from deap import tools
from pydantic import AfterValidator

from evolve.errors import EvolveError
from evolve.search.agents import Agent
from evolve.usercode.code import Code
from evolve.usercode.failures import blamed
from evolve.usercode.functions import is_reference

OPERATOR_KEYS = ("selection", "crossover", "mutation")
FUNCTION_KEY = "function"
_ARGUMENTS = {"selection": 2, "crossover": 2, "mutation": 1}
_RETURNS = {
    "selection": "a list of the parents",
    "crossover": "the two children, as in: return a, b",
    "mutation": "the agent in a tuple, as in: return (agent,)",
}
# They take a fitness for a size, so of costs they favour the highest.
_PROPORTIONAL = (tools.selRoulette, tools.selStochasticUniversalSampling)


def reference_in(setting: object) -> object:
    """Return the function that an operator's setting names."""
    return setting.get(FUNCTION_KEY) if isinstance(setting, dict) else setting


def _check_setting(setting: Any) -> Any:
    if isinstance(setting, dict) and FUNCTION_KEY not in setting:
        raise ValueError(f'a table needs the key {FUNCTION_KEY} = "module:function"')
    if setting is not None and not is_reference(reference_in(setting)):
        raise ValueError(f"name the code as module:function, not {reference_in(setting)!r}")
    return setting


# A reference, or a table of one with its parameters.
OperatorSetting = Annotated[Any, AfterValidator(_check_setting)]


class Operator:
    """A named function with its parameters, whose every result is checked."""

    def __init__(self, role: str, setting: Any, code: Code, offered: Mapping[str, Any]) -> None:
        self._role, self._own = role, code[str(reference_in(setting))]
        table = setting if isinstance(setting, dict) else {}
        self._parameters = {key: value for key, value in table.items() if key != FUNCTION_KEY}
        wanted = {key: value for key, value in offered.items() if self._own.takes(key)}
        self._parameters = wanted | self._parameters
        try:
            self._own.check_arguments(f"the {role}", _ARGUMENTS[role], self._parameters)
        except EvolveError as error:
            raise EvolveError(
                f"{error}. Parameters go in a table, as in {role} = "
                f'{{function = "{self._own.reference}", NAME = VALUE}}, or in a functools.partial'
            ) from error

    def __call__(self, *arguments: Any) -> list[Any]:
        """Return the agents that the function gives."""
        with blamed(f"the {self._role} {self._own.name!r} failed"):
            result = self._own.function(*arguments, **self._parameters)
            agents = list(result) if isinstance(result, Iterable) else []
        kind = Agent if self._role == "selection" else Sized
        too_many = self._role == "mutation" and len(agents) > 1
        if not agents or too_many or not all(isinstance(agent, kind) for agent in agents):
            raise EvolveError(
                f"the {self._role} {self._own.name!r} must return {_RETURNS[self._role]}; "
                f"it returned {result!r:.40}"
            )
        return agents


def favours_the_worst(function: Callable[..., Any]) -> bool:
    """Say whether a selection is one of DEAP's that work only when maximising."""
    return getattr(function, "func", function) in _PROPORTIONAL
