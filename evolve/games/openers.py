"""How an opener is written: a word, or @N for the best of a solver's N best."""

import re

from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.games.words import Script

MAX_BREADTH = 1000  # guesses that may be played out in one position
_FAIR_BREADTH = 10
_PLAYED_OUT = re.compile(r"@(-?\d{1,18})")


def openers_tried(opener: str | None) -> int:
    """Return the N of an opener that is written @N, and else 0."""
    found = _PLAYED_OUT.fullmatch(str(opener).strip())
    if not found:
        return 0
    count = int(found.group(1))
    if not 1 <= count <= MAX_BREADTH:
        raise EvolveError(f"opener {opener}: it can play out 1 to {MAX_BREADTH:,} openers")
    return count


def plays_out(opener: str | None, look_ahead: int | None) -> bool:
    """Say whether a solver chooses among guesses by their games, and so weighs a loss."""
    return max(look_ahead or 1, openers_tried(opener)) > 1


def forced_word(opener: str | None) -> str | None:
    """Return an opener if it is a word."""
    return None if openers_tried(opener) else opener


def best_opener(opener: str | None) -> str | None:
    """Return how a fair baseline opens, where agents open so. A forced word leaves it no choice."""
    return None if forced_word(opener) else f"@{max(_FAIR_BREADTH, openers_tried(opener))}"


def checked_opener(game: Game, opener: str | None) -> str | None:
    """Return an opener as the game spells it, or say why it cannot be played."""
    word = forced_word(opener)
    if word is None:
        return opener
    if str(word).startswith("@") and "@" not in game.symbols:
        raise EvolveError(f"opener {word!r:.40}: after @, give the number of openers to play out")
    return game.word(word, "opener")


def opening(opener: str, script: Script) -> str:
    """Return words that can follow "opens with"."""
    count = openers_tried(opener)
    if count == 1:
        return "its own first choice"
    return f"the best of {count:,} openers, each played out" if count else script.capitals(opener)
