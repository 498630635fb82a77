"""A whole population playing one word."""

import random

from evolve.analysis.run import Run
from evolve.arrays import Floats
from evolve.engine.lexicon import lexicon_of
from evolve.engine.walk import grow_trees
from evolve.solvers.families import find_family
from evolve.solvers.lookup import with_opener
from evolve.wordle.feedback import MAX_TURNS, Clue, feedback
from evolve.wordle.targets import held_out


def arena(
    run: Run, genomes: Floats, word: str | None, generation: int
) -> tuple[str, list[list[Clue]]]:
    """Return the word, by default one that changes with the generation, and each genome's rows."""
    experiment = run.experiment
    game = run.game.without_answers(held_out(run.game, experiment.holdout, experiment.seed))
    if word is None:
        word = random.Random(f"arena {experiment.seed} {generation}").choice(game.answers)
    word, lexicon = game.word(word, "the word"), lexicon_of(game)
    family = find_family(experiment.family, experiment.features, game)
    team = with_opener(family.policy(lexicon, genomes, experiment.probe_pool), experiment.opener)
    paths = (tree.paths[0][:MAX_TURNS] for tree in grow_trees(team, lexicon.ids([word])))
    guessed = ([game.guesses[guess] for guess in path] for path in paths)
    return word, [[Clue(guess, feedback(guess, word)) for guess in path] for path in guessed]
