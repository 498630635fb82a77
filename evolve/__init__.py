"""Evolve Wordle strategies. The names here are the whole public API; docs/python.md explains it.

Each loads on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

if TYPE_CHECKING:
    from evolve.agents.families.own_family import Family as Family
    from evolve.agents.families.view import View as View
    from evolve.agents.usercode.loaded import load_plugin as load_plugin
    from evolve.analysis.frames.run_frames import Run as Run
    from evolve.analysis.frames.study_frames import Study as Study
    from evolve.errors import EvolveError as EvolveError
    from evolve.games.feedback import feedback as feedback
    from evolve.games.loading import load_game as load_game
    from evolve.play.hints import hint as hint
    from evolve.runs.settings.benchmark import problems as problems
    from evolve.runs.solvers.genome import Genome as Genome
    from evolve.search.agents import Agent as Agent
    from evolve.search.algorithms.ask_tell import AskTell as AskTell
    from evolve.search.algorithms.base import Algorithm as Algorithm
    from evolve.search.algorithms.breeder import Breeder as Breeder
    from evolve.search.archive import Archive as Archive
    from evolve.search.lexicase import lexicase as lexicase
    from evolve.workflows.backtesting import backtest as backtest
    from evolve.workflows.comparing import compare as compare
    from evolve.workflows.comparing import diff as diff
    from evolve.workflows.comparing import tree as tree
    from evolve.workflows.many_runs import study as study
    from evolve.workflows.one_run import run as run
    from evolve.workflows.own_loop import fitness as fitness
    from evolve.workflows.problems import problem as problem
    from evolve.workflows.reporting import figures as figures
    from evolve.workflows.reporting import report as report
    from evolve.workflows.resuming import resume as resume

_HOMES = {
    "Agent": "search.agents",
    "Algorithm": "search.algorithms.base",
    "Archive": "search.archive",
    "AskTell": "search.algorithms.ask_tell",
    "Breeder": "search.algorithms.breeder",
    "EvolveError": "errors",
    "Family": "agents.families.own_family",
    "Genome": "runs.solvers.genome",
    "Run": "analysis.frames.run_frames",
    "Study": "analysis.frames.study_frames",
    "View": "agents.families.view",
    "backtest": "workflows.backtesting",
    "compare": "workflows.comparing",
    "diff": "workflows.comparing",
    "feedback": "games.feedback",
    "figures": "workflows.reporting",
    "fitness": "workflows.own_loop",
    "hint": "play.hints",
    "lexicase": "search.lexicase",
    "load_game": "games.loading",
    "load_plugin": "agents.usercode.loaded",
    "problem": "workflows.problems",
    "problems": "runs.settings.benchmark",
    "report": "workflows.reporting",
    "resume": "workflows.resuming",
    "run": "workflows.one_run",
    "study": "workflows.many_runs",
    "tree": "workflows.comparing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'evolve' has no attribute {name!r}")
    return getattr(import_module(f"evolve.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
