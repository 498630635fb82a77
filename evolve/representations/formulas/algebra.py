"""A shorter way to write a formula, found by SymPy and checked by value."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import sympy

from evolve.arrays import Floats
from evolve.engine.formula_policy import ARITY, SIZE_INPUT, TURN_INPUT, Token, fold, values_of
from evolve.engine.kernels.finalists import SMALLEST_DESCRIBED, STATISTICS
from evolve.engine.kernels.programs import TINY
from evolve.errors import EvolveError
from evolve.representations.formulas import notation
from evolve.wordle.feedback import MAX_TURNS

TOLERANCE = 1e-4
_DIGITS = 6
_MOST_EXPANDED = 40  # nodes; multiplying out can take time that doubles with each

_PLAIN: dict[str, Callable[..., Any]] = {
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
# Where the protected operator, given its last operand, is not the plain one.
_PROTECTS: dict[str, Callable[[Floats], Any]] = {
    "div": lambda x: np.abs(x) < TINY,
    "log": lambda x: x < TINY,
    "sqrt": lambda x: x < 0,
}


def simplified(tokens: Sequence[Token]) -> str:
    """Return the shortest text found whose values agree with the formula's, perhaps its own."""
    names = {token for token in tokens if isinstance(token, str) and token not in ARITY}
    buckets, best = _trial_buckets(names), notation.write(tokens)
    expected, fewest = _values(tokens, buckets), len(tokens)
    if not np.isfinite(expected).all():
        return best
    slack = TOLERANCE * np.median(np.abs(expected))  # where large terms cancel
    for form in _forms(_symbolic(tokens, buckets), len(tokens)):
        with suppress(EvolveError):  # SymPy may write what a formula cannot say
            text = re.sub(r"\bAbs\(", "abs(", sympy.sstr(form.evalf(_DIGITS), full_prec=False))
            ours = notation.read(text, names)
            if len(ours) < fewest and np.allclose(
                _values(ours, buckets), expected, TOLERANCE, slack
            ):
                best, fewest = notation.write(ours), len(ours)
    return best


def _forms(expression: Any, nodes: int) -> Iterator[Any]:
    yield expression
    yield sympy.factor_terms(expression)
    if nodes <= _MOST_EXPANDED:
        expanded = sympy.expand(expression, deep=False)
        yield expanded
        yield sympy.collect(expanded, sorted(expanded.free_symbols, key=str))


def _symbolic(tokens: Sequence[Token], buckets: dict[str, Floats]) -> Any:
    """An operator whose protection matters on the trial buckets is left for SymPy not to know."""

    def convert(token: Token, operands: list[tuple[list[Token], Any]]) -> tuple[list[Token], Any]:
        own, parts = [token, *(t for below, _ in operands for t in below)], [x for _, x in operands]
        if np.ptp(values := _values(own, buckets)) == 0:
            return own, sympy.Rational(f"{values[0]:.12g}")
        if not operands:
            return own, sympy.Symbol(str(token), real=True)
        last = _values(operands[-1][0], buckets)
        if token in ("min", "max"):
            same = (x for below, x in operands if np.array_equal(_values(below, buckets), values))
            return own, next(same, sympy.Function(token)(*parts))
        if token in _PROTECTS and _PROTECTS[str(token)](last).any():
            return own, sympy.Function(token)(*parts)
        return own, _PLAIN[str(token)](*parts)

    return fold(tokens, convert)[1]


def _trial_buckets(names: set[str]) -> dict[str, Floats]:
    """Sizes from 1 to 3,000, with statistics from 0 to 3 that are often just 0."""
    dice = np.random.default_rng(0)
    sizes = np.concatenate(
        [np.arange(1, 31).repeat(20), np.geomspace(31, 3000, 200).round()]
    ).astype(float)
    buckets: dict[str, Floats] = {SIZE_INPUT: sizes}
    for name in sorted({*names, *STATISTICS} - {SIZE_INPUT, TURN_INPUT}):
        present = (sizes >= SMALLEST_DESCRIBED) & (dice.random(len(sizes)) < 0.7)
        buckets[name] = 3 * dice.random(len(sizes)) * present
    return buckets


def _values(tokens: Sequence[Token], buckets: dict[str, Floats]) -> Floats:
    return np.concatenate([values_of(tokens, turn, buckets) for turn in range(1, MAX_TURNS + 1)])
