"""What the page says of solvers and runs, in words."""

from collections.abc import Mapping
from typing import Any

from evolve.analysis.frames.run_frames import Run
from evolve.analysis.run_overview import score_groups
from evolve.play.hint_text import percent
from evolve.runs.settings.experiment import Experiment
from evolve.wordle.game import LIVE
from evolve.wordle.rules import COUNTS

FAMILIES = {
    "classic": "Eight genes, which see only the letters of the words that are left.",
    "letters": "Like classic, with three more genes about letters.",
    "overlap": "Sees only letter counts, and how far two letters ask the same question.",
    "partition": "Weights on how many groups a guess sorts the words into, and how large.",
    "curve": "A cost for each size of group that a guess can leave.",
    "phased": "Like curve, with its own costs for each stage of the game.",
    "clues": "Like phased, with a factor for how many greens and yellows make each group.",
    "odds": "For the live lists: it weighs how likely the words in each group are.",
    "contents": "Like curve, and it also sees the letters within each group.",
    "formula": "A formula for what a group of words costs, which you can read.",
}
SOLVERS = {
    "champion": "Evolved on the original answers, where it equals the proven optimum.",
    "general": "Evolved on many other word lists, to do well on lists that it never saw.",
    "formula": "An evolved formula that is short enough to read.",
    "live": "Evolved for the daily game: it weighs how likely each word is.",
    "hard-safe": "Evolved for hard mode, in which it never loses on the original answers.",
    "hard": "Evolved for the fewest guesses in hard mode, though it loses a few games.",
    "mastermind": "Evolved for Mastermind with six colours, and not for words.",
    "mastermind-4x7": "Evolved for Mastermind with seven colours, and not for words.",
    "human": "Evolved to cope with the odd words that people choose, too.",
    **{
        name: f"The champion of its family. {FAMILIES[name]}"
        for name in ("classic", "letters", "overlap", "partition", "curve", "phased")
    },
    "entropy": "The usual yardstick: it plays the guess whose colours tell the most.",
    "expected-size": "Plays the guess that leaves the fewest words on average.",
    "most-parts": "Plays the guess that sorts the words into the most groups.",
    "minimax": "Plays the guess whose worst outcome leaves the fewest words.",
    "frequency": "Opens with SOARE, then plays the most common word that fits.",
    "random": "Plays a random answer that fits.",
    "random-legal": "Plays a random word that fits, not knowing the answer list.",
    "random-finalist": "Plays a random one of the 40 most promising guesses.",
    "search": "Tries promising guesses to the end of every game. The strongest, and the slowest.",
}
OF_A_RUN = "The champion of one of your runs."


def _is_weighted(experiment: Experiment) -> bool:
    return bool(experiment.weights) or experiment.lists == LIVE


def setup(experiment: Experiment) -> str:
    """Return how a run searches."""
    parts = [experiment.family, f"{experiment.population} agents", f"seed {experiment.seed}"]
    if experiment.algorithm != "ga":
        parts.append(experiment.algorithm)
    return experiment.rules.titled(", ".join(parts))


def game(experiment: Experiment) -> str:
    """Return what a run's agents play."""
    if experiment.games:
        return "Trains on several games; the figures of agents are over those games."
    own = experiment.answers or experiment.guesses
    words = "your own word list" if own else f"the {experiment.lists or 'original'} answers"
    if experiment.sample:
        words = f"{experiment.sample:,} words drawn afresh in each generation from {words}"
    parts = [words]
    if _is_weighted(experiment):
        parts.append("weighted by how likely each is")
    if experiment.rules.hard:
        parts.append("in hard mode")
    if experiment.rules.feedback == COUNTS:
        parts.append("with counts only (so a row's colours are sorted, and belong to no slot)")
    if experiment.boss is not None:
        parts.append(f"against the lazy boss, exponent {experiment.boss}")
    if experiment.holdout:
        parts.append(f"with {experiment.holdout:.0%} held out")
    if experiment.human_share:
        parts.append(f"and {experiment.human_share:.0%} of the fitness is on human-style words")
    return f"Trains on {', '.join(parts)}."


def outcome(run: Run) -> str | None:
    """Return how a run's champion compares with entropy, once it has one."""
    if "champion" not in run.summary:
        return None
    caption = next(iter(score_groups(run)))
    champion = run.summary["champion"]
    entropy = run.summary["baseline"]
    standing = _standing(champion["mean"] - entropy["mean"])
    losses = _losses(champion, run.experiment)
    return (
        f"{caption}: the champion, agent {run.champion.provenance['agent']}, needs "
        f"{champion['mean']:.4f} guesses a game, {standing} "
        f"entropy's {entropy['mean']:.4f}. It opens with "
        f"{run.script.capitals(champion['opener'])} and {losses}."
    )


def _standing(gap: float) -> str:
    if gap > 0:
        return f"{gap:.4f} worse than"
    if gap < 0:
        return f"{-gap:.4f} better than"
    return "level with"


def _losses(score: Mapping[str, Any], experiment: Experiment) -> str:
    if not score["losses"]:
        return "never loses"
    if _is_weighted(experiment) or experiment.boss is not None:  # then losses are no whole count
        return f"can expect to lose {percent(1 - score['solve_rate'])} of its games"
    return f"loses {score['losses']:,} of {score['games']:,} games"


def fates(run: Run) -> str:
    """Return what the colours of a run's agents mean, in its algorithm's words."""
    sentences = [f"{fate.capitalize()}: it {meaning}." for fate, meaning in run.fates.items()]
    return " ".join([*sentences, "Immigrant: it is new and random."])
