"""Choosing among finalists by a formula, which runs once over a position's distinct buckets.

A *program* is a formula in postfix order. Its operators are protected: none fails on any input.
The stack has a column for each bucket, so a step is decoded once for all of them. A bucket's cost
is rounded to a whole number before any are summed, so finalists that split alike tie exactly.
"""

import math
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from evolve.agents.families.finalists import (
    FINALIST,
    SIZE,
    STATISTIC_SCALE,
    STATISTICS,
    Describing,
    Finalists,
    describe_buckets,
    finalists_in,
    most_finalists,
)
from evolve.agents.families.own_statistics import Statistic, describe_finalists
from evolve.arrays import Floats, Ints, Records, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph, find, publish, reserve
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import DescribingPolicy, Ranking, Scored
from evolve.engine.positions import At, Frontier, Position, table_key
from evolve.engine.primitives import CHUNK, USED, as_int, copy, empty, view, zeros
from evolve.engine.tables import describer
from evolve.engine.threads import Room, Turnstile, next_item
from evolve.engine.walk import UNDECIDED

OPERATORS = ("add", "sub", "mul", "div", "min", "max", "neg", "abs", "square", "sqrt", "log")
# The codes of steps. Operators of two operands come first, then those of one, then the inputs.
ADD, SUB, MUL, DIV, MIN, MAX, NEG, ABS, SQUARE, SQRT, LOG, CONSTANT, TURN, COLUMN = range(14)
STEP = np.dtype([("code", np.int64), ("constant", np.float64)])  # COLUMN + c reads a bucket's c-th

TINY = 1e-9  # dividing by less gives 1, and the logarithm of less is 0
COST_SCALE = 2**20
LARGEST_COST = 1e9  # what NaN and anything beyond it, either way, costs
_COUNTS = 2  # the chunks that begin a record, and hold its counts as 32-bit numbers

SIZE_INPUT = "k"
TURN_INPUT = "turn"
ARITY = {name: 2 if code < NEG else 1 for code, name in enumerate(OPERATORS)}
MAX_DEPTH = 30

Token = str | float  # an operator, an input or a constant
Folded = TypeVar("Folded")


class Rule(NamedTuple):
    """A bucket's cost as a formula in prefix order, and the bonus of a guess that can win."""

    tokens: Sequence[Token]
    win_bonus: float


class Programs(NamedTuple):
    """A team's formulas: agent a has steps[bounds[a]:bounds[a + 1]]."""

    steps: Records
    bounds: Ints
    win: Ints


class FormulaPolicy(DescribingPolicy):
    """Keeps each position's finalists and buckets in the graph, and plays the cheapest."""

    def __init__(
        self,
        lexicon: Lexicon,
        rules: Sequence[Rule],
        statistics: tuple[Statistic, ...] = (),
        probe_pool: int | None = None,
    ) -> None:
        super().__init__(lexicon, len(rules), probe_pool)
        self._statistics = statistics
        self.team.salts[:] = self.salt(*(each.scope for each in statistics))
        columns = (SIZE_INPUT, *STATISTICS, *(statistic.name for statistic in statistics))
        steps = [compiled(rule.tokens, columns) for rule in rules]
        bonuses = np.floor(np.array([rule.win_bonus for rule in rules]) * COST_SCALE + 0.5)
        bounds = np.cumsum([0, *map(len, steps)])
        self._programs = Programs(np.concatenate(steps), bounds, bonuses.astype(np.int64))

    def describe(self, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Add the records."""

        def add(given: Describing, part: Frontier, threads: int) -> None:
            self.share(_describe, given, self.words, graph, part, threads=threads)

        describe_finalists(self, self._statistics, frontier, add, threads)

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Run the programs."""
        self.describe(graph, stalled, threads)
        guesses = np.full(len(stalled.agents), UNDECIDED)
        not_shown = np.empty((0, 0, 3), np.int64)
        arguments = (self._programs, graph, stalled.dealt(threads), guesses, not_shown)
        self.share(_choose_by_programs, *arguments, threads=threads)
        return guesses

    def scores_in(self, graph: Graph, frontier: Frontier) -> Scored:
        """A score is the bonus less the cost."""
        guesses, costs, bonuses, counts = self._shown(graph, frontier)
        return Scored(guesses, (bonuses - costs).astype(np.float64), counts)

    def _shown(self, graph: Graph, frontier: Frontier) -> tuple[WordIds, Ints, Ints, Ints]:
        """Return the finalists of positions with one visit each, their terms, and their counts."""
        shown = np.full((len(frontier.positions), most_finalists(frontier), 3), UNDECIDED)
        arguments = (self._programs, graph, frontier, np.empty_like(frontier.agents), shown)
        self.share(_choose_by_programs, *arguments, threads=1)
        is_finalist = shown[..., 0] != UNDECIDED
        guesses, costs, bonuses = shown[is_finalist].T
        return guesses.astype(np.uint16), costs, bonuses, is_finalist.sum(axis=1)

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Order the finalists by what their buckets cost, less any bonus."""
        guesses, costs, bonuses, _ = self._shown(*self.in_full(position, commit))
        order = np.argsort(costs - bonuses, kind="stable")
        terms = {"formula": -costs[order] / COST_SCALE, "win_bonus": bonuses[order] / COST_SCALE}
        return Ranking(self.followed_by_others(guesses[order], position, commit), terms)


def fold(tokens: Sequence[Token], combine: Callable[[Token, list[Folded]], Folded]) -> Folded:
    """Combine each token with what its operands gave, from the leaves up."""
    pending: list[Folded] = []
    for token in reversed(tokens):
        operands = [pending.pop() for _ in range(ARITY.get(str(token), 0))]
        pending.append(combine(token, operands))
    (whole,) = pending
    return whole


def compiled(tokens: Sequence[Token], columns: Sequence[str]) -> Records:
    """Return a formula as the steps of a program that reads `columns`."""
    codes = {name: code for code, name in enumerate(OPERATORS)} | {TURN_INPUT: TURN}
    codes |= {name: code for code, name in enumerate(columns, COLUMN)}

    def steps(token: Token, operands: list[list[tuple[int, float]]]) -> list[tuple[int, float]]:
        last = (codes[token], 0.0) if isinstance(token, str) else (CONSTANT, token)
        return [*chain.from_iterable(operands), last]

    return np.array(fold(tokens, steps), STEP)


def values_of(tokens: Sequence[Token], turn: int, inputs: dict[str, Floats]) -> Floats:
    """Return a formula's value for each of some buckets, before any rounding."""
    table = np.array(list(inputs.values()), np.float64)
    stack = np.empty((len(tokens), table.shape[1]))
    _run_alone(compiled(tokens, list(inputs)), turn, table, table.shape[1], stack)
    values: Floats = stack[0]
    return values


@inner
def _run_program(steps: Records, turn: int, inputs: Floats, count: int, stack: Floats) -> None:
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


@kernel
def _run_alone(steps: Records, turn: int, inputs: Floats, count: int, stack: Floats) -> None:
    _run_program(steps, turn, inputs, count, stack)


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


@inner
def _formula_record(
    given: Describing, words: Words, at: At, members: WordIds, room: Room
) -> tuple[Finalists, Ints]:
    found = finalists_in(words, given.patterns, at, members, room)
    return found, describe_buckets(given, words, at, found, room)


@inner
def _parts(graph: Graph, record: int) -> tuple[Records, Unsigned, Ints]:
    """Return a record's finalists, their entries, and the buckets' rows."""
    finalists, entries, buckets, width = view(graph.chunks, record, 4, np.int32)
    rows = view(graph.chunks, record + _COUNTS, finalists, FINALIST)
    first_entry = record + _COUNTS + rows.nbytes // CHUNK
    described = view(graph.chunks, first_entry + (entries + 1) // 2, (buckets, width), np.int32)
    return rows, view(graph.chunks, first_entry, entries, np.uint32), described


@inner
def _keep(graph: Graph, at: At, described: tuple[Finalists, Ints], room: Room) -> None:
    found, buckets = described
    size = (_COUNTS + 1) * CHUNK + found.rows.nbytes + found.entries.nbytes + 4 * buckets.size
    record = reserve(graph, size)
    if record:
        counts = view(graph.chunks, record, 4, np.int32)
        counts[0] = len(found.rows)
        counts[1] = len(found.entries)
        counts[2], counts[3] = buckets.shape
        rows, entries, kept = _parts(graph, record)
        copy(found.rows, rows)
        copy(found.entries, entries)
        copy(buckets, kept)
        publish(graph, table_key(at, at["salt"], at["commit"]), record)


_describe = describer(_formula_record, _keep)


@kernel
def _choose_by_programs(
    programs: Programs,
    graph: Graph,
    frontier: Frontier,
    guesses: Ints,
    shown: Ints,
    turnstile: Turnstile,
    room: Room,
) -> None:
    """Write each visit's guess, and in any `shown` each finalist's guess, cost and bonus."""
    used = room[USED]
    while True:
        place = next_item(turnstile, len(frontier.positions), room)
        if place >= len(frontier.positions):
            return
        room[USED] = used
        at = frontier.positions[place]
        record = find(graph, table_key(at, at["salt"], at["commit"]))
        if not record:
            continue
        finalists, entries, buckets = _parts(graph, record)
        guesses[at["first_visit"] : at["end_visit"]][:] = finalists[0]["guess"]
        if len(finalists) == 1 and not len(shown):
            continue
        inputs = _inputs(buckets, room)
        stack = empty(room, (MAX_DEPTH + 2, inputs.shape[1]), np.float64)
        costs = empty(room, inputs.shape[1], np.int64)
        # A finalist's buckets cost the difference of two running sums. One loop over the entries
        # of all finalists has no branch to mispredict.
        running = zeros(room, len(entries) + 1, np.int64)
        for visit in range(at["first_visit"], at["end_visit"]):
            agent = frontier.agents[visit]
            steps = programs.steps[programs.bounds[agent] : programs.bounds[agent + 1]]
            _run_program(steps, as_int(at["turn"]), inputs, len(costs), stack)
            for bucket in range(len(costs)):
                value = stack[0, bucket] if abs(stack[0, bucket]) <= LARGEST_COST else LARGEST_COST
                costs[bucket] = as_int(np.floor(value * COST_SCALE + 0.5))
            so_far = 0
            for entry in range(len(entries)):
                so_far += costs[entries[entry]]
                running[entry + 1] = so_far
            least = 2**63 - 1
            for row, finalist in enumerate(finalists):
                cost = running[finalist["end_entry"]] - running[finalist["first_entry"]]
                cost += finalist["singles"] * costs[-2] + finalist["pairs"] * costs[-1]
                bonus = finalist["wins"] * programs.win[agent]
                guesses[visit] = finalist["guess"] if cost - bonus < least else guesses[visit]
                least = min(least, cost - bonus)
                if len(shown):
                    terms = shown[place, row]
                    terms[0], terms[1], terms[2] = finalist["guess"], cost, bonus


@inner
def _inputs(buckets: Ints, room: Room) -> Floats:
    """Return a column for each described bucket, and then one for a single word and for a pair."""
    inputs: Floats = zeros(room, (buckets.shape[1], len(buckets) + 2), np.float64)
    for number, row in enumerate(buckets):
        inputs[SIZE, number] = row[SIZE]
        for column in range(SIZE + 1, len(row)):
            inputs[column, number] = row[column] / (row[SIZE] * STATISTIC_SCALE)
    inputs[SIZE, -2] = 1
    inputs[SIZE, -1] = 2
    return inputs
