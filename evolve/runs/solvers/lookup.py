"""Finding a solver from what a user typed or handed over."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from evolve.agents import tree_files, trees
from evolve.agents.baselines import BASELINES
from evolve.agents.functions import GivenPolicy, State
from evolve.agents.looking_ahead import SafePolicy
from evolve.agents.usercode.failures import blamed
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.errors import EvolveError, unknown
from evolve.files import PathLike, is_bare_name, shipped_files
from evolve.games.game import LIVE, Game
from evolve.games.loading import load_game
from evolve.games.relatives import usual_rules
from evolve.runs.solvers.solver import Solver as Solver
from evolve.runs.solvers.stored_runs import run_named_by, stored_facts, stored_game

if TYPE_CHECKING:  # genomes need pydantic, which baselines do without
    from evolve.runs.solvers.genome import Genome

SAFE = "safe"
_SPECIALISTS = {"mastermind-4x6": "mastermind", "mastermind-4x7": "mastermind-4x7"}  # by lists

# A baseline with a number, as in random@3. That is its seed, or for search its breadth.
_NUMBERED = re.compile(r"(random|random-legal|random-finalist|search)@(\d{1,18})")
_FUNCTION = re.compile(r"(.+\.py|[\w.]{2,}):(\w+)")  # C:name is a path on Windows

SolverLike = Union[PathLike, "Genome", Mapping[str, Iterable[str]], Callable[[State], str], Solver]


def solver_names() -> list[str]:
    """Return `safe`, the shipped champions, and then the baselines."""
    return [SAFE, *shipped_files("genomes", ".json"), *BASELINES]


def champion_for(game: Game) -> str:
    """Return the shipped solver that suits a game: entropy, if none evolved on one like it."""
    if game.is_like_wordle:
        if game.weights:
            return "live"
        return "hard-safe" if game.hard else "champion"
    if game.lists in _SPECIALISTS and game.rules == usual_rules(game.lists):
        return _SPECIALISTS[game.lists]
    return "entropy"


def own_game(*solvers: object, **changes: Any) -> Game:
    """Return the game of any runs among some solvers, or else Wordle.

    The `changes` are arguments of `load_game` that name no lists, such as `hard`.
    """
    games = {}
    for solver in solvers:
        is_ours = isinstance(solver, str) and solver.lower() in solver_names()
        if not is_ours and (folder := run_named_by(solver)) and (facts := stored_facts(folder)):
            games[stored_game(folder, facts, changes)] = folder
    if len(games) > 1:
        first, second, *_ = games.values()
        raise EvolveError(
            f"{first} and {second} evolved on different games; name the one to play, as in "
            "--lists original or, in Python, game=run.game"
        )
    return next(iter(games), None) or load_game(**changes)


def find_solver(wanted: SolverLike, opener: str | None = None, game: Game | None = None) -> Solver:
    """Return any kind of solver. The `game` helps to read a tree, and to check a genome's code."""
    solver = _solver_of(wanted, game)
    return solver if opener is None else replace(solver, opener=opener)


def _solver_of(wanted: SolverLike, game: Game | None) -> Solver:
    if isinstance(wanted, Solver):
        return wanted
    if isinstance(wanted, Mapping):
        return _tree_solver("tree", trees.lines_of_mapping(wanted))
    if callable(wanted):
        return _function_solver(wanted)
    if isinstance(wanted, str):
        if wanted.lower() == SAFE:
            return _safe_solver()
        if wanted.lower() in BASELINES:
            return Solver(wanted.lower(), BASELINES[wanted.lower()])
        if numbered := _NUMBERED.fullmatch(wanted):
            name, number = numbered.groups()
            return Solver(wanted, lambda lexicon: BASELINES[name](lexicon, int(number)))
        if not Path(wanted).exists() and _FUNCTION.fullmatch(wanted):
            return replace(_function_solver(_import_function(wanted)), name=wanted)
    return _stored_solver(wanted, game)


def _stored_solver(wanted: Any, game: Game | None) -> Solver:
    """Return the solver of a genome, of a shipped one's name, or of a genome's or tree's file."""
    from evolve.runs.solvers.genome import Genome, genome_file
    from evolve.runs.solvers.genome_solver import solver_with_loaded_code

    if isinstance(wanted, Genome):
        return solver_with_loaded_code(wanted, wanted.family, game)
    if not isinstance(wanted, str) and not hasattr(wanted, "__fspath__"):
        raise EvolveError(
            f"{wanted!r:.40} is not a solver: give a name, a path, a genome, a tree or a function"
        )
    name = str(wanted)
    if run_named_by(wanted):
        return solver_with_loaded_code(Genome.load(wanted), name, game)
    file = genome_file(wanted)
    if is_bare_name(file):
        raise EvolveError(unknown("solver", name, solver_names()))
    if file.suffix == ".py":
        raise EvolveError(f"name the function too, as in {file}:my_solver")
    if lines := tree_files.read_tree(file, game.symbols if game else ""):
        return _tree_solver(name, lines)
    return solver_with_loaded_code(Genome.load(file), name, game)


def _safe_solver() -> Solver:
    champion = cache(find_solver)

    def make_policy(lexicon: Lexicon) -> Policy:
        game = lexicon.game
        if game.lists == LIVE:  # any legal word may be the answer, however unlikely
            game = replace(game, answers=game.guesses)
        return SafePolicy(champion(champion_for(game)).policy(game))

    def term_names(game: Game, turn: int) -> dict[str, str]:
        return champion(champion_for(game)).term_names(game, turn)

    return Solver(SAFE, make_policy, term_names=term_names)


def _tree_solver(name: str, lines: list[trees.Line]) -> Solver:
    return Solver(name, lambda lexicon: trees.TreePolicy(lexicon, name, lines))


def _function_solver(function: Callable[[State], str]) -> Solver:
    unwrapped = getattr(function, "func", function)  # a partial has no name of its own
    name = getattr(unwrapped, "__name__", type(function).__name__)

    def ask(state: State) -> str:
        with blamed("it failed"):
            return function(state)

    return Solver(name, lambda lexicon: GivenPolicy(lexicon, name, ask))


def _import_function(reference: str) -> Callable[[State], str]:
    """Whoever types a function's name asks for its file or module to be imported."""
    from evolve.agents.usercode.loaded import load_module

    module, _, _ = reference.rpartition(":")
    return load_module(module).function(reference).function
