"""Choosing among finalists by a formula, which runs once over a position's distinct buckets.

A *program* is a formula in postfix order. Its operators are protected: none fails on any input.
The stack has a column for each bucket, so a step is decoded once for all of them. A bucket's cost
is rounded to a whole number before any are summed, so finalists that split alike tie exactly.
"""

import math
from typing import NamedTuple

import numpy as np

from evolve.agents.families import finalists
from evolve.agents.families.finalists import SIZE, STATISTIC_SCALE, Record, Sums
from evolve.arrays import Floats, Ints, Records
from evolve.engine.compiling import inner, kernel
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.positions import Frontier

OPERATORS = ("add", "sub", "mul", "div", "min", "max", "neg", "abs", "square", "sqrt", "log")
# The codes of steps. Operators of two operands come first, then those of one, then the inputs.
ADD, SUB, MUL, DIV, MIN, MAX, NEG, ABS, SQUARE, SQRT, LOG, CONSTANT, TURN, COLUMN = range(14)
STEP = np.dtype([("code", np.int64), ("constant", np.float64)])  # COLUMN + c reads a bucket's c-th

TINY = 1e-9  # dividing by less gives 1, and the logarithm of less is 0
COST_SCALE = 2**20
LARGEST_COST = 1e9  # what NaN and anything beyond it, either way, costs
_SMALL_SIZES = 2  # buckets of one and two words come after the described ones


class Programs(NamedTuple):
    """A team's formulas: agent a has steps[bounds[a]:bounds[a + 1]]."""

    steps: Records
    bounds: Ints
    win: Ints


@kernel
def run_program(steps: Records, turn: int, inputs: Floats, count: int, stack: Floats) -> None:
    """Leave in stack[0] the formula's value for the first `count` columns of `inputs`."""
    height = 0
    for step in steps:
        code = step["code"]
        if code >= CONSTANT:
            top = stack[height, :count]
            if code >= COLUMN:
                column = inputs[code - COLUMN]
                for place in range(count):
                    top[place] = column[place]
            else:
                top[:] = turn if code == TURN else step["constant"]
            height += 1
        elif code >= NEG:
            _apply_to_one(code, stack[height - 1, :count])
        else:
            height -= 1
            _apply_to_two(code, stack[height - 1, :count], stack[height, :count])


@inner
def _apply_to_one(code: int, x: Floats) -> None:
    if code == LOG:
        for place in range(len(x)):
            x[place] = 0.0 if abs(x[place]) < TINY else math.log(abs(x[place]))
    elif code == SQRT:
        for place in range(len(x)):
            x[place] = math.sqrt(abs(x[place]))
    elif code == NEG:
        for place in range(len(x)):
            x[place] = -x[place]
    elif code == ABS:
        for place in range(len(x)):
            x[place] = abs(x[place])
    else:
        for place in range(len(x)):
            x[place] *= x[place]


@inner
def _apply_to_two(code: int, x: Floats, y: Floats) -> None:
    if code == DIV:
        for place in range(len(x)):
            x[place] = 1.0 if abs(y[place]) < TINY else x[place] / y[place]
    elif code >= MIN:
        for place in range(len(x)):
            x[place] = y[place] if (y[place] < x[place]) == (code == MIN) else x[place]
    elif code == ADD:
        for place in range(len(x)):
            x[place] += y[place]
    elif code == SUB:
        for place in range(len(x)):
            x[place] -= y[place]
    else:
        for place in range(len(x)):
            x[place] *= y[place]


@kernel
def choose_by_programs(
    frontier: Frontier,
    fetched: Fetched,
    programs: Programs,
    inputs: Floats,
    stack: Floats,
    sums: Sums,
    guesses: Ints,
) -> None:
    """Write each visit's guess. In a lone visit, `sums` is left with the finalists' totals."""
    for place in range(len(frontier.positions)):
        at = frontier.positions[place]
        data = fetched.fresh if fetched.is_fresh[place] else fetched.kept
        record = data[fetched.start[place] : fetched.end[place]]
        if finalists.settle_if_alone(record, at, guesses):
            continue
        described = _unpack(record, inputs)
        costs = sums.costs
        for visit in range(at["first_visit"], at["end_visit"]):
            agent = frontier.agents[visit]
            steps = programs.steps[programs.bounds[agent] : programs.bounds[agent + 1]]
            run_program(steps, frontier.turn, inputs, described + _SMALL_SIZES, stack)
            for bucket in range(described + _SMALL_SIZES):
                value = stack[0, bucket] if abs(stack[0, bucket]) <= LARGEST_COST else LARGEST_COST
                costs[bucket] = np.int64(np.floor(value * COST_SCALE + 0.5))
            single = costs[described]
            pair = costs[described + 1]
            guesses[visit] = finalists.cheapest(record, sums, single, pair, programs.win[agent])


@inner
def _unpack(record: Record, inputs: Floats) -> int:
    """Write a column for each bucket, and return how many are described."""
    buckets = finalists.parts_of(record)[2]
    width = len(inputs)
    described = np.int64(record[finalists.BUCKET_COUNT])
    for bucket in range(described):
        size = buckets[bucket * width + SIZE]
        inputs[SIZE, bucket] = size
        for column in range(SIZE + 1, width):
            inputs[column, bucket] = buckets[bucket * width + column] / (size * STATISTIC_SCALE)
    for small in range(_SMALL_SIZES):
        for column in range(width):
            inputs[column, described + small] = 0
        inputs[SIZE, described + small] = small + 1
    return int(described)
