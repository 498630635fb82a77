"""Finding a solver from what a user typed or handed over."""

import logging
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from evolve.engine.given_policy import GivenPolicy, State
from evolve.engine.lexicon import Lexicon, lexicon_of
from evolve.engine.policy import Policy
from evolve.errors import EvolveError, unknown
from evolve.files import PathLike, is_bare_name, shipped_files
from evolve.solvers import tree_files, trees
from evolve.solvers.baselines import BASELINES
from evolve.usercode.failures import blamed
from evolve.wordle.game import Game

if TYPE_CHECKING:  # genomes need pydantic, which baselines do without
    from evolve.solvers.genome import Genome
    from evolve.usercode.code import Code

# With a seed, or for search its breadth.
_NUMBERED = re.compile(r"(random|random-legal|random-finalist|search)@(\d{1,18})")
_FUNCTION = re.compile(r"(.+\.py|[\w.]{2,}):(\w+)")  # C:name is a path on Windows

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Solver:
    """A named way of playing any game."""

    name: str
    make_policy: Callable[[Lexicon], Policy]
    opener: str | None = None
    genome: "Genome | None" = None
    term_names: Callable[[Game, int], dict[str, str]] = lambda game, turn: {}  # for hints

    def policy(self, game: Game) -> Policy:
        """Return the solver as a team of one for `game`."""
        return self.make_policy(lexicon_of(game)).opening_with(self.opener)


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


def genome_solver(genome: "Genome", name: str, code: "Code") -> Solver:
    """Return a genome as a solver that plays with `code`."""
    representation = lru_cache(maxsize=2)(partial(genome.representation, code))

    def make_policy(lexicon: Lexicon) -> Policy:
        reader = representation(lexicon.game)
        return reader.policy(lexicon, [reader.read(genome.genes)])

    def term_names(game: Game, turn: int) -> dict[str, str]:
        return representation(game).term_names(turn)

    return Solver(name, make_policy, genome.opener, genome, term_names)


def _stored_solver(wanted: Any, game: Game | None) -> Solver:
    from evolve.documents import read_json
    from evolve.solvers.genome import CHAMPION_FILE, Genome, genome_file
    from evolve.usercode.code import Code, copied_digests

    if isinstance(wanted, Genome):
        code = Code.trusted(wanted.playing_references, wanted.code)
        return genome_solver(wanted, wanted.family, code)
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
    genome = Genome.parse(read_json(file), file)
    if game and file.name == CHAMPION_FILE:
        _notice_other_game(file.parent, game)
    digests = genome.code or copied_digests(file.parent, genome.playing_references)
    return genome_solver(genome, name, Code.trusted(genome.playing_references, digests))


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
    from evolve.usercode.trusted import trust_file_or_module

    return trust_file_or_module(reference.rpartition(":")[0]).function(reference).function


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
