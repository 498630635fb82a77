"""Finding an algorithm by name."""

from evolve.errors import EvolveError, unknown
from evolve.search.algorithm import Algorithm
from evolve.search.cma_es import CmaEs
from evolve.search.controls import NoSelection, RandomSearch
from evolve.search.genetic import GeneticAlgorithm
from evolve.search.nsga2 import Nsga2
from evolve.search.settings import Settings
from evolve.solvers import plugins

ALGORITHMS: dict[str, type[Algorithm]] = {
    "ga": GeneticAlgorithm,
    "cma-es": CmaEs,
    "nsga2": Nsga2,
    "random": RandomSearch,
    "no-selection": NoSelection,
}


def find_algorithm(settings: Settings, dimensions: int) -> Algorithm:
    """Return the built-in or loaded algorithm that `settings` names."""
    name = settings.algorithm
    if name in ALGORITHMS:
        return ALGORITHMS[name](settings, dimensions)
    if not plugins.is_reference(name):
        raise EvolveError(unknown("algorithm", name, ALGORITHMS))
    kind = plugins.find(name)
    if not (isinstance(kind, type) and issubclass(kind, Algorithm)):
        raise EvolveError(f"algorithm {name!r} must be a subclass of evolve.Algorithm")
    return kind(settings, dimensions)
