"""The steps of a generation in words. A run stores them, so its report needs none of its code."""

from evolve.agents.genomes.representation import Representation
from evolve.agents.usercode.failures import blamed
from evolve.errors import EvolveError
from evolve.search.algorithms import ALGORITHMS
from evolve.search.algorithms.ask_tell import OutsideOptimiser
from evolve.search.algorithms.base import Algorithm
from evolve.search.algorithms.breeder import Breeder, BreedingSettings
from evolve.search.breeding import Breeding

_UNDESCRIBED = "The steps of a generation were those of the algorithm's own code."


def steps_of(algorithm: Algorithm, genomes: type[Representation]) -> list[str]:
    """Return the algorithm's own sentences, and then those on its crossover and mutation."""
    if type(algorithm) in ALGORITHMS.values() or isinstance(algorithm, OutsideOptimiser):
        steps = list(algorithm.describe_generation())
    else:
        steps = _steps_of_users(algorithm)
    if isinstance(algorithm, Breeder):
        steps += Breeding.describe(algorithm.settings, genomes)
    return steps


def _steps_of_users(algorithm: Algorithm) -> list[str]:
    steps = _own_words(algorithm) or [_UNDESCRIBED]
    usual = BreedingSettings if isinstance(algorithm, Breeder) else Algorithm.Settings
    keys = [key for key in algorithm.Settings.model_fields if key not in usual.model_fields]
    if keys:
        values = [f"{key} = {getattr(algorithm.settings, key, None)!r}" for key in keys]
        steps.append(f"The algorithm's settings were {', '.join(values)}.")
    if isinstance(algorithm, Breeder):  # whose code need not call `breed` at all
        steps.append("Where it used the experiment's operators, they worked as follows.")
    return steps


def _own_words(algorithm: Algorithm) -> list[str]:
    """Inherited words are not taken, since a subclass may take other steps."""
    kind = type(algorithm)
    if "describe_generation" not in vars(kind):
        return []
    place = f"the describe_generation of {kind.__name__!r}"
    with blamed(f"{place} failed"):
        words: object = algorithm.describe_generation()
    if isinstance(words, str):
        return [words]
    if not isinstance(words, list | tuple) or not all(isinstance(each, str) for each in words):
        raise EvolveError(f"{place} must return a list of sentences; it returned {words!r:.40}")
    return list(words)
