"""Evolve Wordle strategies. The names here are the whole public API; docs/python.md explains it.

Each loads on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evolve.analysis.run import Run as Run
    from evolve.analysis.study import Study as Study
    from evolve.engine.numpy_features import View as View
    from evolve.errors import EvolveError as EvolveError
    from evolve.play.hints import hint as hint
    from evolve.search.agents import Agent as Agent
    from evolve.search.algorithm import Algorithm as Algorithm
    from evolve.solvers.genome import Genome as Genome
    from evolve.solvers.plugins import load_plugin as load_plugin
    from evolve.wordle.feedback import feedback as feedback
    from evolve.wordle.game import load_game as load_game
    from evolve.workflows.running import fitness as fitness
    from evolve.workflows.running import run as run
    from evolve.workflows.scoring import compare as compare
    from evolve.workflows.scoring import tree as tree
    from evolve.workflows.stored import figures as figures
    from evolve.workflows.stored import report as report
    from evolve.workflows.stored import resume as resume
    from evolve.workflows.studying import study as study

_HOMES = {
    "Agent": "search.agents",
    "Algorithm": "search.algorithm",
    "EvolveError": "errors",
    "Genome": "solvers.genome",
    "Run": "analysis.run",
    "Study": "analysis.study",
    "View": "engine.numpy_features",
    "compare": "workflows.scoring",
    "feedback": "wordle.feedback",
    "figures": "workflows.stored",
    "fitness": "workflows.running",
    "hint": "play.hints",
    "load_game": "wordle.game",
    "load_plugin": "solvers.plugins",
    "report": "workflows.stored",
    "resume": "workflows.stored",
    "run": "workflows.running",
    "study": "workflows.studying",
    "tree": "workflows.scoring",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'evolve' has no attribute {name!r}")
    return getattr(import_module(f"evolve.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
