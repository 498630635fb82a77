"""What the page says of a run. Every sentence follows from its algorithm, objective and rules."""

from collections.abc import Mapping
from typing import Any

from evolve.analysis.frames.run_frames import Run
from evolve.analysis.reports.run_methods import listed, series_of
from evolve.analysis.run_overview import qualified_verdict
from evolve.analysis.run_story import fitness_meaning, has_human_share, unusual_entropy
from evolve.games.openers import opening
from evolve.games.rules import COUNTS
from evolve.play.hint_text import percent
from evolve.runs.settings.experiment import Experiment, GameTable
from evolve.search.agents import DEAD


def setup(experiment: Experiment) -> str:
    """Return how a run searches."""
    parts = [
        f"family {experiment.family}",
        f"algorithm {experiment.algorithm}",
        f"{experiment.population:,} agents",
        f"seed {experiment.seed}",
    ]
    return ", ".join(parts)


def game_name(experiment: Experiment) -> str:
    """Return a few words for the game on which a run's champion is scored."""
    name = "own lists" if has_own_lists(experiment) else experiment.lists or "original"
    if experiment.boss is not None:
        name += f", boss {experiment.boss:g}"
    if experiment.opener:
        name += f", opening with {opening(experiment.opener, experiment.script)}"
    if experiment.looks_ahead:
        name += f", looking ahead with {experiment.look_ahead:,} guesses"
    return experiment.rules.titled(name)


def has_own_lists(experiment: Experiment) -> bool:
    """Say whether a run plays words of the user's."""
    return bool(experiment.answers or experiment.guesses or experiment.weights)


def plays_human_targets(run: Run) -> bool:
    """Say whether its agents play human-style words, for the fitness or for any other measure."""
    return "human_mean" in run.references["entropy"]


def training(run: Run) -> str:
    """Return what a run's agents play, with what shows only once it has begun."""
    sentences = [game(run.experiment)]
    if run.varying_targets:
        sentences.append(f"Each generation plays {run.varying_targets}.")
    if plays_human_targets(run):
        sentences.append("Each seed draws its own human-style words for its agents to play.")
    return " ".join(sentences)


def game(experiment: Experiment) -> str:
    """Return what a run's settings say that its agents play."""
    if experiment.games:
        names = listed([_table_name(table) for table in experiment.games])
        return f"Trains on several games: {names}. The figures of agents are over those games."
    words = f"the {experiment.lists or 'original'} answers"
    if has_own_lists(experiment):
        words = "your own word list"
    parts = [words]
    if experiment.is_weighted:
        parts.append("weighted by how likely each is")
    if experiment.rules.hard:
        parts.append("in hard mode")
    if experiment.rules.consistent:
        parts.append("with only guesses that fit every clue")
    if experiment.boss is not None:
        parts.append(f"against the lazy boss, exponent {experiment.boss}")
    if held_out := experiment.holdout + experiment.validation_share:
        parts.append(f"with {held_out:.0%} held out")
    if has_human_share(experiment):
        parts.append(f"and {experiment.human_share:.0%} of the fitness is on human-style words")
    sentences = [f"Trains on {', '.join(parts)}."]
    if experiment.rules.feedback == COUNTS:
        sentences.append(
            "A guess is told only how many tiles are in place and how many are elsewhere. "
            "The round pegs show those counts, and belong to no slot."
        )
    return " ".join(sentences)


def outcome(run: Run) -> str:
    """Return how a run's champion compares with entropy, in the words of its report."""
    champion = run.summary["champion"]
    opener = run.script.capitals(champion["opener"])
    play = f"It opens with {opener} and {_losses(champion, run.experiment)}."
    sentences = [*qualified_verdict(run), play]
    if run.experiment.validates:
        sentences.append("It was chosen on the validation words, so it need not be the fittest.")
    return " ".join(sentences)


def fates(run: Run) -> str:
    """Return what the colours of a run's agents mean, in its algorithm's words."""
    sentences = [f"{fate.capitalize()}: it {meaning}." for fate, meaning in run.fates.items()]
    if not sentences:
        sentences.append(f"Its algorithm does not say what a fate means; {DEAD} is the default.")
    return " ".join(sentences)


def of_the_dashboard(run: Run) -> dict[str, Any]:
    """Return the other words around a run's charts and tables."""
    experiment = run.experiment
    cautions = [_luck(run), unusual_entropy(experiment, run.script)]
    return {
        "fitness": f"{fitness_meaning(experiment)} Lower is better.",
        "score": f"Mean guesses count a lost game as {run.rules.loss_cost}.",
        "cautions": " ".join(filter(None, cautions)),
        "leader": "the fittest on these words" if run.varying_targets else "the fittest here",
        "fates": run.fates,
        "steps": run.steps,
    }


def _luck(run: Run) -> str | None:
    if not run.varying_targets:
        return None
    return (
        f"Each generation plays {run.varying_targets}, so these scores are partly luck and can "
        "look better than they are. Entropy and the champion are scored on all the words."
    )


def _table_name(table: GameTable) -> str:
    return series_of(table) or table.name or table.lists or "an unnamed game"


def _losses(score: Mapping[str, Any], experiment: Experiment) -> str:
    if not score["losses"]:
        return "never loses"
    if experiment.is_weighted or experiment.boss is not None:  # then losses are no whole count
        return f"can expect to lose {percent(1 - score['solve_rate'])} of its games"
    return f"loses {score['losses']:,} of {score['games']:,} games"
