"""Agents that price each bucket by a formula of their last."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from evolve.agents.families.finalists import STATISTICS, Sums
from evolve.agents.families.formulas import programs
from evolve.agents.families.formulas.programs import COST_SCALE, OPERATORS, Programs
from evolve.agents.families.own_statistics import Statistic
from evolve.arrays import Floats, Ints, Records
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.finalists import FinalistPolicy, Terms
from evolve.engine.positions import Frontier

SIZE_INPUT = "k"
TURN_INPUT = "turn"
ARITY = {name: 2 if code < programs.NEG else 1 for code, name in enumerate(OPERATORS)}
MAX_DEPTH = 30

Token = str | float  # an operator, an input or a constant
Folded = TypeVar("Folded")


class Rule(NamedTuple):
    """A bucket's cost as a formula in prefix order, and the bonus of a guess that can win."""

    tokens: Sequence[Token]
    win_bonus: float


class FormulaPolicy(FinalistPolicy):
    """Plays the finalist whose buckets cost least. Each cost is rounded before they are summed."""

    def __init__(
        self,
        lexicon: Lexicon,
        rules: Sequence[Rule],
        statistics: Sequence[Statistic] = (),
        probe_pool: int | None = None,
    ) -> None:
        super().__init__(lexicon, len(rules), statistics, probe_pool)
        self._columns = (SIZE_INPUT, *STATISTICS, *(statistic.name for statistic in statistics))
        steps = [compiled(rule.tokens, self._columns) for rule in rules]
        bonuses = np.floor(np.array([rule.win_bonus for rule in rules]) * COST_SCALE + 0.5)
        bounds = np.cumsum([0, *map(len, steps)])
        self._programs = Programs(np.concatenate(steps), bounds, bonuses.astype(np.int64))

    def _choose(self, frontier: Frontier, records: Fetched, sums: Sums) -> Ints:
        return self._run(self._programs, frontier, records, sums)

    def _terms(self, frontier: Frontier, records: Fetched) -> tuple[Terms, Terms]:
        """Price the finalists with the win bonus and without it."""
        with_bonus = self._new_sums(frontier)
        self._run(self._programs, frontier, records, with_bonus)
        without = self._new_sums(frontier)
        no_bonus = self._programs._replace(win=np.zeros_like(self._programs.win))
        self._run(no_bonus, frontier, records, without)
        terms = {
            "formula": -without.totals / COST_SCALE,
            "win_bonus": (without.totals - with_bonus.totals) / COST_SCALE,
        }
        return terms, {}

    def _run(self, team: Programs, frontier: Frontier, records: Fetched, sums: Sums) -> Ints:
        buckets = len(sums.costs)
        inputs = np.empty((len(self._columns), buckets))
        stack = np.empty((MAX_DEPTH + 2, buckets))
        guesses = np.empty(len(frontier.agents), np.int64)
        programs.choose_by_programs(frontier, records, team, inputs, stack, sums, guesses)
        return guesses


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
    codes = {name: code for code, name in enumerate(OPERATORS)} | {TURN_INPUT: programs.TURN}
    codes |= {name: code for code, name in enumerate(columns, programs.COLUMN)}

    def steps(token: Token, operands: list[list[tuple[int, float]]]) -> list[tuple[int, float]]:
        last = (codes[token], 0.0) if isinstance(token, str) else (programs.CONSTANT, token)
        return [*chain.from_iterable(operands), last]

    return np.array(fold(tokens, steps), programs.STEP)


def values_of(tokens: Sequence[Token], turn: int, inputs: dict[str, Floats]) -> Floats:
    """Return a formula's value for each of some buckets, before any rounding."""
    table = np.array(list(inputs.values()), np.float64)
    stack = np.empty((len(tokens), table.shape[1]))
    programs.run_program(compiled(tokens, list(inputs)), turn, table, table.shape[1], stack)
    values: Floats = stack[0]
    return values
