"""How likely the New York Times is to choose each word: a log-linear model of six traits."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from evolve.arrays import Bools, Floats, Ints
from evolve.games.frequency import commonness
from evolve.games.game import built_in_game

_FAMILIAR = 3.5  # a Zipf frequency beyond which an unlisted word is no likelier
_PRIOR_SPREAD = 4.0  # of each coefficient around 0, which keeps what has not yet happened possible
_STEPS = 50
_LONGEST_STEP = 1.5
_DECIMALS = 2
_LISTED = 0  # the place of that trait


class Model(NamedTuple):
    """A word's weight is e to the sum of these, each times that trait of the word."""

    listed: float  # on the list of 2,309, or used
    used: float
    listed_frequency: float  # a Zipf point
    unlisted_frequency: float
    unlisted_plural: float
    unlisted_past: float

    def chances(self, used: Bools) -> Floats:
        """Return the chance of each of the legal guesses, given which have been used."""
        weights = np.exp(_traits(used) @ self)
        chances: Floats = weights / weights.sum()
        return chances

    def with_shares(self, used: Bools, repeats: float, unlisted: float) -> Self:
        """Return the model under which those shares of answers are repeats, and new to the list."""
        chances = self._replace(listed=0, used=0).chances(used)
        listed = _traits(used)[:, _LISTED] > 0
        unused_listed = chances[~used & listed].sum()
        unused_unlisted = chances[~used & ~listed].sum()
        if not (unused_listed and unused_unlisted and used.any()):
            return self
        # Each group needs a factor that brings it to its share. The unlisted words' is the unit.
        unit = unlisted / unused_unlisted
        listed_factor = (1 - repeats - unlisted) / unused_listed / unit
        all_used = (chances * np.where(listed, listed_factor, 1))[used].sum()
        used_factor = repeats / all_used / unit
        return self._replace(
            listed=round(np.log(listed_factor), _DECIMALS),
            used=round(np.log(used_factor), _DECIMALS),
        )


def fit(first_used: Ints, days: Sequence[tuple[int, int]]) -> Model:
    """Return the likeliest model, by Newton's method.

    Args:
        first_used: For each legal guess, the number of the first day that had it.
        days: In order, the number of a day and of its answer.
    """
    numbers, answers = np.array(days).T
    is_repeat = first_used[answers] < numbers
    chosen = np.where(is_repeat[:, None], all_traits(used=True)[answers], all_traits()[answers])
    # Each day's sums over all words are the first day's, but for the words used since.
    since = np.flatnonzero((first_used >= numbers[0]) & (first_used < numbers[-1]))
    since = since[np.argsort(first_used[since], kind="stable")]
    changes = first_used[since].searchsorted(numbers)
    at_first = _with_ones(_traits(first_used < numbers[0]))
    before_use = _with_ones(all_traits()[since])
    after_use = _with_ones(all_traits(used=True)[since])
    model = np.zeros(len(Model._fields))
    for _ in range(_STEPS):
        first_day = (at_first.T * np.exp(at_first[:, 1:] @ model)) @ at_first
        differences = _moments(after_use, model) - _moments(before_use, model)
        sums = np.cumsum([first_day, *differences], axis=0)[changes]
        moments = sums / sums[:, :1, :1]  # for each day, divided by its whole weight
        means = moments[:, 0, 1:]
        gradient = chosen.sum(axis=0) - means.sum(axis=0) - model / _PRIOR_SPREAD**2
        covariance = moments[:, 1:, 1:].sum(axis=0) - means.T @ means
        step = np.linalg.solve(covariance + np.eye(len(model)) / _PRIOR_SPREAD**2, gradient)
        model += step / max(1, np.abs(step).max() / _LONGEST_STEP)
        if np.abs(step).max() < 1e-6:
            break
    return Model(*model.round(_DECIMALS).tolist())  # rounding hides the platform's last bits


def _with_ones(traits: Floats) -> Floats:
    """Put a trait of 1 first, so that one product sums the weights, the traits and their pairs."""
    return np.pad(traits, ((0, 0), (1, 0)), constant_values=1)


def _moments(rows: Floats, model: Floats) -> Floats:
    """Return, for each word, its weight times the product of each pair of its traits."""
    moments: Floats = np.einsum("w,wa,wb->wab", np.exp(rows[:, 1:] @ model), rows, rows)
    return moments


def _traits(used: Bools) -> Floats:
    """Return the traits of each of the legal guesses, given which have been used."""
    return np.where(used[:, None], all_traits(used=True), all_traits())


@cache
def all_traits(*, used: bool = False) -> Floats:
    """Return the traits of every legal guess, before it has been an answer or after.

    Once used, it has shown that it can be an answer, so it counts as listed.
    """
    game = built_in_game("nyt")
    words = np.array(game.guesses)
    zipf = commonness(game) / 100
    is_listed = np.full(len(words), used)
    is_listed[[game.index[word] for word in game.answers]] = True
    plural = np.strings.endswith(words, "s") & ~np.strings.endswith(words, "ss")
    past = np.strings.endswith(words, "ed")
    traits = {
        "listed": is_listed,
        "used": np.full(len(words), used),
        "listed_frequency": np.where(is_listed, zipf, 0),
        "unlisted_frequency": np.where(is_listed, 0, np.minimum(zipf, _FAMILIAR)),
        "unlisted_plural": plural & ~is_listed,
        "unlisted_past": past & ~is_listed,
    }
    return np.column_stack([traits[name] for name in Model._fields])
