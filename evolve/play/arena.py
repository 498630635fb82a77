"""A whole population playing one word."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from evolve.analysis.frames.run_frames import Run
from evolve.engine.playing import grow_trees
from evolve.games.feedback import Clue


class Arena(NamedTuple):
    """A word, and how each of some agents played it."""

    word: str
    boards: list[list[Clue]]
    texts: list[dict[str, str]]  # each agent's genes that are text, such as a formula


def arena(run: Run, generation: int, places: Sequence[int], word: str | None) -> Arena:
    """Have the agents at some `places` in a generation play a word.

    Without a word, an answer is drawn, which is always the same for that run and generation.
    """
    experiment = run.located_experiment()
    (stored,) = run.read([generation])
    assembly = run.assembly()
    task = assembly.curriculum.training[0]
    lexicon = task.lexicon
    game = lexicon.game
    if word is None:
        word = random.Random(f"arena {experiment.seed} {generation}").choice(game.answers)
    word = game.word(word, "the word")
    representation = assembly.representation
    genomes = [stored.genomes[place] for place in places]
    team = representation.policy(lexicon, genomes)
    trees = grow_trees(assembly.objective.as_played(team, task), lexicon.ids([word]))
    boards = []
    for tree in trees:
        path = tree.paths[0][: game.rules.turns]
        boards.append([game.clue(game.guesses[guess], word) for guess in path])
    texts = []
    for genome in genomes:
        genes = representation.describe(genome)
        texts.append({name: gene for name, gene in genes.items() if isinstance(gene, str)})
    return Arena(word, boards, texts)
