"""Giving a game's answers their weights, as whole numbers."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.notices import notify

MAX_TOTAL_WEIGHT = 2**30  # so that sums, and sums of squares, fit the engine's numbers


def with_weights(game: Game, weights: Mapping[str, Decimal]) -> Game:
    """A word that weighs nothing is only a legal guess, and equal weights are the plain game."""
    if missing := [word for word in game.answers if word not in weights]:
        raise EvolveError(f"{len(missing):,} answers have none, such as {missing[0]!r}")
    if others := len(weights) - len(game.answers):
        notify("Left out the weights of %s words that are not answers.", f"{others:,}")
    answers = tuple(word for word in game.answers if weights[word] > 0)
    if not answers:
        raise EvolveError("at least one must be above 0")
    whole = dict(zip(answers, whole_numbers(weights[word] for word in answers), strict=True))
    by_guess = tuple(whole.get(word, 0) for word in game.guesses)
    return replace(
        game,
        answers=answers,
        weights=by_guess if max(by_guess) > 1 else None,
        given_weights=dict(weights),
    )


def withheld(game: Game, words: Collection[str]) -> Game:
    """Return the game in which `words` are only legal guesses, as if they had never had weights."""
    smaller = game.without_answers(words)
    if not words or not game.weights:
        return smaller
    if game.given_weights:  # rounded again, since the words left out had a say in the rounding
        return with_weights(smaller, {word: game.given_weights[word] for word in smaller.answers})
    left_out = set(words)
    kept = [0 if word in left_out else game.weight(word) for word in game.guesses]
    return replace(smaller, weights=tuple(kept))


def whole_numbers(weights: Iterable[Decimal]) -> list[int]:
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
