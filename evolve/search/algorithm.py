"""The one interface of every search algorithm."""

from abc import ABC, abstractmethod
from typing import Any

from evolve.search.agents import Agent
from evolve.search.settings import Settings

State = dict[str, Any]


class Algorithm(ABC):
    """Proposes agents and learns from their scores.

    All memory lives in `state`, plain JSON data that the methods change in place, and all chance
    comes from `random` and `numpy.random`. That is what makes a run resume exactly.
    """

    def __init__(self, settings: Settings, dimensions: int) -> None:
        self.settings = settings
        self.dimensions = dimensions

    @abstractmethod
    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Return the next generation, given the last one, which is empty at the start."""

    @abstractmethod
    def tell(self, state: State, agents: list[Agent]) -> None:
        """Learn from the scored agents, and set the `fate` of those that do not die."""
