"""Finding a family by its name."""

from typing import Any

from evolve.agents.families.basic import Basic
from evolve.agents.families.buckets import Buckets
from evolve.agents.families.clues import Clues
from evolve.agents.families.contents import Contents
from evolve.agents.families.formulas.formula import Formula
from evolve.agents.families.letters import Letters
from evolve.agents.families.overlap import Overlap
from evolve.agents.families.own_family import is_family, started
from evolve.agents.families.own_genomes import UserData, UserVector
from evolve.agents.families.value import Value
from evolve.agents.genomes.keys import Space
from evolve.agents.genomes.representation import Representation
from evolve.agents.usercode.code import Code
from evolve.agents.usercode.functions import is_reference
from evolve.errors import EvolveError, unknown
from evolve.games.game import Game

FAMILIES: dict[str, type[Representation]] = {
    "basic": Basic,
    **dict.fromkeys(("classic", "letters"), Letters),
    "overlap": Overlap,
    **dict.fromkeys(("partition", "curve", "phased", "odds"), Buckets),
    "contents": Contents,
    "clues": Clues,
    "value": Value,
    "formula": Formula,
}


def representation_of(family: str) -> type[Representation]:
    """Return the kind of genome that a family has, as far as its name tells.

    Without its code, a user's family is taken to be a function of features, which is a vector.
    """
    if family not in FAMILIES and not is_reference(family):
        raise EvolveError(unknown("family", family, FAMILIES))
    return FAMILIES.get(family, Buckets)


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
