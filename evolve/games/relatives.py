"""Wordle's relatives, whose lists are made by a rule: Mastermind, Primel, Nerdle and others.

Nerdle's words are true equations such as 12+6/6=13. On the left are two or more whole numbers above
0, with no leading zero, joined by + - * or /. Fractions are exact, and * and / come first. On the
right is a whole number, 0 or more.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from evolve.arrays import Ints
from evolve.errors import EvolveError
from evolve.games.rules import COUNTS, WORDLE, Rules
from evolve.games.words import MAX_LENGTH

DIGITS = "0123456789"
EQUATION_SYMBOLS = f"*+-/{DIGITS}="
_MASTERMIND = re.compile(r"mastermind-(\d{1,3})x(\d{1,3})")
_MASTERMIND_RULES = Rules(turns=10, feedback=COUNTS)
_FEWEST_SLOTS = 3
_MOST_COLOURS = 10
MOST_CODES = 50_000  # whose table of feedback takes 2.5 GB


def true_equations(length: int) -> list[str]:
    """Return every true equation of so many symbols."""
    equations = []
    for right_length in range(1, length - 3):
        for digit_counts in _digit_counts(length - 1 - right_length):
            ranges = [np.arange(10 ** (digits - 1), 10**digits) for digits in digit_counts]
            numbers = [grid.ravel() for grid in np.meshgrid(*ranges)]
            for operators in product("+-*/", repeat=len(numbers) - 1):
                equations += _those_that_fit(numbers, operators, right_length)
    return equations


class Relative(NamedTuple):
    """A game in which every legal guess may be the answer."""

    make_words: Callable[[], list[str]]
    symbols: str
    rules: Rules = WORDLE


def _codes(slots: int, colours: int) -> list[str]:
    symbols = DIGITS if colours == len(DIGITS) else DIGITS[1 : colours + 1]
    return list(map("".join, product(symbols, repeat=slots)))


def _different_digits() -> list[str]:
    return list(map("".join, permutations(DIGITS, 4)))


def _five_digit_primes() -> list[str]:
    """The sieve of Eratosthenes."""
    end = 100_000
    is_prime = [True] * end
    for factor in range(2, math.isqrt(end) + 1):
        multiples = range(factor * factor, end, factor)
        is_prime[multiples.start :: factor] = [False] * len(multiples)
    return [str(number) for number in range(10_000, end) if is_prime[number]]


def _equations(length: int) -> list[str]:
    from evolve.games.relatives import true_equations  # and NumPy, which is slow to load

    return true_equations(length)


_RELATIVES = {
    "bulls-and-cows": Relative(_different_digits, DIGITS, _MASTERMIND_RULES),
    "primel": Relative(_five_digit_primes, DIGITS),
    "nerdle": Relative(partial(_equations, 8), EQUATION_SYMBOLS),
    "mini-nerdle": Relative(partial(_equations, 6), EQUATION_SYMBOLS),
}
RELATIVE_NAMES = ("mastermind-4x6", *_RELATIVES)


def find_relative(name: str | None) -> Relative | None:
    """Return the relative of that name, if it is the name of one."""
    size = _MASTERMIND.fullmatch(name or "")
    if not size:
        return _RELATIVES.get(name or "")
    slots, colours = map(int, size.groups())
    if not (_FEWEST_SLOTS <= slots <= MAX_LENGTH and 2 <= colours <= _MOST_COLOURS):
        raise EvolveError(
            f"{name}: Mastermind needs {_FEWEST_SLOTS} to {MAX_LENGTH} slots, "
            f"and 2 to {_MOST_COLOURS} colours"
        )
    if colours**slots > MOST_CODES:
        raise EvolveError(f"{name} has {colours**slots:,} codes, past the limit of {MOST_CODES:,}")
    return Relative(partial(_codes, slots, colours), DIGITS, _MASTERMIND_RULES)


def words_of_relative(name: str) -> tuple[str, ...]:
    """Return its words, sorted."""
    relative = find_relative(name)
    assert relative is not None
    return tuple(sorted(relative.make_words()))


def usual_rules(lists: str | None) -> Rules:
    """Return the rules that go with some built-in lists, unless others are asked for."""
    relative = find_relative(lists)
    return relative.rules if relative else WORDLE


def _digit_counts(symbols: int, at_least: int = 2) -> Iterator[tuple[int, ...]]:
    """Yield the lengths of numbers that, with an operator between each two, fill some symbols."""
    if at_least <= 1:
        yield (symbols,)
    for first in range(1, symbols - 1):
        for others in _digit_counts(symbols - first - 1, at_least - 1):
            yield (first, *others)


def _those_that_fit(numbers: list[Ints], operators: Sequence[str], right_length: int) -> list[str]:
    numerators, denominators = _evaluate(numbers, operators)
    values = numerators // denominators
    least = 0 if right_length == 1 else 10 ** (right_length - 1)
    fits = (numerators % denominators == 0) & (least <= values) & (values < 10**right_length)
    pattern = "{}".join(["", *operators, "={}"])
    columns = [column[fits].tolist() for column in (*numbers, values)]
    return [pattern.format(*row) for row in zip(*columns, strict=True)]


def _evaluate(numbers: list[Ints], operators: Sequence[str]) -> tuple[Ints, Ints]:
    """Return the values as fractions. The finished terms and the last share one denominator."""
    finished = np.zeros_like(numbers[0])
    last_term = numbers[0]
    denominators = np.ones_like(numbers[0])
    for operator, number in zip(operators, numbers[1:], strict=True):
        if operator == "*":
            last_term = last_term * number
        elif operator == "/":
            finished = finished * number
            denominators = denominators * number
        else:
            finished = finished + last_term
            last_term = number * denominators if operator == "+" else -number * denominators
    return finished + last_term, denominators
