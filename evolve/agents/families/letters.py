"""The families `classic` and `letters`, which see only how often the candidates have each letter.

Every legal guess is an option, and its columns are in `engine/letters.py`. A table of them all
would be slow, so the trie finds each agent's best, and a table is made only to explain a choice.
"""

from collections.abc import Sequence

import numpy as np

from evolve.agents.families.own_features import OwnFeatures, own_features
from evolve.agents.genomes.genes import Gene
from evolve.agents.genomes.keys import Space
from evolve.agents.genomes.linear import COMMIT_THRESHOLD, COMMIT_TURN, Linear, weight_genes
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats, Ints, WordIds
from evolve.engine import letters
from evolve.engine.buckets import flagged
from evolve.engine.compiling import inner
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph
from evolve.engine.letter_trie import choose_by_letters, trie_of
from evolve.engine.lexicon import Lexicon
from evolve.engine.own_values import OwnValues, count_own, write_own
from evolve.engine.policy import Policy, WeightedPolicy, Weights
from evolve.engine.positions import At, Frontier, candidates_of, listed_in, options_in
from evolve.engine.primitives import empty
from evolve.engine.tables import Table, describer
from evolve.engine.threads import Room
from evolve.games.game import Game
from evolve.games.rules import MAX_TURNS, WORDLE

_CLASSIC = {
    "positional_frequency": (-0.5, 1),
    "letter_frequency": (-0.5, 1),
    "split_seeking": (0, 2),
    "unique_letters": (-1, 1),
    "answer_bias": (-0.1, 0.3),
    "common_word_bias": (0, 0.2),
}
_MORE = {"slot_split_seeking": (0, 2), "second_copy_split_seeking": (0, 2), "win_chance": (0, 2)}


class Letters(Linear):
    """Weights for the letter features, and two genes that say when to commit."""

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        self._own = own_features(space, code, game)
        genes = self._own.genes_after(
            self.usual_genes(space.family, game.rules.turns), letters.NAMES
        )
        super().__init__(space, code, game, genes, (*letters.NAMES, *self._own.names))

    @staticmethod
    def usual_genes(family: str, turns: int = WORDLE.turns) -> Sequence[Gene]:
        """`letters` has three more than `classic`."""
        turn = Gene(COMMIT_TURN, 1, turns, limits=(1, MAX_TURNS), inert=turns, is_whole=True)
        classic = (*weight_genes(_CLASSIC), COMMIT_THRESHOLD, turn)
        return classic if family == "classic" else (*classic, *weight_genes(_MORE))

    def make_policy(self, lexicon: Lexicon, weights: Weights, genomes: Floats) -> Policy:
        """Return the policy."""
        return LetterPolicy(lexicon, weights, self._own)


class LetterPolicy(WeightedPolicy):
    """Hands the walk its choices."""

    def __init__(self, lexicon: Lexicon, weights: Weights, own: OwnFeatures) -> None:
        self.terms = (*letters.NAMES, *own.names)
        self._own = own
        super().__init__(lexicon, weights, own.scope if own.names else None)
        self.team = self.team._replace(weights=self.weights[..., :0].copy())

    def whole_weights(self, scaled: Floats) -> Floats:
        """Commonness is scaled to 0..1."""
        return np.rint(scaled / [*letters.DIVISORS, *(1 for _ in self._own.names)])

    def units(self, frontier: Frontier) -> Floats:
        """Return the features' denominator."""
        return letters.denominators(self.lexicon, frontier.sizes())

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Search the trie."""
        given = (trie_of(self.lexicon), self.words, self.weights[0, :, 0].astype(np.int64))
        guesses = np.empty(len(stalled.agents), np.int64)

        def search(part: Frontier, own: OwnValues | None, threads: int) -> None:
            self.share(
                choose_by_letters, *given, own, part.dealt(threads), guesses, threads=threads
            )

        self._own.measure(self, stalled, search, threads)
        return guesses

    def describe(self, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Add a row for every guess."""

        def add(part: Frontier, own: OwnValues | None, threads: int) -> None:
            given = (letters.spellings_of(self.lexicon), own)
            self.share(_describe, given, self.words, graph, part, threads=threads)

        self._own.measure(self, frontier, add, threads)


@inner
def _letter_table(
    given: tuple[letters.Spellings, OwnValues | None],
    words: Words,
    at: At,
    members: WordIds,
    room: Room,
) -> Table:
    spellings, own = given
    guesses = listed_in(at, members) if at["listed"] else options_in(words, at, members, room)
    candidates = candidates_of(at, members)
    is_candidate = flagged(words, candidates, room)
    counts = letters.count_letters(spellings, candidates, room)
    values = empty(room, (len(guesses), letters.FEATURES + count_own(own)), np.float64)
    for row, guess in enumerate(guesses):
        letters.measure_letters(spellings, counts, guess, is_candidate[guess], values[row])
    write_own(own, at, guesses, values.T)
    return guesses, values


_describe = describer(_letter_table)
