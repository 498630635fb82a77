"""The genes that can do nothing in a run's games. They only drift, so they are no finding."""

import pandas as pd

from evolve.agents.families.buckets import KNOTS
from evolve.agents.genomes.aspects import stem_of
from evolve.agents.usercode.functions import is_reference
from evolve.games.game import Game, built_in_game
from evolve.games.openers import forced_word
from evolve.notices import collecting_notices
from evolve.runs.building.curriculum import table_game
from evolve.runs.settings.experiment import Experiment

_OF_REPEATED_LETTERS = ("unique_letters", "second_copy_split_seeking")
_FOR_CANDIDATES = ("answer_bias", "commit_threshold", "commit_turn")


def idle_genes(experiment: Experiment, own_game: Game, genes: pd.DataFrame) -> list[str]:
    """Name those of a built-in family's `genes`, given the experiment with its files' paths."""
    if is_reference(experiment.family):
        return []
    games = _training_games(experiment) or [own_game]
    openers = [table.opener or experiment.opener for table in experiment.games]
    always_forced = all(map(forced_word, openers or [experiment.opener]))
    idle = []
    for name, first_turn in genes["phase"].items():
        is_forced = str(name).startswith("opener_") and always_forced
        is_too_late = first_turn is not None and first_turn > experiment.rules.turns
        if is_forced or is_too_late or all(_does_nothing(str(name), game) for game in games):
            idle.append(str(name))
    return idle


def _training_games(experiment: Experiment) -> list[Game]:
    """Suites and seasons have the words of the lists "nyt", which stand for them here."""
    with collecting_notices():  # they are kept with the run already
        return [
            built_in_game("nyt")
            if table.suite or table.seasons
            else table_game(experiment, table).load_game()
            for table in experiment.games
        ]


def _does_nothing(gene: str, game: Game) -> bool:
    """Say whether a gene acts on something that is the same for every guess."""
    stem = stem_of(gene)
    if stem.endswith("common_word_bias"):
        return not game.has_frequencies
    if stem in _OF_REPEATED_LETTERS:
        return all(len(set(game.script.letters(word))) == game.length for word in game.guesses)
    if "_rise_to_" in gene:
        end = gene.rpartition("_")[2]
        start = max(knot for knot in KNOTS if end == "all" or knot < int(end))
        return start >= len(game.answers)
    if len(game.answers) < len(game.guesses):
        return False
    # On the first turn every guess is a candidate, and on the last only candidates are played.
    plays_only_candidates = game.rules.consistent or game.rules.turns <= 2
    if stem.endswith("win_bonus"):
        return not game.weights and (plays_only_candidates or gene.startswith("opener_"))
    return plays_only_candidates and stem.endswith(_FOR_CANDIDATES)
