"""What happened in a run, in sentences: the verdict, the way there, and what fitness meant."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from evolve.games.openers import openers_tried, opening
from evolve.games.words import Script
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
        f"This run's champion {outcome} entropy on {experiment.rules.titled(words)}: "
        f"{ours['mean']:.4f} guesses a game against {entropy['mean']:.4f}."
    )


def duties_of_agents(experiment: Experiment, script: Script) -> str:
    """Return words that can follow "every agent must", if it sets an opener or looks ahead."""
    duties = []
    if experiment.opener and openers_tried(experiment.opener) != 1:
        has_exceptions = any(table.opener for table in experiment.games)
        unless = " unless a table of games says otherwise" if has_exceptions else ""
        duties.append(f"open with {opening(experiment.opener, script)}{unless}")
    if experiment.looks_ahead:
        duties.append(f"look ahead with its {experiment.look_ahead:,} best guesses")
    return ", and ".join(duties)


def unusual_entropy(experiment: Experiment, script: Script) -> str | None:
    """Say why entropy's score is not its usual one, if it is not."""
    duties = duties_of_agents(experiment, script)
    if not duties:
        return None
    return f"Every agent must {duties}, and so must entropy here, which may change its usual score."


def part_of_the_opener(summary: Mapping[str, Any], opener: str) -> str | None:
    """Say how a lead over entropy stands when both open alike, since it often is the opener."""
    same_opener = summary.get("baseline_from_same_opener")
    ours = summary["champion"]["mean"]
    if same_opener is None or ours >= summary["baseline"]["mean"]:
        return None
    if same_opener["mean"] <= ours:
        return (
            f"The lead is its opener: from {opener} too, entropy needs {same_opener['mean']:.4f}."
        )
    return (
        f"It is ahead even if entropy opens with {opener} too, and needs {same_opener['mean']:.4f}."
    )


def journey(
    experiment: Experiment,
    history: pd.DataFrame,
    entropy: float | None,
    varying_targets: str | None,
) -> str:
    """Say how far the population came, and when it passed `entropy`, which is a fitness."""
    medians = history["median_fitness"]
    is_mean = fitness_is_mean(experiment)
    first = f"{medians.iloc[0]:.3f}"
    played = f"needed {first} guesses a game" if is_mean else f"had a fitness of {first}"
    story = f"The median agent {played}"
    if len(history) > 1:
        story += f" at first, and {medians.iloc[-1]:.3f} after {len(history):,} generations"
    if varying_targets:
        return f"{story}. Each generation played {varying_targets}, so its scores are partly luck."
    if entropy is None:
        return f"{story}."
    mark = f"entropy's {entropy:.3f}" if is_mean else f"entropy's fitness of {entropy:.3f}"
    ahead = history.loc[history["best_fitness"] < entropy, "generation"]
    if ahead.empty:
        return f"{story}. No agent did better than {mark}."
    return f"{story}. The best passed {mark} in generation {ahead.iloc[0]}."


def why_fitness_differs(experiment: Experiment, fitness: float, mean: float) -> str | None:
    """Say why a champion's fitness is not its mean on the answers, unless it is."""
    causes = list(_fitness_causes(experiment))
    if abs(fitness - mean) < _SAME or not causes:
        return None
    return (
        f"Its fitness, {fitness:.4f}, is not its mean of {mean:.4f}, "
        f"because fitness {'; and '.join(causes)}."
    )


def fitness_meaning(experiment: Experiment) -> str:
    """Say what fitness is, for a caption."""
    causes = "; and ".join(_fitness_causes(experiment))
    if _has_own_objective(experiment):
        return f"Fitness {causes}."
    rules = experiment.rules
    if experiment.objective == "mean" or experiment.loss_penalty in (None, rules.loss_cost):
        meaning = f"Fitness is guesses a game, and {rules.loss_clause}."
    else:
        meaning = "Fitness is the mean cost of a game, and a win costs its guesses."
    return f"{meaning} It {causes}." if causes else meaning


def fitness_is_mean(experiment: Experiment) -> bool:
    """Say whether fitness is simply the guesses a game on the answers."""
    return not any(_fitness_causes(experiment))


def has_human_share(experiment: Experiment) -> bool:
    """Say whether the fitness gives `human_share` of its weight to human targets."""
    is_cost = experiment.objective in (None, "cost", "fitness")
    return is_cost and bool(experiment.human_share) and not experiment.games


def _has_own_objective(experiment: Experiment) -> bool:
    return experiment.objective not in (None, "cost", "fitness", "mean")


def _fitness_causes(experiment: Experiment) -> Iterator[str]:
    """Yield each way in which fitness departs from the mean on the answers."""
    if _has_own_objective(experiment):
        module, _, name = str(experiment.objective).rpartition(":")
        is_negated = not module and name.endswith("solve_rate")
        yield f"is minus the objective {name}" if is_negated else f"is the objective {name}"
        return
    if experiment.games:
        yield "is taken over the training games"
    if experiment.holdout or experiment.validation_share:
        yield "leaves out the held-out answers"
    if experiment.objective == "mean":
        return
    if has_human_share(experiment):
        yield (
            f"gives {experiment.human_share:.0%} of its weight to words that people choose, "
            "which are off the answer list"
        )
    if experiment.loss_penalty not in (None, experiment.rules.loss_cost):
        yield f"counts a loss as {experiment.loss_penalty:g}"
