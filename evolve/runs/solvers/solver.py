"""What every kind of solver becomes once it has been found."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evolve.engine.lexicon import Lexicon, lexicon_of
from evolve.engine.policy import Policy
from evolve.games.game import Game

if TYPE_CHECKING:  # genomes need pydantic, which baselines do without
    from evolve.runs.solvers.genome import Genome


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
