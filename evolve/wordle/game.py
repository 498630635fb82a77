"""A game: its answers, its legal guesses and its mode."""

import hashlib
import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from evolve.errors import EvolveError, unknown
from evolve.files import PathLike
from evolve.wordle.word_files import MAX_WORDS, clean_words, read_words
from evolve.wordle.words import letters_of, normalise

LISTS = {
    "original": ("answers-2315.txt", "guesses-12972.txt"),
    "nyt": ("answers-2309.txt", "guesses-14855.txt"),
}
MAX_PAIRS = 400_000_000  # answers times guesses: the cells of the feedback table
MAX_LETTERS = 255  # the engine gives a letter one byte

WordSource = PathLike | Iterable[str]


@dataclass(frozen=True)
class Game:
    """Sorted answers, sorted legal guesses (answers included) and the mode. See `load_game`."""

    answers: tuple[str, ...] = field(repr=False, hash=False)
    guesses: tuple[str, ...] = field(repr=False, hash=False)
    hard: bool = False
    language: str = "en"

    @property
    def length(self) -> int:
        """The number of letters in a word."""
        return len(letters_of(self.answers[0]))

    @cached_property
    def alphabet(self) -> tuple[str, ...]:
        """The letters that the guesses use, sorted."""
        return tuple(sorted(set(letters_of("".join(self.guesses)))))

    @cached_property
    def index(self) -> dict[str, int]:
        """Each legal guess's place in `guesses`."""
        return {word: place for place, word in enumerate(self.guesses)}

    @cached_property
    def digest(self) -> str:
        """A hash of both lists."""
        return hashlib.sha256(" ".join((*self.answers, "|", *self.guesses)).encode()).hexdigest()

    @cached_property
    def guesses_digest(self) -> str:
        """A hash of the legal guesses."""
        return hashlib.sha256(" ".join(self.guesses).encode()).hexdigest()

    @property
    def lists(self) -> str | None:
        """The name of the built-in lists that these are, if they are."""
        return next((n for n in LISTS if _built_in(n) == (self.answers, self.guesses)), None)

    def spelling(self, text: str, role: str = "the guess") -> str:
        """Return typed text as a word of the right length, on the lists or not."""
        word = normalise(text, self.language)
        if (length := len(letters_of(word))) != self.length:
            raise EvolveError(f"{role} {word[:40]!r} has {length} letters, not {self.length}")
        return word

    def word(self, text: str, role: str = "the guess") -> str:
        """Return typed text as a legal guess, or say why it is not one."""
        if (word := self.spelling(text, role)) not in self.index:
            raise EvolveError(f"{role} {word!r} is not in the word list")
        return word

    def without_answers(self, words: Collection[str]) -> "Game":
        """Return the game in which `words` are legal guesses but no longer answers."""
        if not (removed := set(words)):
            return self
        return replace(self, answers=tuple(word for word in self.answers if word not in removed))


def load_game(
    lists: str | None = None,
    *,
    answers: WordSource | None = None,
    guesses: WordSource | None = None,
    hard: bool = False,
    language: str = "en",
) -> Game:
    """Return a game on built-in `lists`, or on your own words, given as files or in memory.

    Args:
        lists: "original", the default, or "nyt".
        answers: Your own answers, which are the only legal guesses unless `guesses` or `lists`
            adds more.
        guesses: Your own legal guesses. Answers are always legal.
        hard: Whether each guess must use the clues so far.
        language: The wordfreq language, for commonness and human targets.

    Example:
        >>> evolve.load_game(answers=["Stone", "plant"], hard=True).answers
        ('plant', 'stone')
    """
    answer_words, guess_words = _built_in(lists or "original")
    if answers is None and guesses is None:
        return Game(answer_words, guess_words, hard, language)
    if answers is not None:
        answer_words = _words(answers, "answers", language)
        guess_words = guess_words if lists else answer_words
    if guesses is not None:
        guess_words = _words(guesses, "guesses", language)
    lengths = [len(letters_of(words[0])) for words in (answer_words, guess_words)]
    if lengths[0] != lengths[1]:
        raise EvolveError(f"the answers have {lengths[0]} letters, the guesses {lengths[1]}")
    game = Game(answer_words, tuple(sorted({*answer_words, *guess_words})), hard, language)
    _check_size(game)
    return game


@cache
def _built_in(name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if name not in LISTS:
        raise EvolveError(unknown("lists", name, LISTS))
    folder = Path(__file__).parent / "lists"
    answers, guesses = (tuple((folder / file).read_text("utf-8").split()) for file in LISTS[name])
    return answers, guesses


def _words(source: WordSource, role: str, language: str) -> tuple[str, ...]:
    if isinstance(source, str | os.PathLike):
        return read_words(Path(source), language)
    return clean_words(source, role, language)


def _check_size(game: Game) -> None:
    answers, guesses = len(game.answers), len(game.guesses)
    if guesses > MAX_WORDS:
        raise EvolveError(f"{guesses:,} legal guesses are past the limit of {MAX_WORDS:,}")
    if answers * guesses > MAX_PAIRS:
        raise EvolveError(
            f"{answers:,} answers by {guesses:,} guesses are past the limit of {MAX_PAIRS:,} pairs"
        )
    if len(game.alphabet) > MAX_LETTERS:
        raise EvolveError(f"{len(game.alphabet)} letters are past the limit of {MAX_LETTERS}")
