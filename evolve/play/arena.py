"""A whole population playing one word."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from evolve.analysis.frames.run_frames import Run
from evolve.engine.walk import grow_trees
from evolve.wordle.feedback import MAX_TURNS, Clue


class Arena(NamedTuple):
    """A word, and for some agents their rows and those of their genes that are text."""

    word: str
    boards: list[list[Clue]]
    texts: list[dict[str, str]]


def arena(run: Run, generation: int, places: Sequence[int], word: str | None) -> Arena:
    """Play a word, by default one that changes with the generation."""
    experiment, (stored,) = run.located_experiment(), run.read([generation])
    problem = run.problem()
    lexicon = problem.curriculum.training[0].lexicon
    game = lexicon.game
    if word is None:
        word = random.Random(f"arena {experiment.seed} {generation}").choice(game.answers)
    word = game.word(word, "the word")
    representation = problem.representation
    genomes = [stored.genomes[place] for place in places]
    team = representation.policy(lexicon, genomes)
    trees = grow_trees(team.opening_with(experiment.opener), lexicon.ids([word]))
    guessed = ([game.guesses[guess] for guess in tree.paths[0][:MAX_TURNS]] for tree in trees)
    return Arena(
        word,
        [[game.clue(guess, word) for guess in path] for path in guessed],
        [
            {name: gene for name, gene in genes.items() if isinstance(gene, str)}
            for genes in map(representation.describe, genomes)
        ],
    )
