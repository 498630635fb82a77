"""What a genome is: how it is drawn, varied, stored and turned into a way of playing."""

from typing import Any

from evolve.errors import EvolveError, unknown
from evolve.representations.base import Representation
from evolve.representations.clues import Clues
from evolve.representations.families import LINEAR_FAMILIES
from evolve.representations.formulas.formula import Formula
from evolve.representations.keys import Space
from evolve.representations.linear import Linear
from evolve.representations.user_family import is_family, started
from evolve.representations.user_genomes import UserData, UserVector
from evolve.usercode.code import Code
from evolve.usercode.functions import is_reference
from evolve.wordle.game import Game

FAMILIES: dict[str, type[Representation]] = {
    **dict.fromkeys(LINEAR_FAMILIES, Linear),
    "clues": Clues,
    "formula": Formula,
}


def representation_of(family: str) -> type[Representation]:
    """Return the kind of genome that a family has, as far as its name tells.

    Without its code, a user's family is taken to be linear: a vector with no settings of its own.
    """
    if family not in FAMILIES and not is_reference(family):
        raise EvolveError(unknown("family", family, FAMILIES))
    return FAMILIES.get(family, Linear)


def stored_representation(family: str, *, has_genes: bool) -> type[Representation]:
    """Return the kind that can read a stored run's genomes, without the user's code."""
    return representation_of(family) if has_genes else UserData


def new_representation(space: Space, code: Code, game: Game) -> Representation:
    """Return what draws, varies and plays the genomes of a space."""
    kind: Any = code[space.family].function if space.family in code else None
    if not is_family(kind):
        return representation_of(space.family)(space, code, game)
    family = started(kind)
    if family.genes is None:
        return UserData(family, space, code, game)
    return UserVector(family, space, code, game)
