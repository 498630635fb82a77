"""No formula keeps SymPy busy for long. Work is counted in function calls, not in seconds."""

import itertools
import random
import sys

import pytest

from evolve.agents.families.formulas import algebra, notation
from evolve.agents.families.formulas.programs import MAX_DEPTH

INPUTS = ["k", "turn", "twins", "slot_spread", "letter_spread", "best_member"]
STATISTICS = "twins + slot_spread + letter_spread + best_member"
LEAVES = ["k", "twins", "turn", "2.37", "-1.5", "0.123456789012", "sqrt(k)", "(k - turn)"]
WRAPPERS = [
    *(f"{name}(INNER)" for name in ("square", "sqrt", "log", "abs", "neg")),
    *(f"{name}(LEAF, INNER)" for name in ("add", "sub", "mul", "div", "min", "max")),
]
MOST_CALLS = 5_000_000


class TooMuchWork(BaseException):
    """Not an Exception, which SymPy might catch."""


@pytest.fixture(scope="module", autouse=True)
def _compile_before_counting():
    algebra.simplified(["k"])


def simplified_within_bounds(tokens):
    calls = itertools.count()

    def count(frame, event, argument):
        if next(calls) > MOST_CALLS:
            raise TooMuchWork(notation.write(tokens))

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        return algebra.simplified(tokens)
    finally:
        sys.settrace(tracer)


def nested(name, times, text):
    for _ in range(times):
        text = f"{name}({text})"
    return text


@pytest.mark.parametrize(
    "text",
    [
        nested("square", 6, STATISTICS),
        f"sqrt({nested('square', 5, STATISTICS)})",
        f"k / {nested('square', 27, '3')}",
        f"min(k, {nested('square', 27, '3 * k')})",
        nested("square", 27, "1.0000001 * min(twins, 1)"),
        nested("sqrt", 28, "0.123456789012 * k"),
    ],
    ids=["terms", "under a root", "constant", "overflow", "long fraction", "roots"],
)
def test_a_formula_past_the_bounds_is_shown_as_it_is(text):
    tokens = notation.read(f"{text} + 0", INPUTS)
    assert simplified_within_bounds(tokens) == notation.write(tokens)


def test_a_formula_within_the_bounds_is_simplified():
    power = nested("square", 2, "k + twins + turn")
    assert simplified_within_bounds(notation.read(f"k + {power} - {power}", INPUTS)) == "k"


@pytest.mark.parametrize("seed", range(40))
def test_no_repeated_pattern_takes_much_work(seed):
    dice = random.Random(seed)
    pattern = [
        dice.choice(WRAPPERS).replace("LEAF", dice.choice(LEAVES))
        for _ in range(dice.randint(1, 4))
    ]
    text = dice.choice(LEAVES)
    for wrapper in itertools.islice(itertools.cycle(pattern), dice.randint(4, MAX_DEPTH - 1)):
        text = wrapper.replace("INNER", text)
    tokens = notation.read(text, INPUTS)
    assert len(notation.read(simplified_within_bounds(tokens), INPUTS)) <= len(tokens)
