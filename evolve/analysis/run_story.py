"""What happened in a run, in sentences: the verdict, the way there, and what fitness meant."""

from collections.abc import Iterator, Mapping
from operator import itemgetter
from typing import Any

import pandas as pd

from evolve.games.openers import forced_word, openers_tried, opening
from evolve.games.words import Script
from evolve.runs.building.curriculum import table_game
from evolve.runs.execution.final_scores import (
    BEST_OPENER,
    CHAMPION,
    SAME_OPENER,
    USUAL,
    mean_over,
    stronger_entropy,
)
from evolve.runs.settings.experiment import Experiment

_SAME = 5e-5  # two means that print alike
_NEARLY_A_TIE = 0.005  # guesses a game: one in 200 games, which is less than an opener's luck


def verdict(experiment: Experiment, summary: Mapping[str, Any], trains_on_answers: bool) -> str:
    """Say in one sentence how the champion's score compares with the stronger entropy's."""
    ours = summary[CHAMPION]
    entropy = stronger_entropy(summary)
    rival = experiment.baseline
    if entropy["mean"] < summary[USUAL]["mean"]:
        rival += " from its best opener"
    words = f"all {ours['games']:,} answers"
    if experiment.boss is not None:
        words = "the lazy boss's words"
    elif trains_on_answers:
        words = f"the {ours['games']:,} answers that it trained on"
    return (
        f"This run's champion {_outcome(ours['mean'], entropy['mean'])} {rival} on "
        f"{experiment.rules.titled(words)}: "
        f"{ours['mean']:.4f} guesses a game against {entropy['mean']:.4f}."
    )


def _outcome(ours: float, theirs: float) -> str:
    if ours == theirs:
        return "ties with"
    if abs(ours - theirs) < _NEARLY_A_TIE:
        return "all but ties with"
    return "beats" if ours < theirs else "is behind"


def other_openers(summary: Mapping[str, Any], script: Script) -> str | None:
    """Say what entropy needs from its usual opener and from the champion's, if that is news."""
    rival = stronger_entropy(summary)
    whose = {USUAL: "its usual", SAME_OPENER: "the champion's"}
    needs: dict[str, str] = {}
    for role, owner in whose.items():
        score = summary.get(role, rival)
        opener = script.capitals(score["opener"])
        if score["opener"] != rival["opener"]:
            needs.setdefault(opener, f"{score['mean']:.4f} from {owner} {opener}")
    if not needs:
        return None
    sentence = f"Entropy needs {', and '.join(needs.values())}."
    if summary.get(SAME_OPENER, rival)["mean"] <= summary[CHAMPION]["mean"] < rival["mean"]:
        sentence += " So the champion's lead is its opener."
    return sentence


def on_other_words(summary: Mapping[str, Any]) -> Iterator[str]:
    """Give the verdicts on the held-out answers and on the test games."""
    if held_out := summary.get("holdout"):
        yield _beside_entropy("the held-out answers", {"": held_out | {"share": 1}})
    if tests := summary.get("test"):
        games = "its test game" if len(tests) == 1 else f"its {len(tests)} test games"
        yield _beside_entropy(games, tests)


def _beside_entropy(words: str, games: Mapping[str, Any]) -> str:
    ours = mean_over(games, itemgetter(CHAMPION))
    entropy = mean_over(games, stronger_entropy)
    is_free = any(BEST_OPENER in scores for scores in games.values())
    rival = "entropy at its best" if is_free else "entropy"
    sentence = f"On {words}, it {_outcome(ours, entropy)} {rival}: {ours:.4f} against {entropy:.4f}"
    if is_free:
        alike = mean_over(games, itemgetter(SAME_OPENER))
        sentence += f", and {alike:.4f} if entropy opens as it does"
    return f"{sentence}."


def weak_entropy(experiment: Experiment) -> str | None:
    """Warn that a verdict flatters the champion, if some answers are likelier than others."""
    games = [experiment, *(table_game(experiment, table) for table in experiment.test)]
    if any(game.is_weighted for game in games) or any(table.seasons for table in experiment.test):
        return "Where answers have weights, entropy is a weak rival; compare with search too."
    return None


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
    """Say what agents must do, and whether that makes entropy's score an unusual one."""
    duties = duties_of_agents(experiment, script)
    if not forced_word(experiment.opener) and not experiment.looks_ahead:
        return f"Every agent must {duties}." if duties else None
    return f"Every agent must {duties}, and so must entropy here, which may change its usual score."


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
    mark = f"entropy's best {'mean' if is_mean else 'fitness'} of {entropy:.3f}"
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
