"""The representation. An agent's values, and its genome, are the win bonus and then the tokens."""

import json
import random
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from pydantic import Field

from evolve.arrays import Floats
from evolve.documents import Document
from evolve.engine.kernels.finalists import STATISTICS
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy
from evolve.engine.policies.formula import (
    ARITY,
    MAX_DEPTH,
    SIZE_INPUT,
    TURN_INPUT,
    FormulaPolicy,
    Rule,
    Token,
)
from evolve.errors import EvolveError, unknown
from evolve.representations.base import Playing, Representation, Space, Sweep, Values, Variation
from evolve.representations.families import own_statistics
from evolve.representations.formulas import notation
from evolve.representations.formulas.notation import CONSTANTS
from evolve.representations.genes import Gene
from evolve.usercode.code import Code
from evolve.usercode.functions import split
from evolve.wordle.game import Game

if TYPE_CHECKING:
    from evolve.representations.formulas.grammar import Grammar

FORMULA, USES = "formula", "uses_"
_WIN_BONUS = Gene("win_bonus", 0, 2)
_USUAL_OPERATORS = ("add", "sub", "mul", "div", "log", "sqrt")
_DIGITS = 3  # of a constant: enough to tune, and few enough to read


class FormulaSettings(Document):
    """What formulas are made of, and how large they may grow."""

    primitives: list[str] | None = None
    max_size: int = Field(40, ge=3, le=notation.MAX_NODES)
    max_depth: int = Field(8, ge=1, le=MAX_DEPTH)


class Formula(Representation):
    """A formula for the cost of one bucket, with a bonus for a guess that can win."""

    Settings = FormulaSettings
    settings: FormulaSettings
    dimensions = 0
    usual_crossover_rate = 0.5
    ignores = ("blend_share", "blend_alpha")
    measures: ClassVar[Mapping[str, Callable[[Any], float]]] = {
        "size": lambda genome: len(genome) - 1,
        "depth": lambda genome: notation.depth_of(genome[1:]),
    }
    figures = ("sizes", "inputs")
    diversity_is = ("the share of formulas that differ in shape", 1.0)

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        super().__init__(space, code, game)
        self._inputs = _inputs(space)
        self._statistics = own_statistics(
            space, code, game, taken=[*ARITY, SIZE_INPUT, TURN_INPUT, CONSTANTS]
        )
        for name in (*space.ranges, *space.frozen, *space.knockout):
            if name != _WIN_BONUS.name:
                raise EvolveError(f"a formula has no gene {name!r} to limit; choose its primitives")
        self.frozen = space.frozen | dict.fromkeys(space.knockout, 0.0)
        bonus = _WIN_BONUS.within(space.ranges)
        self._bonus = bonus.within({name: [value] * 2 for name, value in self.frozen.items()})
        most = self.settings.max_size
        self.genes = (
            bonus,
            Gene("nodes", 1, most),
            *(Gene(USES + n, 0, most) for n in self._inputs),
        )
        known, chosen = [*ARITY, *self._inputs, CONSTANTS], self.settings.primitives
        for name in set(chosen or ()) - set(known):
            raise EvolveError(unknown("primitive", name, known))
        usual = [*_USUAL_OPERATORS, *self._inputs, CONSTANTS]
        self._primitives = [name for name in known if name in (usual if chosen is None else chosen)]

    @cached_property
    def _grammar(self) -> "Grammar":
        from evolve.representations.formulas.grammar import (
            Grammar,  # DEAP, which only a search needs
        )

        return Grammar(self._primitives)

    def check_searchable(self) -> None:
        """Refuse primitives from which no formula can be made."""
        if not (ARITY.keys() & self._primitives and set(self._inputs) & set(self._primitives)):
            raise EvolveError(
                "primitives must have an operator, such as mul, and an input, such as k"
            )

    def example(self) -> Any:
        """Return the formula k."""
        return [0.0, SIZE_INPUT]

    def draw(self) -> Values:
        """Draw until a formula is within the limits."""
        while not self._fits(tokens := self._grammar.draw()):
            pass
        return [random.uniform(self._bonus.low, self._bonus.high), *tokens]

    def mate(self, a: Values, b: Values, variation: Variation) -> tuple[Values, Values]:
        """Swap two subtrees."""
        from deap import gp

        self.adapt(gp.cxOnePoint)(a, b)
        return a, b

    def mutate(self, values: Values, variation: Variation, scale: float) -> tuple[Values]:
        """Reshape the tree, and step each number, each with the chance `mutation_rate`."""
        if random.random() < variation.mutation_rate:
            self.adapt(lambda tree: [self._grammar.reshape(tree)])(values)
        for place, value in enumerate(values):
            if not isinstance(value, str) and random.random() < variation.mutation_rate:
                width = 2 * max(abs(value), 0.1) if place else self._bonus.high - self._bonus.low
                values[place] += random.gauss(0, scale * width)
        return (values,)

    def adapt(self, operator: Callable[..., Sequence[Any]]) -> Callable[..., Sequence[Any]]:
        """Give the operator DEAP's trees. A child beyond the limits stays as its parent was."""

        def on_trees(*agents: Values) -> Sequence[Values]:
            trees = operator(*(self._grammar.tree(agent[1:]) for agent in agents))
            for agent, tree in zip(agents, trees, strict=False):
                if not all(hasattr(node, "arity") for node in tree):
                    raise EvolveError("an operator on formulas must return deap.gp trees")
                if self._fits(tokens := self._checked(self._grammar.tokens(tree))):
                    agent[1:] = tokens
            return agents

        return on_trees

    def offered_parameters(self) -> Mapping[str, Any]:
        """Return what DEAP's mutations of trees ask for."""
        return {"pset": self._grammar.pset, "expr": self._grammar.graft}

    def repair(self, agents: Sequence[Values]) -> Sequence[Any]:
        """Round the numbers, and keep the bonus in its range."""
        for agent in agents:
            if not agent or isinstance(agent[0], str) or not self._fits(self._checked(agent[1:])):
                raise EvolveError("an algorithm made an agent that is no formula within the limits")
            agent[:] = [value if isinstance(value, str) else _rounded(value) for value in agent]
            agent[0] = min(max(agent[0], self._bonus.low), self._bonus.high)
        return [list(agent) for agent in agents]

    def key(self, genome: Any) -> Hashable:
        """Return the bonus and the tokens."""
        return tuple(genome)

    def values_like(
        self, other: Representation, genome: Any, notify: Callable[[str], None]
    ) -> Values:
        """Take a formula that this search could have made."""
        if other.space.family != self.space.family:
            raise EvolveError(f"it is of the family {other.space.family!r}; start from a formula")
        if not self._fits(self._checked(genome[1:])):
            size, depth = (measure(genome) for measure in self.measures.values())
            raise EvolveError(f"it needs max_size = {size} and max_depth = {depth}")
        if (repaired := self.repair([list(genome)])[0]) != list(genome):
            notify(f"its numbers are rounded to {_DIGITS} digits, and win_bonus is {repaired[0]:g}")
        return list(repaired)

    def sweeps(self, genome: Any, steps: int) -> Iterator[Sweep]:
        """Move the bonus across its range, and each constant from nothing to twice itself."""
        for place, own in enumerate(genome):
            if not isinstance(own, str):
                low, high = (0, 2 * own or 1) if place else (self._bonus.low, self._bonus.high)
                values = np.linspace(low, high, steps).tolist()
                genomes = [[*genome[:place], value, *genome[place + 1 :]] for value in values]
                yield Sweep(
                    f"the constant {own:g}" if place else _WIN_BONUS.name, own, values, genomes
                )

    def policy(self, lexicon: Lexicon, genomes: Sequence[Any]) -> Policy:
        """Return the team that has an agent for each genome."""
        rules = [Rule(tokens, bonus) for bonus, *tokens in genomes]
        return FormulaPolicy(lexicon, rules, self._statistics, self.space.probe_pool)

    def term_names(self, turn: int) -> dict[str, str]:
        """Return the two genes."""
        return {name: name for name in (FORMULA, _WIN_BONUS.name)}

    def describe(self, genome: Any) -> dict[str, Any]:
        """Return the formula as text."""
        return {FORMULA: notation.write(genome[1:]), _WIN_BONUS.name: genome[0]}

    def read(self, genes: Mapping[str, Any]) -> Any:
        """Parse the formula."""
        return _read(genes, self._inputs)

    def accept(self, genome: Any) -> Any:
        """Take only a genome that has been read."""
        with suppress(TypeError, ValueError, IndexError, KeyError):
            bonus, *tokens = self.read(self.describe(genome))
            return [self.frozen.get(_WIN_BONUS.name, bonus), *tokens]
        raise EvolveError('each of genomes must be a dictionary such as {"formula": "k * log(k)"}')

    @staticmethod
    def check_stored(playing: Playing, genes: Mapping[str, Any]) -> None:
        """Parse the formula."""
        _read(genes, _inputs(playing))

    @staticmethod
    def present(playing: Playing, genes: Mapping[str, Any]) -> dict[str, Any]:
        """Add the simplified formula."""
        from evolve.representations.formulas.algebra import simplified  # SymPy takes a second

        _, *tokens = _read(genes, _inputs(playing))
        return {"simplified": simplified(tokens), **genes, "nodes": len(tokens)}

    @staticmethod
    def pack(rows: Sequence[Any]) -> bytes:
        """Return JSON."""
        return json.dumps(rows, separators=(",", ":")).encode()

    @staticmethod
    def unpack(blob: bytes, count: int) -> list[Values]:
        """Return the rows that were packed."""
        return list(json.loads(blob))

    @staticmethod
    def tabulate(genomes: Sequence[Any], names: Sequence[str]) -> Floats:
        """Return the bonus, the nodes, and how often each input is used."""
        inputs = [name.removeprefix(USES) for name in names if name.startswith(USES)]
        return np.array([[g[0], len(g) - 1, *map(g.count, inputs)] for g in genomes], np.float64)

    @staticmethod
    def diversity(agents: Sequence[Values]) -> float:
        """Count formulas as one if they differ only in their constants."""
        shapes = {tuple(token if isinstance(token, str) else "" for token in a) for a in agents}
        return (len(shapes) - 1) / max(len(agents) - 1, 1)

    def _fits(self, tokens: Sequence[Token]) -> bool:
        settings = self.settings
        return len(tokens) <= settings.max_size and notation.depth_of(tokens) <= settings.max_depth

    def _checked(self, tokens: Sequence[Token]) -> Sequence[Token]:
        """Return tokens that are one whole formula of the primitives, or refuse."""
        open_places = 1
        for token in tokens:
            if (name := token if isinstance(token, str) else CONSTANTS) not in self._primitives:
                raise EvolveError(f"a formula uses {name!r}, which is not among the primitives")
            open_places = open_places + ARITY.get(name, 0) - 1 if open_places > 0 else -1
        if open_places:
            raise EvolveError("an operator or algorithm made an agent that is no whole formula")
        return tokens


def _inputs(playing: Playing) -> list[str]:
    if playing.features:
        raise EvolveError("the family 'formula' takes statistics, not features")
    return [SIZE_INPUT, *STATISTICS, TURN_INPUT, *(split(name)[1] for name in playing.statistics)]


def _read(genes: Mapping[str, Any], inputs: Sequence[str]) -> Values:
    for name in genes.keys() - {FORMULA, _WIN_BONUS.name}:
        raise EvolveError(unknown("formula gene", name, (FORMULA, _WIN_BONUS.name)))
    if not isinstance(text := genes.get(FORMULA), str):
        raise EvolveError(f'the gene {FORMULA!r} must be text, such as "k * log(k)"')
    _WIN_BONUS.check(bonus := genes.get(_WIN_BONUS.name, 0.0))
    return [float(bonus), *notation.read(text, inputs)]


def _rounded(value: float) -> float:
    if np.isnan(value):
        raise EvolveError("an operator or algorithm made an agent with a NaN value")
    limit = notation.LARGEST_CONSTANT
    return float(f"{min(max(value, -limit), limit):.{_DIGITS}g}") + 0.0
