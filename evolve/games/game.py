"""A game: its answers, its legal guesses and its rules."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from evolve.errors import EvolveError, unknown
from evolve.games.feedback import Clue
from evolve.games.history import History
from evolve.games.languages import wordfreq_code
from evolve.games.relatives import MOST_CODES, RELATIVE_NAMES, find_relative, words_of_relative
from evolve.games.rules import COUNTS, WORDLE, Rules
from evolve.games.words import Script, letters_of

LIVE = "live"
UNUSED = "unused"  # the lists "nyt", less the answers so far
DAILY = (LIVE, UNUSED)  # the lists that follow from a history
DICTIONARY = "dictionary"  # every one of the original guesses may be the answer
LISTS = {
    "original": ("answers-2315.txt", "guesses-12972.txt"),
    "nyt": ("answers-2309.txt", "guesses-14855.txt"),
}
NO_FREQUENCIES = "words of digits, signs or a language that wordfreq lacks have no frequencies"
ACCENT_ADVICE = "; if accents do not count in your game, add --ignore-accents"
DIGIT_ADVICE = "; for a game of digits, name its lists, such as mastermind-4x6"
_MOST_PAIRS_WITH_TILES = 400_000_000  # of up to two bytes each; counts take one
MAX_LETTERS = 255  # the engine gives a letter one byte


@dataclass(frozen=True)
class Game:
    """Sorted answers, sorted legal guesses (answers included) and the rules. See `load_game`."""

    answers: tuple[str, ...] = field(repr=False, hash=False)
    guesses: tuple[str, ...] = field(repr=False, hash=False)
    rules: Rules = WORDLE
    language: str = "en"
    weights: tuple[int, ...] | None = field(default=None, repr=False, hash=False)  # by legal guess
    history: History | None = field(default=None, repr=False, compare=False)  # of daily lists
    ignore_accents: bool = field(default=False, repr=False)
    symbols: str = field(default="", repr=False)  # see `Script`
    made_from: str | None = field(default=None, repr=False, compare=False)  # a relative's name
    # The user's own numbers, before they were made whole.
    given_weights: dict[str, Decimal] | None = field(default=None, repr=False, compare=False)

    @property
    def hard(self) -> bool:
        """Whether it is played in hard mode."""
        return self.rules.hard

    @cached_property
    def script(self) -> Script:
        """How its words are written."""
        return Script(self.language, self.ignore_accents, self.symbols)

    @property
    def length(self) -> int:
        """The number of letters in a word."""
        return len(self.script.letters(self.answers[0]))

    @cached_property
    def _guess_facts(self) -> "_GuessFacts":
        return _facts_about(self.guesses, self.script)

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The letters that the guesses use, sorted."""
        return self._guess_facts.alphabet

    @property
    def index(self) -> dict[str, int]:
        """Each legal guess's place in `guesses`."""
        return self._guess_facts.places

    @cached_property
    def digest(self) -> str:
        """A hash of both lists, and of any weights."""
        parts = (*self.answers, "|", *self.guesses, *map(str, self.weights or ()))
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()

    @property
    def guesses_digest(self) -> str:
        """A hash of the legal guesses' tiles."""
        return self._guess_facts.digest

    @property
    def lists(self) -> str | None:
        """The name of the built-in lists that these are, if they are."""
        if self.history is not None:
            return LIVE if self.weights else UNUSED
        if self.weights:
            return None
        for name in [self.made_from] if self.made_from else [*LISTS, DICTIONARY]:
            built_in = built_in_game(name)
            if self.answers == built_in.answers and self.guesses == built_in.guesses:
                return name
        return None

    @property
    def has_letters(self) -> bool:
        """Whether its words are of a language, and not numbers or the like."""
        return any(letter[0].isalpha() for letter in self.alphabet)

    @property
    def has_frequencies(self) -> bool:
        """Whether wordfreq says how common its words are."""
        return self.has_letters and wordfreq_code(self.language) is not None

    @property
    def is_like_wordle(self) -> bool:
        """Whether it has words and tiles, as had the games on which most champions evolved."""
        return self.has_letters and self.rules.feedback != COUNTS

    def weight(self, word: str) -> int:
        """Return how likely a legal guess is to be hidden, beside others: 0 if it cannot be."""
        if word not in self.index:
            word = self.word(word, "the word")
        if self.weights:
            return self.weights[self.index[word]]
        return 1 if word in self._answer_set else 0

    @cached_property
    def _answer_set(self) -> frozenset[str]:
        return frozenset(self.answers)

    def spelling(self, text: str, role: str = "the guess") -> str:
        """Return typed text as a word of the right length, on the lists or not."""
        word = self.script.normalise(str(text) if isinstance(text, int) else text)
        self._check_symbols(word, role)
        if word[:1].isdigit() and word[0] not in self.symbols:
            raise EvolveError(
                f"{word[:40]!r} is not a word: {word[0]!r} is not a letter{DIGIT_ADVICE}"
            )
        length = len(self.script.letters(word))
        if length != self.length:
            raise EvolveError(f"{role} {word[:40]!r} has {length} letters, not {self.length}")
        folded = self.script.folded(word)
        if folded in self._guess_facts.spellings:
            return self._guess_facts.spellings[folded]
        return folded if folded in self.index else word

    def _check_symbols(self, word: str, role: str) -> None:
        """Refuse a symbol that the game lacks: it would pass for a miss, and so mislead."""
        tiles = self._every_tile
        for symbol in self.script.folded(word):
            if tiles and symbol not in tiles and (self.symbols or symbol.isalpha()):
                raise EvolveError(
                    f"{role} {word[:40]!r} has {symbol!r}, but this game has only "
                    f"{_listed(tiles)}{self.accent_advice(word)}"
                )

    @cached_property
    def _every_tile(self) -> str:
        """Its tiles, or nothing if it may have letters that its words do not show."""
        used = "".join(self.alphabet)
        has_every_code = len(self.guesses) == len(self.alphabet) ** self.length
        if self.lists or has_every_code:
            return used
        named = self.script.folded(self.symbols)
        return named if set(used) <= set(named) else ""

    def word(self, text: str, role: str = "the guess") -> str:
        """Return typed text as a legal guess, or say why it is not one."""
        word = self.spelling(text, role)
        if word not in self.index:
            raise EvolveError(f"{role} {word!r} is not in the word list{self.accent_advice(word)}")
        return word

    def accent_advice(self, *typed: str) -> str:
        """Point to the option, if accents make tiles differ in this game or in some typed words."""
        text = "".join((*self.alphabet, *typed))
        without_accents = replace(self.script, ignore_accents=True)
        if without_accents.folded(text) == self.script.folded(text):
            return ""
        return ACCENT_ADVICE

    def clue(self, guess: str, answer: str) -> Clue:
        """Return a guess with the tiles that an answer gives it."""
        return self.rules.clue(guess, answer, self.script)

    def without_answers(self, words: Collection[str]) -> "Game":
        """Return the game in which `words` are legal guesses but no longer answers."""
        removed = set(words)
        if not removed:
            return self
        return replace(self, answers=tuple(word for word in self.answers if word not in removed))

    def without_words(self, words: Collection[str]) -> "Game":
        """Return the game in which `words` are not words at all."""
        if not words:
            return self
        smaller = self.without_answers(words)
        if not smaller.answers:
            raise EvolveError("that would leave no answer")
        kept = tuple(word for word in self.guesses if word not in words)
        weights = tuple(self.weight(word) for word in kept) if self.weights else None
        return replace(smaller, guesses=kept, weights=weights)


def most_pairs(feedback: str) -> int:
    """Return the limit on answers times guesses, which are the cells of the feedback table."""
    return MOST_CODES**2 if feedback == COUNTS else _MOST_PAIRS_WITH_TILES


def _listed(tiles: str) -> str:
    """Return "1 to 6" for a run of digits or letters, and others one by one."""
    is_run = len(tiles) > 2 and ord(tiles[-1]) - ord(tiles[0]) == len(tiles) - 1
    return f"{tiles[0]} to {tiles[-1]}" if is_run and tiles.isalnum() else " ".join(tiles)


@cache
def built_in_game(name: str) -> Game:
    """Return the game on some fixed built-in lists."""
    if relative := find_relative(name):
        words = words_of_relative(name)
        return Game(words, words, relative.rules, symbols=relative.symbols, made_from=name)
    if name == DICTIONARY:
        words = built_in_game("original").guesses
        return Game(words, words)
    if name not in LISTS:
        raise EvolveError(unknown("lists", name, [*LISTS, *DAILY, DICTIONARY, *RELATIVE_NAMES]))
    answers, guesses = map(built_in_words, LISTS[name])
    return Game(answers, guesses)


@cache
def built_in_words(file: str) -> tuple[str, ...]:
    """Return one of the shipped lists."""
    return tuple((Path(__file__).parent / "lists" / file).read_text("utf-8").split())


class _GuessFacts(NamedTuple):
    """What follows from a list of legal guesses alone."""

    alphabet: tuple[str, ...]
    places: dict[str, int]
    spellings: dict[str, str]  # from a folded word to its listed form; empty if all are alike
    digest: str


@lru_cache(maxsize=8)
def _facts_about(guesses: tuple[str, ...], script: Script) -> _GuessFacts:
    """Cached, since many games share their guesses: those of a suite, or of a year's days."""
    written = " ".join(guesses)
    folded = script.folded(written)
    return _GuessFacts(
        alphabet=tuple(sorted(set(letters_of(folded.replace(" ", ""), script.symbols)))),
        places={word: place for place, word in enumerate(guesses)},
        spellings={} if folded == written else dict(zip(folded.split(), guesses, strict=True)),
        digest=hashlib.sha256(folded.encode()).hexdigest(),
    )
