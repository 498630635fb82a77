"""Giving a game's answers their weights, as whole numbers."""

import logging
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from evolve.errors import EvolveError
from evolve.wordle.game import Game

MAX_TOTAL_WEIGHT = 2**30  # so that sums, and sums of squares, fit the engine's numbers

logger = logging.getLogger(__name__)


def with_weights(game: Game, weights: Mapping[str, Decimal]) -> Game:
    """A word that weighs nothing is only a legal guess, and equal weights are the plain game."""
    if missing := [word for word in game.answers if word not in weights]:
        raise EvolveError(f"{len(missing):,} answers have none, such as {missing[0]!r}")
    if others := len(weights) - len(game.answers):
        logger.warning("Left out the weights of %s words that are not answers.", f"{others:,}")
    answers = tuple(word for word in game.answers if weights[word] > 0)
    if not answers:
        raise EvolveError("at least one must be above 0")
    whole = dict(zip(answers, _whole_numbers(weights[word] for word in answers), strict=True))
    by_guess = tuple(whole.get(word, 0) for word in game.guesses)
    return replace(game, answers=answers, weights=by_guess if max(by_guess) > 1 else None)


def _whole_numbers(weights: Iterable[Decimal]) -> list[int]:
    """Return the least whole numbers in the same ratios or, if those are too large, near ones."""
    exact = [Fraction(weight) for weight in weights]
    denominator = math.lcm(*(weight.denominator for weight in exact))
    whole = [int(weight * denominator) for weight in exact]
    divisor = math.gcd(*whole)
    total = sum(whole)
    if total <= MAX_TOTAL_WEIGHT * divisor:
        return [weight // divisor for weight in whole]
    room = MAX_TOTAL_WEIGHT - len(whole)  # which leaves 1 for each that would round to 0
    return [max(weight * room // total, 1) for weight in whole]
