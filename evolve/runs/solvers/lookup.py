"""Finding a solver from what a user typed or handed over."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from evolve.agents import tree_files, trees
from evolve.agents.baselines import BASELINES
from evolve.agents.functions import GivenPolicy, State
from evolve.agents.looking_ahead import BREADTH, SafePolicy
from evolve.agents.usercode.failures import blamed
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.errors import EvolveError, unknown
from evolve.files import PathLike, is_bare_name, shipped_files
from evolve.games.game import LIVE, Game
from evolve.games.loading import load_game
from evolve.games.openers import openers_tried
from evolve.games.relatives import usual_rules
from evolve.notices import notify
from evolve.runs.solvers.solver import Solver as Solver
from evolve.runs.solvers.stored_runs import run_named_by, stored_facts, stored_game

if TYPE_CHECKING:  # genomes need pydantic, which baselines do without
    from evolve.runs.solvers.genome import Genome

SAFE = "safe"
SEARCH = "search"
_SPECIALISTS = {  # by lists
    "mastermind-4x6": "mastermind",
    "mastermind-4x7": "mastermind-4x7",
    "mastermind-5x8": "mastermind-5x8",
}

_NUMBERED = re.compile(r"(.+)@(\d{1,18})")
_SEEDED = ("random", "random-legal", "random-finalist")  # whose number is a seed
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
    for solver, _ in map(_without_number, solvers):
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


def find_solver(
    wanted: SolverLike,
    opener: str | None = None,
    game: Game | None = None,
    loss_penalty: float | None = None,
) -> Solver:
    """Return any kind of solver. The `game` helps to read a tree, and to check a genome's code."""
    (solver,) = find_solvers([wanted], opener, game, loss_penalty)
    return solver


def find_solvers(
    wanted: Iterable[SolverLike], opener: str | None, game: Game | None, loss_penalty: float | None
) -> list[Solver]:
    """Return several, of which at least one must have a use for any loss penalty."""
    solvers = [_solver_of(each, game) for each in wanted]
    if opener is not None:
        solvers = [replace(solver, opener=opener) for solver in solvers]
    if loss_penalty is None:
        return solvers
    if not any(solver.weighs_losses for solver in solvers):
        raise EvolveError(
            "a loss penalty is for a solver that looks ahead for the fewest turns, such as search "
            "or entropy@4, or that plays out its openers"
        )
    return [replace(solver, loss_penalty=loss_penalty) for solver in solvers]


def solvers_to_score(
    wanted: Iterable[SolverLike], opener: str | None, game: Game | None, loss_penalty: float | None
) -> list[Solver]:
    """Return the same, and tell of any that plays out its openers while the others do not."""
    solvers = find_solvers(wanted, opener, game, loss_penalty)
    for solver in solvers:
        count = openers_tried(solver.opener)
        if count > 1 and opener is None:
            notify(
                f"{solver.name} plays out its {count:,} best openers, and keeps the best. "
                f"For every solver to do so, give the opener @{count}."
            )
    return solvers


def _without_number(wanted: Any) -> tuple[Any, int | None]:
    """Take the N off SOLVER@N, unless there is a file or folder of that whole name."""
    text = os.fspath(wanted) if isinstance(wanted, str | os.PathLike) else ""
    numbered = _NUMBERED.fullmatch(text)
    if not numbered or os.path.lexists(text):
        return wanted, None
    name, number = numbered.groups()
    return name if isinstance(wanted, str) else Path(name), int(number)


def _solver_of(wanted: SolverLike, game: Game | None) -> Solver:
    plain, number = _without_number(wanted)
    if number is None:
        return _plain_solver(wanted, game)
    if isinstance(plain, str) and plain.lower() in _SEEDED:
        return Solver(str(wanted), partial(BASELINES[plain.lower()], seed=number))
    return replace(_solver_of(plain, game), name=str(wanted), look_ahead=number)


def _plain_solver(wanted: SolverLike, game: Game | None) -> Solver:
    if isinstance(wanted, Solver):
        return wanted
    if isinstance(wanted, Mapping):
        return _tree_solver("tree", trees.lines_of_mapping(wanted))
    if callable(wanted):
        return _function_solver(wanted)
    if isinstance(wanted, str):
        if wanted.lower() == SAFE:
            return _safe_solver()
        if wanted.lower() == SEARCH:
            return Solver(SEARCH, BASELINES[SEARCH], look_ahead=BREADTH)
        if wanted.lower() in BASELINES:
            return Solver(wanted.lower(), BASELINES[wanted.lower()])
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
        return champion(champion_for(game)).policy(game).alone

    def term_names(game: Game, turn: int) -> dict[str, str]:
        return champion(champion_for(game)).term_names(game, turn)

    return Solver(SAFE, make_policy, term_names=term_names, look_ahead=BREADTH, guided=SafePolicy)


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
