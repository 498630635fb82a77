"""Turning an experiment into things that can run. Every mistake in it shows here, before work."""

import logging
from dataclasses import dataclass

from evolve.errors import EvolveError
from evolve.runs.experiment import Experiment
from evolve.search.agents import Space
from evolve.search.algorithms import find_algorithm
from evolve.search.evolution import Evolution
from evolve.search.fitness import Fitness, Targets
from evolve.solvers.families import find_family
from evolve.solvers.genome import Genome
from evolve.wordle.game import Game, load_game
from evolve.wordle.targets import held_out, human_training

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Problem:
    """An experiment made ready. `game` is the whole game, with any held-out answers."""

    experiment: Experiment
    game: Game
    held_out: tuple[str, ...]
    evolution: Evolution

    @classmethod
    def of(cls, experiment: Experiment, threads: int | None = None) -> "Problem":
        """Check and build everything. The user's own code must be loaded already."""
        game = game_of(experiment)
        if experiment.opener is not None:
            experiment = experiment.with_settings(
                {"opener": game.word(experiment.opener, "opener")}
            )
        unseen = held_out(game, experiment.holdout, experiment.seed)
        if experiment.holdout and not unseen:
            raise EvolveError(f"holdout = {experiment.holdout} holds out none of these answers")
        needs_human = experiment.human_share > 0 or experiment.wants_human_objective
        human = human_training(game, experiment.seed) if needs_human else ()
        if needs_human and not human:
            if experiment.wants_human_objective:
                raise EvolveError("objectives need human targets, but these lists have none")
            logger.warning("These lists have no human targets to train on, so human_share is 0.")
            experiment = experiment.with_settings({"human_share": 0})
        training = game.without_answers(unseen)
        fitness = Fitness(
            find_family(experiment.family, experiment.features, training),
            training,
            Targets(training.answers, human),
            human_share=experiment.human_share,
            loss_penalty=experiment.loss_penalty,
            boss=experiment.boss,
            opener=experiment.opener,
            probe_pool=experiment.probe_pool,
            threads=threads,
        )
        knocked_out = {name: fitness.family.gene(name).inert for name in experiment.knockout}
        space = Space(fitness.family, experiment.ranges, experiment.frozen | knocked_out)
        algorithm = find_algorithm(experiment, space.dimensions)
        evolution = Evolution(algorithm, space, fitness, experiment.seed, experiment.sample)
        return cls(experiment, game, unseen, evolution)


def game_of(experiment: Experiment) -> Game:
    """Return the game that an experiment plays."""
    return load_game(
        experiment.lists,
        answers=experiment.answers,
        guesses=experiment.guesses,
        hard=experiment.hard,
        language=experiment.language,
    )


def genome_of(
    experiment: Experiment, genes: dict[str, float], provenance: dict[str, object]
) -> Genome:
    """Return genes as a genome that plays as it did in `experiment`."""
    return Genome(
        family=experiment.family,
        features=experiment.features,
        genes=genes,
        opener=experiment.opener,
        probe_pool=experiment.probe_pool,
        provenance={"experiment": experiment.name, "seed": experiment.seed, **provenance},
    )
