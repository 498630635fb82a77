"""The representation. An agent's values, and its genome, are the win bonus and then the tokens."""

import random
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from pydantic import Field

from evolve.agents.families.finalists import STATISTICS
from evolve.agents.families.formulas import notation
from evolve.agents.families.formulas.notation import CONSTANTS
from evolve.agents.families.formulas.programs import (
    ARITY,
    MAX_DEPTH,
    SIZE_INPUT,
    TURN_INPUT,
    FormulaPolicy,
    Rule,
    Token,
)
from evolve.agents.families.own_statistics import own_statistics
from evolve.agents.genomes.genes import Gene
from evolve.agents.genomes.keys import PlayKeys, Space, Variation
from evolve.agents.genomes.representation import Representation, Sweep, Values
from evolve.agents.usercode.code import Code
from evolve.agents.usercode.functions import split
from evolve.arrays import Floats
from evolve.documents import Document
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.errors import EvolveError, unknown
from evolve.games.game import Game

if TYPE_CHECKING:
    from evolve.agents.families.formulas.grammar import Grammar

FORMULA = "formula"
USES = "uses_"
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
        self._limit_bonus(space)
        most = self.settings.max_size
        uses = [Gene(USES + name, 0, most) for name in self._inputs]
        self.genes = (_WIN_BONUS.within(space.ranges), Gene("nodes", 1, most), *uses)
        self._primitives = self._chosen_primitives()

    def _limit_bonus(self, space: Space) -> None:
        for name in (*space.ranges, *space.frozen, *space.knockout):
            if name != _WIN_BONUS.name:
                raise EvolveError(f"a formula has no gene {name!r} to limit; choose its primitives")
        self.frozen = space.frozen | dict.fromkeys(space.knockout, 0.0)
        pinned = {name: (value, value) for name, value in self.frozen.items()}
        self._bonus = _WIN_BONUS.within(space.ranges).within(pinned)

    def _chosen_primitives(self) -> list[str]:
        """Return them in a fixed order, so that the order in a file changes no draw."""
        known = [*ARITY, *self._inputs, CONSTANTS]
        chosen = self.settings.primitives
        if chosen is None:
            chosen = [*_USUAL_OPERATORS, *self._inputs, CONSTANTS]
        for name in chosen:
            if name not in known:
                raise EvolveError(unknown("primitive", name, known))
        return [name for name in known if name in chosen]

    @cached_property
    def _grammar(self) -> "Grammar":
        from evolve.agents.families.formulas.grammar import (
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
        tokens = self._grammar.draw()
        while not self._fits(tokens):
            tokens = self._grammar.draw()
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
                is_bonus = place == 0
                width = self._bonus.high - self._bonus.low if is_bonus else 2 * max(abs(value), 0.1)
                values[place] += random.gauss(0, scale * width)
        return (values,)

    @staticmethod
    def describe_crossover(variation: Variation) -> str:
        """Say what `mate` does."""
        return "swapping two random subtrees"

    @staticmethod
    def describe_mutation(variation: Variation) -> str:
        """Say what `mutate` does."""
        return (
            f"reshaping its tree with probability {variation.mutation_rate:g} (a subtree or a node "
            "was replaced, or an operator inserted or removed), and giving each number, with the "
            f"same probability, a Gaussian step of relative scale {variation.mutation_scale:g}"
        )

    def adapt(self, operator: Callable[..., Sequence[Any]]) -> Callable[..., Sequence[Any]]:
        """Give the operator DEAP's trees. A child beyond the limits stays as its parent was."""

        def on_trees(*agents: Values) -> Sequence[Values]:
            trees = operator(*(self._grammar.tree(agent[1:]) for agent in agents))
            for agent, tree in zip(agents, trees, strict=False):
                if not all(hasattr(node, "arity") for node in tree):
                    raise EvolveError("an operator on formulas must return deap.gp trees")
                tokens = self._checked(self._grammar.tokens(tree))
                if self._fits(tokens):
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
        (repaired,) = self.repair([list(genome)])
        if repaired != list(genome):
            notify(f"its numbers are rounded to {_DIGITS} digits, and win_bonus is {repaired[0]:g}")
        return list(repaired)

    def sweeps(self, genome: Any, steps: int) -> Iterator[Sweep]:
        """Move the bonus across its range, and each constant from nothing to twice itself."""
        for place, own in enumerate(genome):
            if isinstance(own, str):
                continue
            if place == 0:
                name = _WIN_BONUS.name
                values = np.linspace(self._bonus.low, self._bonus.high, steps).tolist()
            else:
                name = f"the constant {own:g}"
                values = np.linspace(0, 2 * own or 1, steps).tolist()
            genomes = [[*genome[:place], value, *genome[place + 1 :]] for value in values]
            yield Sweep(name, own, values, genomes)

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

    @classmethod
    def check_stored(cls, keys: PlayKeys, genes: Mapping[str, Any]) -> None:
        """Parse the formula."""
        _read(genes, _inputs(keys))

    @staticmethod
    def present(keys: PlayKeys, genes: Mapping[str, Any]) -> dict[str, Any]:
        """Add the simplified formula."""
        from evolve.agents.families.formulas.algebra import simplified  # SymPy takes a second

        _, *tokens = _read(genes, _inputs(keys))
        return {"simplified": simplified(tokens), **genes, "nodes": len(tokens)}

    @staticmethod
    def tabulate(genomes: Sequence[Any], names: Sequence[str]) -> Floats:
        """Return the bonus, the nodes, and how often each input is used."""
        inputs = [name.removeprefix(USES) for name in names if name.startswith(USES)]
        return np.array([[g[0], len(g) - 1, *map(g.count, inputs)] for g in genomes], np.float64)

    @staticmethod
    def texts(genomes: Sequence[Any]) -> dict[str, list[str]]:
        """Return each formula as a genome file has it."""
        return {FORMULA: [notation.write(genome[1:]) for genome in genomes]}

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
        missing_operands = 1
        is_whole = True
        for token in tokens:
            name = token if isinstance(token, str) else CONSTANTS
            if name not in self._primitives:
                raise EvolveError(f"a formula uses {name!r}, which is not among the primitives")
            if missing_operands == 0:  # the formula ended before its tokens did
                is_whole = False
            missing_operands += ARITY.get(name, 0) - 1
        if missing_operands or not is_whole:
            raise EvolveError("an operator or algorithm made an agent that is no whole formula")
        return tokens


def _inputs(keys: PlayKeys) -> list[str]:
    if keys.features:
        raise EvolveError("the family 'formula' takes statistics, not features")
    return [SIZE_INPUT, *STATISTICS, TURN_INPUT, *(split(name)[1] for name in keys.statistics)]


def _read(genes: Mapping[str, Any], inputs: Sequence[str]) -> Values:
    known = (FORMULA, _WIN_BONUS.name)
    for name in genes:
        if name not in known:
            raise EvolveError(unknown("formula gene", name, known))
    text = genes.get(FORMULA)
    if not isinstance(text, str):
        raise EvolveError(f'the gene {FORMULA!r} must be text, such as "k * log(k)"')
    bonus = genes.get(_WIN_BONUS.name, 0.0)
    _WIN_BONUS.check(bonus)
    return [float(bonus), *notation.read(text, inputs)]


def _rounded(value: float) -> float:
    if np.isnan(value):
        raise EvolveError("an operator or algorithm made an agent with a NaN value")
    limit = notation.LARGEST_CONSTANT
    bounded = min(max(value, -limit), limit)
    return float(f"{bounded:.{_DIGITS}g}") + 0.0  # adding zero turns -0.0 into 0.0
