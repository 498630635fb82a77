"""The New York Times's game as it is played now, and simulated seasons of it."""

import math
import random
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from evolve.arrays import Bools, Ints
from evolve.errors import EvolveError
from evolve.games.game import LIVE, UNUSED, Game, built_in_game, built_in_words
from evolve.games.history import FIRST_PUZZLE, HISTORY_VARIABLE, History
from evolve.games.live_model import Model, fit
from evolve.games.rules import WORDLE, Rules

SHIPPED_UNTIL = date(2025, 9, 29)
FEWEST_FITTED_DAYS = 100
_YEAR = 365
_LIGHT_SHARE = 0.005  # of the weight, whose words wait until no heavier one fits
_TOTAL_WEIGHT = 10**8
_NEVER = date.max.toordinal()
_KNOWN_SHARE = 0.9
_SPANS_NAMED = 3

# Without enough dated days. The shares are those of the 180 days to late September 2026, from
# github.com/Atagoxx/wordle-beyond-the-list; the coefficients were fitted that August.
_DEFAULTS = Model(5.9, -4, 0.43, 1.15, -2.7, -0.9)
_DEFAULT_SHARES = {"repeats": 0.11, "unlisted": 0.14}

_SEASON_MODEL = Model(6.73, -6.86, 0.48, 1.28, -1.59, -1.84)  # as fitted to the days of 2024
_FEWEST_USED = 1300
_MOST_USED = 2000


def live_game(history: History, day: date, rules: Rules = WORDLE) -> Game:
    """Return the game of a day, from what was known before it."""
    history = history.before(day)
    first_used = _first_used(history)
    year = fitted_days(history)
    used = first_used < day.toordinal()
    if len(year) >= FEWEST_FITTED_DAYS:
        model = fit(first_used, year)
    else:
        model = _DEFAULTS.with_shares(used, **_DEFAULT_SHARES)
    return replace(_weighted(model, used), rules=rules, history=history)


def unused_game(history: History, day: date, rules: Rules = WORDLE) -> Game:
    """Return the lists "nyt" without the answers before a day, which stay legal guesses."""
    history = history.before(day)
    whole = built_in_game("nyt")
    is_used = _first_used(history) < day.toordinal()
    answers = tuple(word for word in whole.answers if not is_used[whole.index[word]])
    if not answers:
        raise EvolveError(f"the history has used every answer, so the lists {UNUSED!r} have none")
    return replace(whole, answers=answers, rules=rules, history=history)


DAILY_GAMES: dict[str, Callable[[History, date, Rules], Game]] = {
    LIVE: live_game,
    UNUSED: unused_game,
}


def fitted_days(history: History) -> list[tuple[int, int]]:
    """Return the days of a history's last year whose past is known, as `fit` takes them."""
    index = built_in_game("nyt").index
    fitted = []
    for earlier_days, (day, word) in enumerate(history.days):
        is_recent = (history.days[-1][0] - day).days < _YEAR
        if is_recent and word in index and _knows_past(day, earlier_days):
            fitted.append((day.toordinal(), index[word]))
    return fitted


def _knows_past(day: date, earlier_days: int) -> bool:
    """Say whether nearly all answers before a day are known, from a history or as shipped."""
    return day > SHIPPED_UNTIL or earlier_days >= _KNOWN_SHARE * (day - FIRST_PUZZLE).days


def seasons(series: str, count: int, rules: Rules = WORDLE) -> list[Game]:
    """Return the first `count` games of a series. Every second has repeats and more new words."""
    games = (_season(series, number) for number in range(1, count + 1))
    return [replace(game, rules=rules) for game in games]


def past_answers(history: History) -> set[str]:
    """Return the words that have been the answer: the shipped ones, and a history's."""
    return {*_shipped_words(), *history.undated, *(word for _, word in history.days)}


def history_notice(history: History, today: date) -> str:
    """Say how old a live game's knowledge is, and which days it lacks."""
    last = max([SHIPPED_UNTIL, *(day for day, _ in history.days)])
    missing = days_not_known(history, today, last)
    if missing:
        notice = (
            f"The history ends on {last}, but lacks {len(missing):,} of the days before it: "
            f"{spans(missing)}."
        )
    elif (today - last).days > 1:
        notice = f"Past answers are known up to {last}, {(today - last).days:,} days ago."
    else:
        notice = f"Past answers are known up to {last}."
    if undated := set(history.undated) - set(_shipped_words()):
        return f"{notice} {len(undated):,} more are known without dates."
    if missing:
        return f"{notice} Their answers count as unused."
    if not history.days:
        return f"{notice} To add the rest, name a newer history file in {HISTORY_VARIABLE}."
    return notice


def days_not_known(history: History, first: date, last: date) -> list[date]:
    """Return the earlier days whose answers the games of `first` to `last` need, and lack.

    The shipped answers have no dates, so they are of use only after the last of them.
    """
    start = SHIPPED_UNTIL + timedelta(1) if first > SHIPPED_UNTIL else FIRST_PUZZLE
    return history.missing_days(start, last - timedelta(1))


def spans(days: list[date]) -> str:
    """Name the first few runs of days, as in: 2025-10-01 to 2025-10-04, 2025-10-09."""
    runs: list[list[date]] = []
    for day in days:
        if runs and day - runs[-1][-1] == timedelta(1):
            runs[-1].append(day)
        else:
            runs.append([day])
    names = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    if len(names) > _SPANS_NAMED:
        return f"{', '.join(names[:_SPANS_NAMED])} and others"
    return ", ".join(names)


def _season(series: str, number: int) -> Game:
    model = _SEASON_MODEL
    dice = random.Random(f"season {series} {number}")
    used = np.zeros(len(built_in_game("nyt").guesses), np.bool_)
    # Gumbel's trick: this order is that of drawing by weight without putting back.
    luck = [-math.log(dice.expovariate(1)) for _ in used]
    order = np.argsort(-(np.log(model.chances(used)) + luck), kind="stable")
    used[order[: dice.randint(_FEWEST_USED, _MOST_USED)]] = True
    if number % 2 == 0:
        repeats = dice.uniform(0.03, 0.25)
        unlisted = dice.uniform(0.05, 0.25)
        model = model.with_shares(used, repeats, unlisted)
    return _weighted(model, used)


def _weighted(model: Model, used: Bools) -> Game:
    whole = built_in_game("nyt")
    weights = np.maximum(np.rint(model.chances(used) * _TOTAL_WEIGHT), 1).astype(np.int64)
    rising = np.sort(weights)
    lightest_kept = rising[rising.cumsum().searchsorted(_LIGHT_SHARE * _TOTAL_WEIGHT)]
    kept = np.flatnonzero(weights >= lightest_kept).tolist()
    answers = tuple(whole.guesses[word] for word in kept)
    return replace(whole, answers=answers, weights=tuple(weights.tolist()))


def _shipped_words() -> tuple[str, ...]:
    return built_in_words(f"used-{SHIPPED_UNTIL}.txt")


def _first_used(history: History) -> Ints:
    """Return the number of the first day on which each legal guess was the answer.

    The shipped words count as used on their last day, so they tell nothing of an earlier one.
    """
    index = built_in_game("nyt").index
    first = dict.fromkeys(_shipped_words(), SHIPPED_UNTIL.toordinal())
    first |= dict.fromkeys(history.undated, 0)
    for day, word in history.days:
        first[word] = min(first.get(word, _NEVER), day.toordinal())
    first_used = np.full(len(index), _NEVER)
    known = [word for word in first if word in index]
    first_used[[index[word] for word in known]] = [first[word] for word in known]
    return first_used
