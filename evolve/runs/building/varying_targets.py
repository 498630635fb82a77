"""What cannot go with targets that change from one generation to the next."""

from evolve.errors import EvolveError
from evolve.runs.building.curriculum import Curriculum
from evolve.runs.settings.experiment import Experiment
from evolve.search.algorithms.base import Algorithm, defines_targets
from evolve.search.evolution import Evolution
from evolve.search.tasks import TargetCheck


def target_check_for(
    algorithm: Algorithm,
    experiment: Experiment,
    curriculum: Curriculum,
    needs_human: bool,
) -> TargetCheck | None:
    """Return what checks an algorithm's targets, if it chooses any."""
    if not defines_targets(type(algorithm)):
        return None
    others = {
        "sample": experiment.sample,
        "[[games]]": experiment.games,
        "boss": experiment.boss is not None,
        "objective on human targets": needs_human,
    }
    for key, is_set in others.items():
        if is_set:
            raise EvolveError(
                f"{experiment.algorithm} chooses its own targets, so it takes no {key}"
            )
    game = curriculum.training[0].lexicon.game
    held_out = frozenset(curriculum.game.answers) - set(game.answers)
    return TargetCheck(game, held_out)


def check_comparable(evolution: Evolution, experiment: Experiment) -> None:
    """Refuse whatever compares the fitness of one generation with another's, if targets vary."""
    if not evolution.targets_vary:
        return
    cause = "sample" if experiment.sample else "choose_targets"
    if evolution.archive is not None:
        raise EvolveError(
            f"{experiment.algorithm} never scores an agent again once it is in the archive, so it "
            f"would keep those with a lucky sample of words; do without {cause}"
        )
    for key in ("patience", "target_fitness"):
        if getattr(experiment, key) is not None:
            raise EvolveError(
                f"{key} cannot tell a gain from a lucky sample of words; use it or {cause}, "
                "not both"
            )
