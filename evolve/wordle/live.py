"""The New York Times's game as it is played now, and simulated seasons of it."""

import math
import random
from dataclasses import replace
from datetime import date

import numpy as np

from evolve.arrays import Bools, Ints
from evolve.wordle.game import Game, built_in_game, built_in_words
from evolve.wordle.history import FIRST_PUZZLE, HISTORY_VARIABLE, History
from evolve.wordle.live_model import Model, fit

SHIPPED_UNTIL = date(2025, 9, 29)
FEWEST_FITTED_DAYS = 100
_YEAR = 365
_LIGHT_SHARE = 0.005  # of the weight, whose words wait until no heavier one fits
_TOTAL_WEIGHT = 10**8
_NEVER = date.max.toordinal()
_KNOWN_SHARE = 0.9

# Without enough dated days. The shares are those of the 180 days to late September 2026, from
# github.com/Atagoxx/wordle-beyond-the-list; the coefficients were fitted that August.
_DEFAULTS = Model(5.9, -4, 0.43, 1.15, -2.7, -0.9)
_DEFAULT_SHARES = {"repeats": 0.11, "unlisted": 0.14}

SEASON_MODEL = Model(6.73, -6.85, 0.48, 1.28, -1.59, -1.84)  # as fitted to the days of 2024
_FEWEST_USED, _MOST_USED = 1300, 2000


def live_game(history: History, day: date, *, hard: bool = False) -> Game:
    """Return the game of a day, from what was known before it."""
    history = history.before(day)
    first_used, year = _first_used(history), fitted_days(history)
    used = first_used < day.toordinal()
    if len(year) >= FEWEST_FITTED_DAYS:
        model = fit(first_used, year)
    else:
        model = _DEFAULTS.with_shares(used, **_DEFAULT_SHARES)
    return replace(_weighted(model, used), hard=hard, history=history)


def fitted_days(history: History) -> list[tuple[int, int]]:
    """Return the days of a history's last year whose past is known, as `fit` takes them."""
    index, days = built_in_game("nyt").index, history.days
    return [
        (day.toordinal(), index[word])
        for place, (day, word) in enumerate(days)
        if (days[-1][0] - day).days < _YEAR and word in index and knows_past(day, place)
    ]


def knows_past(day: date, earlier_days: int) -> bool:
    """Say whether nearly all answers before a day are known, from a history or as shipped."""
    return day > SHIPPED_UNTIL or earlier_days >= _KNOWN_SHARE * (day - FIRST_PUZZLE).days


def seasons(series: str, count: int, *, hard: bool = False) -> list[Game]:
    """Return the first `count` games of a series. Every second has repeats and more new words."""
    games, words = [], len(built_in_game("nyt").guesses)
    logs = np.log(SEASON_MODEL.chances(np.zeros(words, np.bool_)))
    for number in range(1, count + 1):
        dice, used, model = (
            random.Random(f"season {series} {number}"),
            np.zeros(words, np.bool_),
            SEASON_MODEL,
        )
        # Gumbel's trick: this order is that of drawing by weight without putting back.
        luck = [-math.log(dice.expovariate(1)) for _ in range(words)]
        used[
            np.argsort(-(logs + luck), kind="stable")[: dice.randint(_FEWEST_USED, _MOST_USED)]
        ] = True
        if number % 2 == 0:
            model = model.with_shares(used, dice.uniform(0.03, 0.25), dice.uniform(0.05, 0.25))
        games.append(replace(_weighted(model, used), hard=hard))
    return games


def history_notice(history: History, today: date) -> str:
    """Say how old a live game's knowledge is."""
    last = max(history.days[-1][0] if history.days else SHIPPED_UNTIL, SHIPPED_UNTIL)
    if newer := set(history.undated) - set(_shipped_words()):
        return f"Past answers are known up to {last}, and {len(newer):,} more without dates."
    if (age := (today - last).days) <= 1:
        return f"Past answers are known up to {last}."
    advice = f" To add the rest, name a newer history file in {HISTORY_VARIABLE}."
    return f"Past answers are known up to {last}, {age:,} days ago." + advice * (not history.days)


def _weighted(model: Model, used: Bools) -> Game:
    whole = built_in_game("nyt")
    weights = np.maximum(np.rint(model.chances(used) * _TOTAL_WEIGHT), 1).astype(np.int64)
    rising = np.sort(weights)
    lightest_kept = rising[rising.cumsum().searchsorted(_LIGHT_SHARE * _TOTAL_WEIGHT)]
    answers = tuple(
        whole.guesses[word] for word in np.flatnonzero(weights >= lightest_kept).tolist()
    )
    return replace(whole, answers=answers, weights=tuple(weights.tolist()))


def _shipped_words() -> tuple[str, ...]:
    return built_in_words(f"used-{SHIPPED_UNTIL}.txt")


def _first_used(history: History) -> Ints:
    """The shipped words count as used on their last day, so they tell nothing of an earlier one."""
    index = built_in_game("nyt").index
    first = dict.fromkeys(_shipped_words(), SHIPPED_UNTIL.toordinal())
    first |= dict.fromkeys(history.undated, 0)
    for day, word in history.days:
        first[word] = min(first.get(word, _NEVER), day.toordinal())
    first_used = np.full(len(index), _NEVER)
    known = [word for word in first if word in index]
    first_used[[index[word] for word in known]] = [first[word] for word in known]
    return first_used
