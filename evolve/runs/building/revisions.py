"""Older behaviour, kept so that a stored run goes on exactly as it began.

A correction that changes a run's history belongs to a revision. The rest of the package has only
the latest behaviour, and this module puts back what revision 1 did.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from evolve.arrays import Floats
from evolve.notices import notify
from evolve.representations import representation_of
from evolve.representations.base import Representation
from evolve.runs.settings.declared_keys import LATEST_REVISION
from evolve.runs.settings.experiment import Experiment, GameTable
from evolve.search.agents import Agent
from evolve.search.algorithms import ALGORITHMS
from evolve.search.algorithms.base import Algorithm
from evolve.search.algorithms.cma_es import CmaEs
from evolve.search.algorithms.nsga2 import Nsga2
from evolve.search.breeding import Breeding, BreedingKeys, as_child
from evolve.search.operators import Operator
from evolve.wordle.first_live_model import first_seasons, with_first_weights
from evolve.wordle.game import LIVE, Game
from evolve.wordle.live import seasons
from evolve.wordle.rules import Rules
from evolve.wordle.weights import withheld


class Revision(NamedTuple):
    """The parts of a run that have been corrected."""

    algorithms: Mapping[str, type[Algorithm]]
    breeding: type[Breeding]
    without_answers: Callable[[Game, Collection[str]], Game]
    with_live_weights: Callable[[Game], Game]
    seasons: Callable[[str, int, Rules], list[Game]]
    calls_choose_targets: bool  # before, a method of that name was the user's own affair
    changed_copies_are_new: bool  # before, such an agent kept its id, and was no evaluation


class _FirstOperator(Operator):
    """A crossover could return any number of children."""

    _has_warned = False

    def _is_right_count(self, count: int) -> bool:
        if self.role != "crossover" or not count:
            return super()._is_right_count(count)
        if count != 2 and not self._has_warned:
            self._has_warned = True
            notify(_as_it_began("its crossover does not return two children"))
        return True


class _FirstBreeding(Breeding):
    """Nothing was clipped before a mutation, and a child had two parents even if not crossed."""

    operator_class = _FirstOperator

    @classmethod
    def crossover_rate(cls, keys: BreedingKeys, genomes: type[Representation]) -> float | None:
        """Only the built-in crossover of formulas had a rate."""
        if keys.crossover or genomes.usual_crossover_rate is None:
            return None
        return super().crossover_rate(keys, genomes)

    def _children_of(self, mother: Agent, father: Agent, scale: float) -> list[Agent]:
        couple = (mother, father)
        children: Sequence[Any] = [Agent(mother, couple), Agent(father, couple)]
        if self._will_cross():
            children = self._cross(*children)
        return [as_child(self._mutate(child, scale), couple) for child in children]


class _FirstNsga2(Nsga2):
    sorting = "standard"  # which gives the same fronts, each in another order

    def winners_of_a_round(self, entrants: int) -> int:
        return 4

    def without_duplicates(self, agents: list[Agent]) -> list[Agent]:
        return agents

    def _describe_duplicates(self) -> str:
        return "Agents with equal objectives were all kept."


class _FirstCmaEs(CmaEs):
    def _new_centre(self, is_restart: bool) -> Floats:
        return super()._new_centre(is_restart=True)

    def _to_learn_from(self, samples: Floats, mirrored: Floats) -> Floats:
        return samples

    def _describe_start_and_learning(self) -> str:
        return (
            "The distribution began at a random point, or the mean of any given genomes, and "
            "learnt from the samples as they were before mirroring."
        )


_FIRST_ALGORITHMS = ALGORITHMS | {"nsga2": _FirstNsga2, "cma-es": _FirstCmaEs}
REVISIONS = {
    1: Revision(
        _FIRST_ALGORITHMS,
        _FirstBreeding,
        Game.without_answers,
        with_first_weights,
        first_seasons,
        calls_choose_targets=False,
        changed_copies_are_new=False,
    ),
    LATEST_REVISION: Revision(
        ALGORITHMS,
        Breeding,
        withheld,
        lambda game: game,
        seasons,
        calls_choose_targets=True,
        changed_copies_are_new=True,
    ),
}


def older_faults(experiment: Experiment, revision: object) -> list[str]:
    """Return a notice for each fault of an older revision that touches this experiment."""
    if revision == LATEST_REVISION:
        return []
    return [_as_it_began(fault) for fault in _faults_of_the_first(experiment)]


def _faults_of_the_first(experiment: Experiment) -> Iterator[str]:
    keys = experiment.declared_keys
    algorithm = ALGORITHMS.get(experiment.algorithm)
    if algorithm and issubclass(algorithm.Settings, BreedingKeys):
        usual_rate = representation_of(experiment.family).usual_crossover_rate
        is_formula = usual_rate is not None
        has_own_rate = keys.get("crossover_rate") not in (None, usual_rate)
        if has_own_rate and (keys.get("crossover") or not is_formula):
            yield "crossover_rate is not used"
        if keys.get("mutation") and not is_formula:
            yield "values are not clipped between crossover and mutation"
    if experiment.algorithm == "nsga2":
        yield "NSGA-II keeps duplicates, so its population may fill with clones"
    if experiment.algorithm == "cma-es":
        yield "CMA-ES learns from points outside the ranges, and so is slow"
    training: list[Experiment | GameTable] = [experiment, *experiment.games]
    if any(map(_is_live, [*training, *experiment.validation])):
        yield "a past answer from off the list is thought far less likely than one on it"
    is_weighted = any(game.weights or _is_live(game) for game in training)
    if is_weighted and (experiment.holdout or experiment.validation_share):
        yield "the weights of held-out words can move the training fitness"


def _is_live(game: Experiment | GameTable) -> bool:
    if isinstance(game, GameTable) and game.seasons:
        return True
    return game.lists == LIVE or (game.lists is None and bool(game.history))


def _as_it_began(fault: str) -> str:
    return f"This run keeps to revision 1, in which {fault}."
