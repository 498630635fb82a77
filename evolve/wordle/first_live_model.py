"""The live game of revision 1, which runs of that revision keep.

Its fault: a word that was both used and unlisted had both penalties.
"""

from dataclasses import replace
from datetime import date

from evolve.arrays import Floats
from evolve.wordle.game import LIVE, Game
from evolve.wordle.live import live_game, seasons
from evolve.wordle.live_model import Model, all_traits
from evolve.wordle.rules import Rules


class _FirstModel(Model):
    @staticmethod
    def used_traits() -> Floats:
        return all_traits(as_if_used=True)


_SEASON_MODEL = _FirstModel(6.73, -6.85, 0.48, 1.28, -1.59, -1.84)


def with_first_weights(game: Game) -> Game:
    """Return a live game as revision 1 weighed it, and any other game as it is."""
    if game.history is None or game.lists != LIVE:
        return game
    first = live_game(game.history, date.today(), model_class=_FirstModel)
    return replace(game, answers=first.answers, weights=first.weights)


def first_seasons(series: str, count: int, rules: Rules) -> list[Game]:
    """Return the seasons of revision 1."""
    return seasons(series, count, rules, _SEASON_MODEL)
