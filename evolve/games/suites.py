"""Suites: seeded series of answer lists, to train and test on many games rather than one."""

import random
from dataclasses import replace

import numpy as np

from evolve.games.frequency import commonness
from evolve.games.game import Game, built_in_game
from evolve.games.rules import WORDLE, Rules

POOL = 7000  # the most frequent legal guesses
FEWEST_ANSWERS = 1500
MOST_ANSWERS = 3500
MAX_LISTS = 100
TEST_SERIES = "test"  # fixed for good, and nothing is ever chosen on it


def suite(series: str, count: int, rules: Rules = WORDLE) -> list[Game]:
    """Return the first `count` games of a series. All have the 14,855 legal guesses."""
    whole = built_in_game("nyt")
    commonest_first = np.argsort(-commonness(whole), kind="stable")
    pool = [whole.guesses[place] for place in commonest_first[:POOL]]
    games = []
    for number in range(1, count + 1):
        dice = random.Random(f"suite {series} {number}")
        size = dice.randint(FEWEST_ANSWERS, MOST_ANSWERS)
        answers = dice.sample(pool, size)
        games.append(replace(whole, answers=tuple(sorted(answers)), rules=rules))
    return games
