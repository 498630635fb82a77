"""What happened in a run, in sentences: the verdict, the way there, and what fitness meant."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from evolve.runs.settings.experiment import Experiment

_SAME = 5e-5  # two means that print alike


def verdict(experiment: Experiment, summary: Mapping[str, Any], trains_on_answers: bool) -> str:
    """Say in one sentence how the champion's score compares with entropy's."""
    ours = summary["champion"]
    entropy = summary["baseline"]
    if ours["mean"] < entropy["mean"]:
        outcome = "beats"
    elif ours["mean"] > entropy["mean"]:
        outcome = "is behind"
    else:
        outcome = "ties with"
    words = f"all {ours['games']:,} answers"
    if experiment.boss is not None:
        words = "the lazy boss's words"
    elif trains_on_answers:
        words = f"the {ours['games']:,} answers that it trained on"
    return (
        f"This run's champion {outcome} entropy on {words}: "
        f"{ours['mean']:.4f} guesses a game against {entropy['mean']:.4f}."
    )


def journey(
    experiment: Experiment,
    history: pd.DataFrame,
    entropy: float | None,
    varying_targets: str | None,
) -> str:
    """Say how far the population came, and when it passed `entropy`, which is a fitness."""
    medians = history["median_fitness"]
    unit = "in fitness" if any(_fitness_causes(experiment)) else "guesses a game"
    if varying_targets:
        unit += f", on {varying_targets}"
    if len(history) == 1:
        return f"The median agent has {medians.iloc[0]:.3f} {unit}."
    story = (
        f"In {len(history):,} generations the median agent went "
        f"from {medians.iloc[0]:.3f} to {medians.iloc[-1]:.3f} {unit}."
    )
    if entropy is None or varying_targets:  # on those, passing it may be luck
        return story
    ahead = history.loc[history["best_fitness"] < entropy, "generation"]
    if ahead.empty:
        return f"{story} No agent passed entropy's {entropy:.3f}."
    return f"{story} The best passed entropy's {entropy:.3f} in generation {ahead.iloc[0]}."


def why_fitness_differs(experiment: Experiment, fitness: float, mean: float) -> str | None:
    """Say why a champion's fitness is not its mean on the answers, unless it is."""
    causes = list(_fitness_causes(experiment))
    if abs(fitness - mean) < _SAME or not causes:
        return None
    return (
        f"Its fitness, {fitness:.4f}, is not its mean of {mean:.4f}, "
        f"because fitness {'; and '.join(causes)}."
    )


def _fitness_causes(experiment: Experiment) -> Iterator[str]:
    """Yield each way in which fitness departs from the mean on the answers."""
    if experiment.objective not in (None, "cost", "fitness", "mean"):
        yield f"is the objective {str(experiment.objective).rpartition(':')[2]}"
        return
    if experiment.games:
        yield "is taken over the training games"
    if experiment.holdout or experiment.validation_share:
        yield "leaves out the held-out answers"
    if experiment.objective == "mean":
        return
    if experiment.human_share and not experiment.games:
        yield (
            f"gives {experiment.human_share:.0%} of its weight to words that people choose, "
            "which are off the answer list"
        )
    if experiment.loss_penalty not in (None, experiment.rules.loss_cost):
        yield f"counts a loss as {experiment.loss_penalty:g}"
