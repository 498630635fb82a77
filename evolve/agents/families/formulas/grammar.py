"""The primitives that an experiment allows, as `deap.gp` knows them."""

import random
from collections.abc import Sequence
from functools import partial
from typing import Any

from deap import gp

from evolve.agents.families.formulas.notation import CONSTANTS
from evolve.agents.families.formulas.programs import ARITY, Token

_FIRST_DEPTHS = (1, 4)
_GRAFT_DEPTHS = (0, 2)


def _random_constant() -> float:
    return round(random.uniform(0, 3), 2)


class Grammar:
    """Turns tokens into DEAP's trees and back. No tree is ever compiled, as that calls `eval`."""

    def __init__(self, primitives: Sequence[str]) -> None:
        self.pset = gp.PrimitiveSet("cost", 0)
        for name in primitives:
            if name in ARITY:
                self.pset.addPrimitive(None, ARITY[name], name)
            elif name == CONSTANTS:
                self.pset.addEphemeralConstant(CONSTANTS, _random_constant)
            else:
                self.pset.addTerminal(name, name)

    def tree(self, tokens: Sequence[Token]) -> Any:
        """Return a formula as a `gp.PrimitiveTree`."""
        return gp.PrimitiveTree(map(self._node, tokens))

    @staticmethod
    def tokens(nodes: Sequence[Any]) -> list[Token]:
        """Return DEAP's nodes as a formula."""
        return [node.name if node.arity else node.value for node in nodes]

    def draw(self) -> list[Token]:
        """Return a random formula: as often a full tree as a ragged one (Koza's half-and-half)."""
        return self.tokens(gp.genHalfAndHalf(self.pset, *_FIRST_DEPTHS))

    def graft(self, pset: Any, type_: Any = None) -> Any:
        """Return a small random subtree, as `gp.mutUniform` wants of its `expr`."""
        return gp.genGrow(pset, *_GRAFT_DEPTHS, type_)

    def reshape(self, tree: Any) -> Any:
        """Replace a subtree or a node, insert an operator, or take one out."""
        changes = [
            partial(gp.mutUniform, expr=self.graft, pset=self.pset),
            partial(gp.mutNodeReplacement, pset=self.pset),
            partial(gp.mutInsert, pset=self.pset),
            gp.mutShrink,
        ]
        (changed,) = random.choice(changes)(tree)
        return changed

    def _node(self, token: Token) -> Any:
        if isinstance(token, str):
            return self.pset.mapping[token]
        constant = object.__new__(self.pset.mapping[CONSTANTS])  # calling the class would draw one
        constant.value = token
        return constant
