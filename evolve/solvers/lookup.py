"""Finding a solver from what a user typed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Union

from evolve.engine.lexicon import Lexicon, lexicon_of
from evolve.engine.policy import Policy
from evolve.errors import EvolveError, unknown
from evolve.files import PathLike, shipped_files
from evolve.solvers.baselines import BASELINES
from evolve.wordle.game import Game

if TYPE_CHECKING:
    from evolve.solvers.genome import Genome

CHAMPION_FILE = "champion.json"
_SEEDED_RANDOM = re.compile(r"(random|random-legal)@(\d{1,18})")


@dataclass(frozen=True)
class Solver:
    """A named way of playing any game."""

    name: str
    make_policy: Callable[[Lexicon], Policy]
    opener: str | None = None
    genome: "Genome | None" = None

    def policy(self, game: Game) -> Policy:
        """Return the solver as a team of one for `game`."""
        return with_opener(self.make_policy(lexicon_of(game)), self.opener)


SolverLike = Union[PathLike, "Genome", Solver]


def with_opener(policy: Policy, opener: str | None) -> Policy:
    """Force a policy's first guess, if `opener` names one."""
    if opener is not None:
        game = policy.lexicon.game
        policy.opener = game.index[game.word(opener, "opener")]
    return policy


def solver_names() -> list[str]:
    """Return the shipped champions, then the baselines."""
    return [*shipped_files("genomes", ".json"), *BASELINES]


def find_solver(wanted: SolverLike, opener: str | None = None) -> Solver:
    """Return a baseline, a shipped champion, a genome, a genome file or a run's champion."""
    if isinstance(wanted, Solver):
        solver = wanted
    elif isinstance(wanted, str) and wanted.lower() in BASELINES:
        solver = Solver(wanted.lower(), BASELINES[wanted.lower()])
    elif isinstance(wanted, str) and (seeded := _SEEDED_RANDOM.fullmatch(wanted)):
        solver = Solver(wanted, partial(BASELINES[seeded[1]], seed=int(seeded[2])))
    else:
        from evolve.solvers.genome import Genome  # pydantic, which baselines do without

        genome = wanted if isinstance(wanted, Genome) else Genome.load(_genome_file(wanted))
        name = genome.family if isinstance(wanted, Genome) else str(wanted)
        solver = Solver(name, genome.policy, genome.opener, genome)
    return solver if opener is None else replace(solver, opener=opener)


def _genome_file(wanted: PathLike) -> Path:
    shipped, path = shipped_files("genomes", ".json"), Path(wanted)
    if isinstance(wanted, str) and wanted.lower() in shipped:
        return shipped[wanted.lower()]
    if path.is_dir():
        if not (path / CHAMPION_FILE).is_file():
            raise EvolveError(f"{path} has no {CHAMPION_FILE}; if it is a stopped run, resume it")
        return path / CHAMPION_FILE
    if not path.exists() and not path.suffix and len(path.parts) < 2:
        raise EvolveError(unknown("solver", str(wanted), solver_names()))
    return path
