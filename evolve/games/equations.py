"""Nerdle's words: true equations such as 12+6/6=13.

On the left are two or more whole numbers above 0, with no leading zero, joined by + - * or /.
Fractions are exact, and * and / come first. On the right is a whole number, 0 or more.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from evolve.arrays import Ints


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
