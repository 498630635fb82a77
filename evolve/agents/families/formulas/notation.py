"""Formulas as text. Reading one parses it and runs nothing.

A formula is held as tokens, each operator before its operands: "k * log(k)" is mul, k, log, k.
"""

import ast
import warnings
from collections.abc import Collection, Sequence
from typing import NoReturn

from evolve.agents.families.formulas.programs import ARITY, MAX_DEPTH, Token, fold
from evolve.errors import EvolveError, unknown

CONSTANTS = "constants"  # among primitives, allows numbers
MAX_NODES = 200
MAX_CHARACTERS = 4000
LARGEST_CONSTANT = 1e12
_HIGHEST_POWER = 8

_INFIX: dict[str, type[ast.operator]] = {
    "add": ast.Add,
    "sub": ast.Sub,
    "mul": ast.Mult,
    "div": ast.Div,
}
_NAME_OF = {operator: name for name, operator in _INFIX.items()}
# As a page or a word processor writes them. Each is one character, so places do not move.
_TYPESET = str.maketrans(
    "\N{MULTIPLICATION SIGN}·÷\N{MINUS SIGN}\N{EN DASH}\xa0\n\r\t", "**/--    "
)


def depth_of(tokens: Sequence[Token]) -> int:
    """Return how deeply operators nest; 0 for a lone input or constant."""
    return fold(tokens, lambda _, depths: 1 + max(depths, default=-1))


def write(tokens: Sequence[Token]) -> str:
    """Return a formula as text, with only the brackets that it needs."""

    def syntax(token: Token, operands: list[ast.expr]) -> ast.expr:
        if not isinstance(token, str):
            return ast.Constant(int(token) if token == int(token) else token)
        if token in _INFIX:
            return ast.BinOp(operands[0], _INFIX[token](), operands[1])
        if token == "neg":
            return ast.UnaryOp(ast.USub(), operands[0])
        if operands:
            return ast.Call(ast.Name(token), operands, [])
        return ast.Name(token)

    return ast.unparse(fold(tokens, syntax))


def read(text: str, inputs: Collection[str]) -> list[Token]:
    """Return the tokens of a formula, or name the mistake and its place."""
    if len(text) > MAX_CHARACTERS:
        raise EvolveError(f"a formula may have {MAX_CHARACTERS:,} characters, not {len(text):,}")
    tokens = _Reader(text, inputs).tokens()
    if len(tokens) > MAX_NODES:
        raise EvolveError(f"a formula may have {MAX_NODES} nodes, not {len(tokens)}")
    if depth_of(tokens) > MAX_DEPTH:
        raise EvolveError(f"a formula may nest {MAX_DEPTH} deep, not {depth_of(tokens)}")
    return tokens


class _Reader:
    """Takes Python's grammar of expressions, and of that only arithmetic."""

    def __init__(self, text: str, inputs: Collection[str]) -> None:
        self._inputs = inputs
        self._text = text.translate(_TYPESET).lstrip()
        self._indent = len(text) - len(self._text)  # which still counts in a mistake's place

    def tokens(self) -> list[Token]:
        if not self._text:
            raise EvolveError("the formula is empty")
        for place, character in enumerate(self._text):
            if character == "^":
                self._refuse(place, "write a power with **")
            is_readable = character.isprintable() and (character.isascii() or character.isalpha())
            if character == "#" or not is_readable:
                self._refuse(place, f"{character!r} has no meaning here")
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self._text, mode="eval")
        except SyntaxError as error:
            place = error.offset - 1 if error.offset else len(self._text)
            first_sentence, _, _ = error.msg.partition(". ")
            self._refuse(place, first_sentence)
        except (RecursionError, MemoryError):
            raise EvolveError(f"a formula may nest {MAX_DEPTH} deep") from None
        return self._convert(tree.body, 0)

    def _convert(self, node: ast.expr, depth: int) -> list[Token]:
        def below(*operands: ast.expr) -> list[Token]:
            """Return the tokens of this node's operands, one after another."""
            if depth >= MAX_DEPTH:
                self._refuse_node(node, f"a formula may nest {MAX_DEPTH} deep")
            tokens = []
            for operand in operands:
                tokens += self._convert(operand, depth + 1)
            return tokens

        number = _number(node)
        if number is not None:
            if not abs(number) <= LARGEST_CONSTANT:
                self._refuse_node(node, f"a constant must be within ±{LARGEST_CONSTANT:g}")
            return [float(number)]
        match node:
            case ast.Name(name) if name in self._inputs:
                return [name]
            case ast.Name(name):
                self._refuse_node(node, unknown("input", name, self._inputs))
            case ast.UnaryOp(ast.USub(), operand):
                return ["neg", *below(operand)]
            case ast.BinOp(base, ast.Pow(), exponent):
                return self._power(below(base), exponent)
            case ast.BinOp(left, operator, right) if type(operator) in _NAME_OF:
                return [_NAME_OF[type(operator)], *below(left, right)]
            case ast.Call(ast.Name(name), operands, []):
                if name not in ARITY:
                    self._refuse_node(node, unknown("function", name, ARITY))
                if len(operands) != ARITY[name]:
                    self._refuse_node(
                        node, f"{name} takes {ARITY[name]} in its brackets, not {len(operands)}"
                    )
                return [name, *below(*operands)]
        return self._refuse_node(
            node, "only numbers, inputs, + - * / ** and functions may stand here"
        )

    def _power(self, base: list[Token], exponent: ast.expr) -> list[Token]:
        """Spell a power with the operators that there are: k**3 is square(k) * k."""
        power = _number(exponent)
        if power == 0.5:
            return ["sqrt", *base]
        if power is None or power not in range(2, _HIGHEST_POWER + 1):
            self._refuse_node(
                exponent, f"a power must be 0.5 or a whole number from 2 to {_HIGHEST_POWER}"
            )
        tokens: list[Token] = ["square", *base]
        for _ in range(int(power) - 2):
            tokens = ["mul", *tokens, *base]
        if len(tokens) > MAX_NODES:  # before powers of powers grow beyond memory
            self._refuse_node(exponent, f"a formula may have {MAX_NODES} nodes")
        return tokens

    def _refuse_node(self, node: ast.expr, problem: str) -> NoReturn:
        before = self._text.encode()[: node.col_offset].decode()  # the offset counts bytes
        self._refuse(len(before), problem)

    def _refuse(self, place: int, problem: str) -> NoReturn:
        number = self._indent + place + 1
        rest = self._text[place : place + 20]
        where = f"at {rest!r}" if rest else "its end"
        raise EvolveError(f"formula, character {number} ({where}): {problem}")


def _number(node: ast.expr) -> float | None:
    """Return the value of a plain or negated number, or None for anything else."""
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant() as constant):
            number = _number(constant)
            return None if number is None else -number
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            return value
    return None
