"""What a genome is: how it is drawn, varied, stored and turned into a way of playing."""

from evolve.errors import EvolveError, unknown
from evolve.representations.base import Representation
from evolve.representations.families import LINEAR_FAMILIES
from evolve.representations.formulas.formula import Formula
from evolve.representations.linear import Linear
from evolve.usercode.functions import is_reference

FAMILIES: dict[str, type[Representation]] = {
    **dict.fromkeys(LINEAR_FAMILIES, Linear),
    "formula": Formula,
}


def representation_of(family: str) -> type[Representation]:
    """Return the kind of genome that a family has. One made of a user's features is linear."""
    if family not in FAMILIES and not is_reference(family):
        raise EvolveError(unknown("family", family, FAMILIES))
    return FAMILIES.get(family, Linear)
