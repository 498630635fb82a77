"""What happened in a run, in sentences: the verdict, what qualifies it, and the way there."""

from collections.abc import Iterator, Mapping
from operator import itemgetter
from typing import Any, Protocol

import numpy as np
import pandas as pd

from evolve.analysis.run_settings import fitness_is_mean, sentences
from evolve.games.hosts import boss_name
from evolve.games.openers import forced_word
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
from evolve.runs.solvers.genome import Genome

_SAME = 5e-5  # two means that print alike
_NEARLY_A_TIE = 0.005  # guesses a game: one in 200 games, which is less than an opener's luck


class RunData(Protocol):
    """The plain data that a run's story is told from. `Run` has it all."""

    @property
    def experiment(self) -> Experiment:
        """The settings."""

    @property
    def summary(self) -> Mapping[str, Any]:
        """What `evolve run --json` prints."""

    @property
    def described(self) -> Mapping[str, str]:
        """Its settings in words, by topic."""

    @property
    def trains_on_answers(self) -> bool:
        """Whether all the answers were training words."""

    @property
    def history(self) -> pd.DataFrame:
        """A row a generation."""

    @property
    def entropy_fitness(self) -> float | None:
        """What the stronger entropy would have as an agent, if its fitness can be told."""

    @property
    def varying_targets(self) -> str | None:
        """Words for each generation's own targets, if they are not the same throughout."""

    @property
    def script(self) -> Script:
        """How its words are written."""

    @property
    def champion(self) -> Genome:
        """The fittest agent."""

    @property
    def champion_shown(self) -> Mapping[str, Any]:
        """The champion's genes by name, each a number or a text."""

    @property
    def genes_at_bounds(self) -> Mapping[str, tuple[float, float]]:
        """By gene, the end of its range that most agents are at, and their share."""

    @property
    def warnings(self) -> list[str]:
        """The notices about the run."""


def run_story(run: RunData) -> list[str]:
    """Return the verdict, what qualifies it, and how the run got there."""
    if CHAMPION not in run.summary:
        return []
    return [*qualified_verdict(run), _journey(run), *_luck(run)]


def qualified_verdict(run: RunData) -> list[str]:
    """Return how a run's champion compares with entropy, and what a reader must know of that."""
    told = [
        _verdict(run),
        _own_play(run),
        other_openers(run.summary, run.script),
        *_duties(run),
        *_on_other_words(run.summary),
        _weak_entropy(run.experiment),
        *_why_fitness_differs(run),
    ]
    return [sentence for sentence in told if sentence]


def cautions(run: RunData) -> list[str]:
    """Return what a reader must know before setting a generation's scores beside any others."""
    return [*_luck(run), *_duties(run)]


def _luck(run: RunData) -> list[str]:
    if not run.varying_targets:
        return []
    return [f"Each generation plays {run.varying_targets}, so its scores are partly luck."]


def _verdict(run: RunData) -> str:
    experiment = run.experiment
    ours = run.summary[CHAMPION]
    entropy = stronger_entropy(run.summary)
    rival = experiment.baseline
    if entropy["mean"] < run.summary[USUAL]["mean"]:
        rival += " from its best opener"
    words = f"on all {ours['games']:,} answers"
    if experiment.boss is not None:
        words = f"against the {boss_name(experiment.boss)}"
    elif run.trains_on_answers:
        words = f"on the {ours['games']:,} answers that it trained on"
    if modes := experiment.rules.modes:
        words += f" ({', '.join(modes)})"
    return (
        f"This run's champion {_outcome(ours['mean'], entropy['mean'])} {rival} {words}: "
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


def _own_play(run: RunData) -> str:
    score = run.summary[CHAMPION]
    if not score["losses"]:
        losses = "never loses"
    elif run.experiment.is_weighted or run.experiment.boss is not None:  # so no whole count
        percent = 100 * (1 - score["solve_rate"])
        losses = f"loses {np.format_float_positional(percent, 2, fractional=False, trim='-')}%"
    else:
        losses = f"loses {score['losses']:,} of {score['games']:,} games"
    return f"It opens with {run.script.capitals(score['opener'])} and {losses}."


def _duties(run: RunData) -> list[str]:
    duties = sentences(run.described, "Play")
    if forced_word(run.experiment.opener) or run.experiment.looks_ahead:
        duties.append("Entropy must play so too, which may change its usual score.")
    return duties


def _on_other_words(summary: Mapping[str, Any]) -> Iterator[str]:
    """Give the verdicts on the held-out answers and on the test games."""
    if held_out := summary.get("holdout"):
        yield _beside_entropy("the held-out answers", {"": held_out | {"share": 1}})
    if tests := summary.get("test"):
        games = "the test game" if len(tests) == 1 else f"the {len(tests)} test games"
        yield _beside_entropy(games, tests)


def _beside_entropy(words: str, games: Mapping[str, Any]) -> str:
    ours = mean_over(games, itemgetter(CHAMPION))
    entropy = mean_over(games, stronger_entropy)
    is_free = any(BEST_OPENER in scores for scores in games.values())
    rival = "entropy at its best" if is_free else "entropy"
    sentence = f"On {words}, the champion {_outcome(ours, entropy)} {rival}: "
    sentence += f"{ours:.4f} against {entropy:.4f}"
    if is_free:
        alike = mean_over(games, itemgetter(SAME_OPENER))
        sentence += f", and {alike:.4f} if entropy opens as it does"
    return f"{sentence}."


def _weak_entropy(experiment: Experiment) -> str | None:
    """Warn that a verdict flatters the champion, if some answers are likelier than others."""
    games = [experiment, *(table_game(experiment, table) for table in experiment.test)]
    if any(game.is_weighted for game in games) or any(table.seasons for table in experiment.test):
        return "Where answers have weights, entropy is a weak rival; compare with search too."
    return None


def _why_fitness_differs(run: RunData) -> list[str]:
    fitness = run.champion.provenance["fitness"]
    if fitness_is_mean(run.experiment) or abs(fitness - run.summary[CHAMPION]["mean"]) < _SAME:
        return []
    causes = sentences(run.described, "Training", "Fitness")
    return [f"The champion's fitness, {fitness:.4f}, is measured otherwise.", *causes]


def _journey(run: RunData) -> str:
    """Say how far the population came, and when it passed entropy."""
    history = run.history
    medians = history["median_fitness"]
    is_mean = fitness_is_mean(run.experiment)
    first = f"{medians.iloc[0]:.3f}"
    played = f"needed {first} guesses a game" if is_mean else f"had a fitness of {first}"
    story = f"The median agent {played}"
    if len(history) > 1:
        story += f" at first, and {medians.iloc[-1]:.3f} after {len(history):,} generations"
    if run.varying_targets or run.entropy_fitness is None:
        return f"{story}."
    mark = f"entropy's best {'mean' if is_mean else 'fitness'} of {run.entropy_fitness:.3f}"
    ahead = history.loc[history["best_fitness"] < run.entropy_fitness, "generation"]
    if ahead.empty:
        return f"{story}. No agent did better than {mark}."
    return f"{story}. The best passed {mark} in generation {ahead.iloc[0]}."
