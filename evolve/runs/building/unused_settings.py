"""Notices of the settings that a user gave, and that have no effect."""

from collections.abc import Collection, Iterator

from evolve.games.game import NO_FREQUENCIES
from evolve.runs.building.assembly import Assembly, declares_settings
from evolve.runs.settings.experiment import FAMILY_KEYS, Experiment
from evolve.search.algorithms.ask_tell import OutsideOptimiser
from evolve.search.operators import LEXICASE, TO_DO_WITHOUT


def unused_keys(assembly: Assembly, user_keys: Collection[str]) -> Iterator[str]:
    """Yield a notice for each key that the user set and that has no effect."""
    yield from _beside_the_objective(assembly, user_keys)
    sample = assembly.experiment.sample
    if sample and all(sample >= task.targets.games for task in assembly.curriculum.training):
        yield f"sample = {sample} leaves no word out, so every generation plays them all."
    is_outside = isinstance(assembly.evolution.algorithm, OutsideOptimiser)
    if is_outside and "population" in user_keys:
        yield "population does not set the size of a batch, which the optimiser chooses."
    given = {
        key: value for key, value in assembly.experiment.declared_keys.items() if key in user_keys
    }
    for role, advice in TO_DO_WITHOUT.items():
        if role in given and given[role] is None:
            yield f"With {role} unset, the built-in {role} is used; {advice}."
    keys = [key for key in given if given[key] is not None]
    ignored = [key for key in keys if _family_ignores(assembly, key)]
    if ignored:
        yield f"The family {assembly.experiment.family} does not use {', '.join(ignored)}."
    yield from _of_the_algorithm(assembly, [key for key in keys if key not in ignored])


def unused_human_share(
    asked: Experiment, assembly: Assembly, user_keys: Collection[str]
) -> Iterator[str]:
    """Yield a notice for each game of digits, if the user `asked` for human targets."""
    shares = [table.human_share for table in asked.games]
    if "human_share" in user_keys:
        shares.append(asked.human_share)
    for task in assembly.curriculum.training if any(shares) else ():
        if not task.lexicon.game.has_frequencies:
            whose = f"The human_share of {task.name}" if asked.games else "human_share"
            yield f"{whose} is 0, because {NO_FREQUENCIES}."


def _beside_the_objective(assembly: Assembly, user_keys: Collection[str]) -> Iterator[str]:
    objective = assembly.experiment.objective
    uses_lexicase = assembly.experiment.declared_keys.get("selection") in LEXICASE
    if uses_lexicase and objective not in (None, "cost", "fitness"):
        yield (
            f"The objective {objective} picks only the elites and the champion. Lexicase picks "
            "parents by their cases, in which a loss costs loss_penalty."
        )
        return
    if objective in (None, "cost", "fitness", *assembly.code):
        return
    for key in ("loss_penalty", "human_share"):
        if key in user_keys and getattr(assembly.experiment, key):
            yield f"{key} weighs only in the measure cost, not in {objective}."


def _family_ignores(assembly: Assembly, key: str) -> bool:
    if key in assembly.representation.ignores:
        return True
    takers = (assembly.representation.Settings, assembly.evolution.algorithm.Settings)
    return key in FAMILY_KEYS and not any(key in model.model_fields for model in takers)


def _of_the_algorithm(assembly: Assembly, keys: list[str]) -> Iterator[str]:
    experiment = assembly.experiment
    algorithm = assembly.evolution.algorithm
    if not declares_settings(type(algorithm)):  # it may read any key
        return
    taken = [key for key in keys if key in algorithm.Settings.model_fields]
    if others := [key for key in keys if key not in taken and key not in FAMILY_KEYS]:
        yield f"The algorithm {experiment.algorithm} does not use {', '.join(others)}."
    for key, cause in algorithm.settings.overridden().items():
        if key == "mutation_scale" and key in taken:
            yield f"{key} is not used, except to start agent.strategy, because {cause} is set."
        elif key in taken:
            yield f"{key} is not used, because of how {cause} is set."
    for key, onset in algorithm.settings.late_keys().items():
        if key in taken and experiment.is_complete(onset.generation, onset.evaluations):
            yield f"{key} waits for generation {onset.generation}, but the run ends before it."
