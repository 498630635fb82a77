"""Finding a solver from what a user typed or handed over."""

import logging
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from evolve.engine.policies.given import GivenPolicy, State
from evolve.errors import EvolveError, unknown
from evolve.files import PathLike, is_bare_name, shipped_files
from evolve.solvers import tree_files, trees
from evolve.solvers.baselines import BASELINES
from evolve.solvers.solver import Solver as Solver
from evolve.usercode.failures import blamed
from evolve.wordle.game import Game

if TYPE_CHECKING:  # genomes need pydantic, which baselines do without
    from evolve.solvers.genome import Genome

# With a seed, or for search its breadth.
_NUMBERED = re.compile(r"(random|random-legal|random-finalist|search)@(\d{1,18})")
_FUNCTION = re.compile(r"(.+\.py|[\w.]{2,}):(\w+)")  # C:name is a path on Windows

logger = logging.getLogger(__name__)


SolverLike = Union[PathLike, "Genome", Mapping[str, Iterable[str]], Callable[[State], str], Solver]


def solver_names() -> list[str]:
    """Return the shipped champions, then the baselines."""
    return [*shipped_files("genomes", ".json"), *BASELINES]


def find_solver(wanted: SolverLike, opener: str | None = None, game: Game | None = None) -> Solver:
    """Return any kind of solver. Given the `game` ahead, say so if a run trained on another."""
    if isinstance(wanted, Solver):
        solver = wanted
    elif isinstance(wanted, str) and wanted.lower() in BASELINES:
        solver = Solver(wanted.lower(), BASELINES[wanted.lower()])
    elif isinstance(wanted, str) and (numbered := _NUMBERED.fullmatch(wanted)):
        solver = Solver(wanted, lambda lexicon: BASELINES[numbered[1]](lexicon, int(numbered[2])))
    elif isinstance(wanted, Mapping):
        solver = _tree_solver("tree", trees.lines_of_mapping(wanted))
    elif callable(wanted):
        solver = _function_solver(wanted)
    elif isinstance(wanted, str) and not Path(wanted).exists() and _FUNCTION.fullmatch(wanted):
        solver = replace(_function_solver(_import_function(wanted)), name=wanted)
    else:
        solver = _stored_solver(wanted, game)
    return solver if opener is None else replace(solver, opener=opener)


def _stored_solver(wanted: Any, game: Game | None) -> Solver:
    from evolve.solvers.genome import CHAMPION_FILE, Genome, genome_file
    from evolve.solvers.genome_solver import solver_with_loaded_code

    if isinstance(wanted, Genome):
        return solver_with_loaded_code(wanted, wanted.family, game)
    if not isinstance(wanted, str) and not hasattr(wanted, "__fspath__"):
        raise EvolveError(
            f"{wanted!r:.40} is not a solver: give a name, a path, a genome, a tree or a function"
        )
    file, name = genome_file(wanted), str(wanted)
    if is_bare_name(file):
        raise EvolveError(unknown("solver", name, solver_names()))
    if file.suffix == ".py":
        raise EvolveError(f"name the function too, as in {file}:my_solver")
    if lines := tree_files.read_tree(file):
        return _tree_solver(name, lines)
    genome = Genome.from_file(file)
    if game and file.name == CHAMPION_FILE:
        _notice_other_game(file.parent, game)
    return solver_with_loaded_code(genome, name, game)


def _tree_solver(name: str, lines: list[trees.Line]) -> Solver:
    return Solver(name, lambda lexicon: trees.TreePolicy(lexicon, name, lines))


def _function_solver(function: Callable[[State], str]) -> Solver:
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)

    def ask(state: State) -> str:
        with blamed("it failed"):
            return function(state)

    return Solver(name, lambda lexicon: GivenPolicy(lexicon, name, ask))


def _import_function(reference: str) -> Callable[[State], str]:
    """Whoever types a function's name asks for its file or module to be imported."""
    from evolve.usercode.loaded import load_module

    return load_module(reference.rpartition(":")[0]).function(reference).function


def _notice_other_game(folder: Path, game: Game) -> None:
    from evolve.solvers.game_settings import GameSettings

    trained = GameSettings.of_run(folder)
    if trained and not trained[0].model_copy(update={"letter_rules": None}).differs_from(game):
        if trained[0].differs_from(game):
            logger.warning("%s evolved on these words, but under older rules for letters.", folder)
    elif trained and (flags := trained[0].flags()) and all(t.differs_from(game) for t in trained):
        logger.warning(
            "%s evolved on another game than this one. For its own, add %s; in Python, "
            "game=run.game.",
            folder,
            shlex.join(flags),
        )
