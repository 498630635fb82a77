"""A game's words as the arrays that kernels read."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import repeat
from weakref import WeakValueDictionary

import numpy as np

from evolve.arrays import Floats, Ints, Unsigned, WordIds
from evolve.engine.feedback import Packed, keep_legal
from evolve.engine.kernels.words import Words
from evolve.engine.pattern_table import PatternTable
from evolve.engine.positions import Position
from evolve.games.frequency import commonness
from evolve.games.game import Game
from evolve.games.hard_mode import HardRule
from evolve.games.words import MAX_LENGTH

_tables = WeakValueDictionary[tuple[str, str], PatternTable]()  # by `table_key`


class Lexicon:
    """The legal guesses, numbered alphabetically, with their letters and feedback."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.length = game.length
        self.pattern_count: int = 3**self.length
        self._codes = {letter: code for code, letter in enumerate(game.alphabet, start=1)}
        self.table_key = (game.guesses_digest, game.rules.feedback)  # all that feedback depends on
        self.table = self._shared_table()
        self.letters = self.table.letters  # codes, by word and slot
        padded = np.pad(self.letters, ((0, 0), (0, MAX_LENGTH - self.length)))
        self.packed: Unsigned = padded.view("<u8").ravel().astype(Packed)
        self.everything: WordIds = np.arange(len(game.guesses), dtype=np.uint16)
        # Words that weigh nothing are candidates only when no other fits, and then all alike.
        self.weights: Ints | None = np.maximum(game.weights, 1) if game.weights else None
        self.answers = self.heaviest_first(self.ids(game.answers))
        self.is_answer = np.isin(self.everything, self.answers)

    def _shared_table(self) -> PatternTable:
        """Return the table of any living game with the same `table_key`, or else a new one."""
        game = self.game
        table = _tables.get(self.table_key)
        if table is None:
            codes = self.encode(game.script.letters("".join(game.guesses)))
            table = PatternTable(codes.reshape(-1, self.length), game.rules.feedback)
            _tables[self.table_key] = table
        return table

    def heaviest_first(self, words: WordIds) -> WordIds:
        """Return alphabetical words in the order that candidates are kept in."""
        if self.weights is None:
            return words
        return words[np.argsort(-self.weights[words], kind="stable")]

    def chances(self, words: WordIds) -> Floats:
        """Return each word's share of their weight."""
        weights = np.ones(len(words)) if self.weights is None else self.weights[words]
        chances: Floats = weights / weights.sum()
        return chances

    def encode(self, letters: Iterable[str]) -> Unsigned:
        """Return letters as codes from 1; a letter that no legal guess has is 0."""
        return np.fromiter(map(self._codes.get, letters, repeat(0)), np.uint8)

    def ids(self, words: Iterable[str]) -> WordIds:
        """Return the numbers of legal guesses."""
        return np.fromiter(map(self.game.index.__getitem__, words), np.uint16)

    def words(self, ids: WordIds | Ints) -> list[str]:
        """Return the words that numbers stand for."""
        return [self.game.guesses[word] for word in ids.tolist()]

    @cached_property
    def commonness(self) -> Ints:
        """Zipf frequencies in hundredths."""
        return commonness(self.game)

    def patterns(self, hidden: WordIds, guesses: WordIds) -> Unsigned:
        """Compute the feedback patterns, with a row for each hidden word."""
        return self.table.compute(hidden, self.letters.take(guesses, axis=0))

    def patterns_of(self, guess: str, hidden: WordIds) -> Unsigned:
        """Compute the feedback patterns of one guess, which need not be a legal one."""
        return self.table.compute(hidden, self.encode(self.game.script.letters(guess))[None])[:, 0]

    def kernel_words(
        self, hidden: WordIds, probe_pool: int | None = None, *, weighted: bool = True
    ) -> Words:
        """Return what a kernel needs to rank guesses where the candidates are among `hidden`."""
        in_pool = np.full(len(self.everything), probe_pool is None)
        if probe_pool is not None:
            in_pool[self.probe_pool(probe_pool)] = True
        weights = self.weights if weighted else None
        table, row_of = self.table.covering(hidden)
        return Words(self.packed, self.length, self.table.lookup, table, row_of, in_pool, weights)

    def pack_rule(self, rule: HardRule) -> tuple[int, int]:
        """Return a hard-mode rule as a position holds it."""
        greens = sum(self._codes[letter] << 8 * slot for slot, letter in rule.greens.items())
        required = np.sort(self.encode(rule.required.elements()))
        return greens, int.from_bytes(required.tobytes())

    def legal(self, pool: WordIds, greens: int, required: int) -> WordIds:
        """Return the words of `pool` that obey a hard-mode rule."""
        if not required:
            return pool
        kept = np.empty_like(pool)
        count = keep_legal(self.packed, pool, Packed(greens), Packed(required), kept)
        return kept[:count]

    def options(self, position: Position, pool: WordIds | None) -> WordIds:
        """Return the candidates, and then any legal probes of `pool`.

        That is the order of the *tie rule*: of guesses that score the same, the first is played.
        """
        if pool is None:
            return position.candidates
        legal = self.legal(pool, position.greens, position.required)
        return np.concatenate([position.candidates, legal[~np.isin(legal, position.candidates)]])

    def probe_pool(self, size: int | None) -> WordIds:
        """Return the `size` words with the most distinct, then the most frequent, letters."""
        if size is None or size >= len(self.everything):
            return self.everything
        return np.sort(self._by_letter_coverage[:size])

    @cached_property
    def _by_letter_coverage(self) -> WordIds:
        has = np.zeros((len(self.letters), len(self._codes) + 1), dtype=np.int64)
        has[self.everything[:, None], self.letters] = 1
        coverage = has @ has[self.answers].sum(axis=0)
        distinct_letters = has.sum(axis=1)
        return self.everything[np.lexsort((-coverage, -distinct_letters))]


@lru_cache(maxsize=4)
def lexicon_of(game: Game) -> Lexicon:
    """Return the lexicon that everything playing `game` shares. Other rules have another."""
    return Lexicon(game)
