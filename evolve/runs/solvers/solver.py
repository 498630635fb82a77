"""What every kind of solver becomes once it has been found."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evolve.agents.looking_ahead import GuidedPolicy, LookingPolicy, as_played
from evolve.engine.lexicon import Lexicon, lexicon_of
from evolve.engine.policy import Policy
from evolve.errors import located
from evolve.games.game import Game
from evolve.games.openers import plays_out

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
    look_ahead: int = 1  # how many guesses it tries in each position
    loss_penalty: float | None = None  # what it then counts for a loss, if not the usual
    guided: type[GuidedPolicy] = LookingPolicy

    @property
    def weighs_losses(self) -> bool:
        """Whether a loss penalty could change its play."""
        return plays_out(self.opener, self.look_ahead if self.guided is LookingPolicy else 1)

    def policy(self, game: Game) -> Policy:
        """Return the solver as a team of one for `game`."""
        policy = self.make_policy(lexicon_of(game))
        with located(self.name):
            return as_played(policy, self.opener, self.look_ahead, self.loss_penalty, self.guided)
