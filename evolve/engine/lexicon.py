"""A game's words as the arrays that kernels read."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, lru_cache, wraps
from itertools import repeat
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np

from evolve.arrays import Floats, Ints, Unsigned, WordIds
from evolve.engine.feedback import Packed, Words
from evolve.engine.pattern_table import Patterns, PatternTable
from evolve.engine.positions import Frontier, Position, write_options
from evolve.engine.threads import Room, empty_room
from evolve.games.feedback import Clue
from evolve.games.frequency import commonness
from evolve.games.game import Game
from evolve.games.rules import HardRule
from evolve.games.words import MAX_LENGTH

_ROOM = 2**27  # bytes, and then so many for each legal guess, and for each column of each
_ROOM_A_WORD = 8192
_ROOM_A_VALUE = 64

Function = TypeVar("Function", bound=Callable[..., Any])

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
        # All that a position's records depend on, whoever made them. Weights order the words.
        self.scope = (self.table_key, game.script, game.digest if game.weights else None)
        self.letters = self.table.letters  # codes, by word and slot
        padded = np.pad(self.letters, ((0, 0), (0, MAX_LENGTH - self.length)))
        self.packed: Unsigned = padded.view("<u8").ravel().astype(Packed)
        self.everything: WordIds = np.arange(len(game.guesses), dtype=np.uint16)
        # Words that weigh nothing are candidates only when no other fits, and then all alike.
        self.word_weights: Ints | None = np.maximum(game.weights, 1) if game.weights else None
        self.is_answer = np.isin(self.everything, self.ids(game.answers))
        self.root = self.position(self.heaviest_first(self.everything))
        self.answers = self.root.candidates
        self.derived: dict[Hashable, Any] = {}  # see `kept_with_lexicon`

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
        if self.word_weights is None:
            return words
        return words[np.argsort(-self.word_weights[words], kind="stable")]

    def chances(self, words: WordIds) -> Floats:
        """Return each word's share of their weight."""
        weights = np.ones(len(words)) if self.word_weights is None else self.word_weights[words]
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

    def kernel_words(self, probe_pool: int | None = None) -> Words:
        """Return the game for a solver that takes its probes from so many words, or from all."""
        in_pool = np.full(len(self.everything), probe_pool is None)
        if probe_pool is not None:
            in_pool[self._by_letter_coverage[:probe_pool]] = True
        rules = self.game.rules
        return Words(
            everything=self.everything,
            packed=self.packed,
            length=self.length,
            patterns=len(self.table.as_tiles),
            counts=self.table.counts,
            in_pool=in_pool,
            turns=rules.turns,
            hard=rules.hard,
            consistent=rules.consistent,
        )

    def kernel_patterns(self, hidden: WordIds, *, weighted: bool = True) -> Patterns:
        """Return the feedback for positions whose candidates are among `hidden`."""
        return Patterns(*self.table.covering(hidden), self.word_weights if weighted else None)

    def room(self, columns: int = 0) -> Room:
        """Return enough room for any kernel, even if it measures so many columns of every guess."""
        return empty_room(_ROOM + len(self.everything) * (_ROOM_A_WORD + columns * _ROOM_A_VALUE))

    def position(self, fitting: WordIds, clues: Sequence[Clue] = ()) -> Position:
        """Return the position after some clues, given the words that fit them, heaviest first.

        Its candidates are the answers among those or, if there is none, all of them.
        """
        is_candidate = self.is_answer[fitting] | (not self.is_answer[fitting].any())
        greens = required = 0
        if self.game.rules.hard:
            rule = HardRule.after(clues, self.game.script)
            greens = sum(self._codes[letter] << 8 * slot for slot, letter in rule.greens.items())
            required = int.from_bytes(np.sort(self.encode(rule.required.elements())).tobytes())
        candidates = fitting[is_candidate]
        others = fitting[~is_candidate]
        return Position(len(clues) + 1, candidates, others, greens, required, tuple(clues))

    def allows_every_word(self, position: Position, words: Words) -> bool:
        """Say, without listing them, whether all legal guesses are surely options."""
        return not (position.required or words.consistent) and bool(words.in_pool.all())

    def options(self, position: Position, words: Words, *, commit: bool = False) -> WordIds:
        """Return the guesses that may be played, in the order of the tie rule."""
        options = np.empty_like(self.everything)
        frontier = Frontier.at(position, commit=commit)
        return options[: write_options(words, frontier, options, self.room())]

    @cached_property
    def _by_letter_coverage(self) -> WordIds:
        """The words with the most distinct, and then the most frequent, letters come first."""
        has = np.zeros((len(self.letters), len(self._codes) + 1), dtype=np.int64)
        has[self.everything[:, None], self.letters] = 1
        coverage = has @ has[self.answers].sum(axis=0)
        distinct_letters = has.sum(axis=1)
        order: Ints = np.lexsort((-coverage, -distinct_letters))
        return self.everything[order]


def kept_with_lexicon(function: Function) -> Function:
    """Cache a function of a lexicon. Any other cache would keep that alive, and its large table."""

    @wraps(function)
    def cached(lexicon: Lexicon, *others: Hashable) -> Any:
        key = (function, *others)
        if key not in lexicon.derived:
            lexicon.derived[key] = function(lexicon, *others)
        return lexicon.derived[key]

    return cast("Function", cached)


@lru_cache(maxsize=4)
def lexicon_of(game: Game) -> Lexicon:
    """Return the lexicon that everything playing `game` shares. Other rules have another."""
    return Lexicon(game)
