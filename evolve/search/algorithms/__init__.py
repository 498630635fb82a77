"""The search algorithms, one to a file."""

from evolve.agents.usercode.code import Code
from evolve.errors import EvolveError, located, unknown
from evolve.search.algorithms.ask_tell import AskTell
from evolve.search.algorithms.base import Algorithm
from evolve.search.algorithms.breeder import Breeder
from evolve.search.algorithms.cma_es import CmaEs
from evolve.search.algorithms.controls import NoSelection, RandomSearch
from evolve.search.algorithms.genetic import GeneticAlgorithm
from evolve.search.algorithms.islands import Islands
from evolve.search.algorithms.map_elites import MapElites
from evolve.search.algorithms.nsga2 import Nsga2

ALGORITHMS: dict[str, type[Algorithm]] = {
    "ga": GeneticAlgorithm,
    "cma-es": CmaEs,
    "nsga2": Nsga2,
    "islands": Islands,
    "map-elites": MapElites,
    "random": RandomSearch,
    "no-selection": NoSelection,
}


def find_algorithm(name: str, code: Code) -> type[Algorithm]:
    """Return a built-in algorithm, or one from the user's code."""
    if name not in code:
        if name not in ALGORITHMS:
            raise EvolveError(unknown("algorithm", name, ALGORITHMS))
        return ALGORITHMS[name]
    kind = code[name].function
    if not (isinstance(kind, type) and issubclass(kind, Algorithm)):
        with located(f"algorithm {name!r} is no subclass of evolve.Algorithm"):
            return AskTell(kind)  # a run stores the user's maker, and not our wrapper of it
    base = Breeder if issubclass(kind, Breeder) else Algorithm
    if not (isinstance(kind.Settings, type) and issubclass(kind.Settings, base.Settings)):
        raise EvolveError(
            f"the Settings of {name!r} must be a subclass of its base class's; "
            f"derive Settings from evolve.{base.__name__}.Settings"
        )
    return kind
