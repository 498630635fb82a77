"""A shorter way to write a formula, found by SymPy and checked by value.

A formula's operators are protected: dividing by 0, say, gives a number and not an error. SymPy does
not know that. So each form that it offers is tried on made-up buckets, on every turn of a game, and
kept only if it gives the original's values.
"""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy

from evolve.agents.families.finalists import SMALLEST_DESCRIBED, STATISTICS
from evolve.agents.families.formulas import notation
from evolve.agents.families.formulas.programs import (
    ARITY,
    SIZE_INPUT,
    TINY,
    TURN_INPUT,
    Token,
    fold,
    values_of,
)
from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.games.rules import WORDLE, Rules

TOLERANCE = 1e-4
_DIGITS = 6
_MOST_TERMS = 200
_HIGHEST_DEGREE = 64

_UNPROTECTED: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "square": lambda x: x**2,
    "abs": sympy.Abs,
    "sqrt": sympy.sqrt,
    "log": sympy.log,
}
# For which values of its last operand an operator's protection changes the result.
_NEEDS_PROTECTION: dict[str, Callable[[Floats], Any]] = {
    "div": lambda x: np.abs(x) < TINY,
    "log": lambda x: x < TINY,
    "sqrt": lambda x: x < 0,
}


class _Growth(NamedTuple):
    """How large a formula could become if it were multiplied out.

    `square(a + b)` has three terms, and a degree of two. SymPy's time grows with the terms. Its
    exact fractions grow with the degree, which a root doubles just as a square does.
    """

    terms: int
    degree: int


class _Part(NamedTuple):
    """A subtree of a formula, with its values on the trial buckets and its form in SymPy."""

    tokens: list[Token]
    values: Floats
    expression: Any


class _Trial(NamedTuple):
    """The made-up buckets, as a column for each input, and the turns on which to try a formula."""

    buckets: dict[str, Floats]
    turns: range

    def values(self, tokens: Sequence[Token]) -> Floats:
        return np.concatenate([values_of(tokens, turn, self.buckets) for turn in self.turns])


def simplified(tokens: Sequence[Token], rules: Rules = WORDLE) -> str:
    """Return the shortest text found whose values agree with the formula's, perhaps its own."""
    shortest = min([tokens, *_equivalents(tokens, rules)], key=len)
    return notation.write(shortest)


def _equivalents(tokens: Sequence[Token], rules: Rules) -> Iterator[list[Token]]:
    """Yield SymPy's forms of a formula, or none if it could take SymPy too long."""
    growth = fold(tokens, _growth)
    if growth.terms > _MOST_TERMS or growth.degree > _HIGHEST_DEGREE:
        return
    inputs = {token for token in tokens if isinstance(token, str) and token not in ARITY}
    trial = _Trial(_trial_buckets(inputs), rules.every_turn)
    expected = trial.values(tokens)
    if not np.isfinite(expected).all():
        return
    slack = TOLERANCE * np.median(np.abs(expected))  # where large terms cancel
    for form in _forms(_symbolic(tokens, trial)):
        text = sympy.sstr(form.evalf(_DIGITS), full_prec=False)
        try:
            rewritten = notation.read(re.sub(r"\bAbs\(", "abs(", text), inputs)
        except EvolveError:  # SymPy may write what a formula cannot say
            continue
        if np.allclose(trial.values(rewritten), expected, rtol=TOLERANCE, atol=slack):
            yield rewritten


def _growth(token: Token, operands: list[_Growth]) -> _Growth:
    if not operands:
        return _Growth(terms=1, degree=1)
    first = operands[0]
    last = operands[-1]
    match token:
        case "add" | "sub" | "min" | "max":
            return _Growth(first.terms + last.terms, max(first.degree, last.degree))
        case "mul" | "div":
            return _Growth(first.terms * last.terms, first.degree + last.degree)
        case "square":
            pairs = first.terms * (first.terms + 1) // 2
            return _Growth(min(pairs, _MOST_TERMS + 1), 2 * first.degree)  # or it outgrows memory
        case "sqrt":
            return _Growth(first.terms, 2 * first.degree)
    return first


def _forms(expression: Any) -> list[Any]:
    expanded = sympy.expand(expression, deep=False)
    collected = sympy.collect(expanded, sorted(expanded.free_symbols, key=str))
    return [expression, sympy.factor_terms(expression), expanded, collected]


def _symbolic(tokens: Sequence[Token], trial: _Trial) -> Any:
    """Return a formula as a SymPy expression."""

    def convert(token: Token, operands: list[_Part]) -> _Part:
        subtree = [token]
        for operand in operands:
            subtree += operand.tokens
        values = trial.values(subtree)
        return _Part(subtree, values, _expression(token, operands, values))

    return fold(tokens, convert).expression


def _expression(token: Token, operands: list[_Part], values: Floats) -> Any:
    """Return one node for SymPy, given the `values` that it takes on the trial buckets."""
    if np.isfinite(values[0]) and (values == values[0]).all():
        return sympy.Rational(f"{values[0]:.12g}")
    name = str(token)
    if not operands:
        return sympy.Symbol(name, real=True)
    arguments = [operand.expression for operand in operands]
    opaque = sympy.Function(name)(*arguments)  # SymPy knows no rule for it, and so leaves it alone
    if name in ("min", "max"):
        for operand in operands:
            if np.array_equal(operand.values, values):
                return operand.expression
        return opaque
    if name in _NEEDS_PROTECTION and _NEEDS_PROTECTION[name](operands[-1].values).any():
        return opaque
    return _UNPROTECTED[name](*arguments)


def _trial_buckets(inputs: set[str]) -> dict[str, Floats]:
    """Return sizes from 1 to 3,000, with statistics from 0 to 3 that are often just 0."""
    dice = np.random.default_rng(0)
    small = np.arange(1.0, 31.0).repeat(20)
    large = np.geomspace(31, 3000, 200).round()
    sizes = np.concatenate([small, large])
    buckets: dict[str, Floats] = {SIZE_INPUT: sizes}
    for name in sorted({*inputs, *STATISTICS} - {SIZE_INPUT, TURN_INPUT}):
        present = (sizes >= SMALLEST_DESCRIBED) & (dice.random(len(sizes)) < 0.7)
        buckets[name] = np.where(present, 3 * dice.random(len(sizes)), 0.0)
    return buckets
