"""Making a game from built-in lists, the user's files, or the daily answers so far."""

import logging
import os
from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal

from evolve.errors import EvolveError, located
from evolve.files import Source
from evolve.wordle.game import LIVE, MAX_LETTERS, MAX_PAIRS, Game, built_in_game
from evolve.wordle.history import HISTORY_VARIABLE, History, read_history
from evolve.wordle.word_files import MAX_WORDS, Reader, whole_weights
from evolve.wordle.words import LETTER_RULES, MAX_LENGTH, MIN_LENGTH, Script

logger = logging.getLogger(__name__)


def load_game(
    lists: str | None = None,
    *,
    answers: Source | None = None,
    guesses: Source | None = None,
    hard: bool = False,
    language: str = "en",
    weights: Source | None = None,
    history: Source | None = None,
    length: int | None = None,
    column: str | None = None,
    ignore_accents: bool = False,
) -> Game:
    """Return a game on built-in `lists`, or on your own words, given as files or in memory.

    Args:
        lists: "original", the default, "nyt" as it was in 2022, or "live" for the game today.
        answers: Your own answers, which are the only legal guesses unless `guesses` or `lists`
            adds more.
        guesses: Your own legal guesses. Answers are always legal.
        hard: Whether each guess must use the clues so far.
        language: The wordfreq language, for commonness and human targets.
        weights: How likely each word is to be the answer, such as {"plant": 2, "stone": 1}.
        history: The daily answers so far, for "live"; by default the file in EVOLVE_HISTORY.
        length: Take only the words of so many letters from your lists.
        column: The header, or the number from 1, of the column to read.
        ignore_accents: Whether letters that differ only in their accents are one tile.

    Example:
        >>> evolve.load_game(answers=["Stone", "plant"], hard=True).answers
        ('plant', 'stone')
    """
    reader = Reader(Script(language, ignore_accents), length, column)
    if lists == LIVE and history is None:
        history = history_in_environment()
    game = open_game(reader, lists, answers, guesses, weights, history, hard)
    if notice := game_notice(game):
        logger.warning("%s", notice)
    return game


def named_game(lists: str, *, hard: bool = False) -> Game:
    """Return built-in lists for a server, which tells its players of any notice itself."""
    history = history_in_environment() if lists == LIVE else None
    return open_game(Reader(), lists, history=history, hard=hard)


def history_in_environment() -> str | None:
    """Return the file that the user has named once for all."""
    if (path := os.environ.get(HISTORY_VARIABLE)) and not os.path.exists(path):  # noqa: PTH110
        raise EvolveError(f"{HISTORY_VARIABLE} names {path}, which does not exist")
    return path or None


def game_notice(game: Game) -> str | None:
    """Return what a player of this game should know: for a live one, the age of its history."""
    if game.history is None:
        return None
    from evolve.wordle.live import history_notice

    return history_notice(game.history, date.today())


def open_game(
    reader: Reader,
    lists: str | None = None,
    answers: Source | None = None,
    guesses: Source | None = None,
    weights: Source | None = None,
    history: Source | None = None,
    hard: bool = False,
) -> Game:
    """Return a game that depends on nothing but these arguments and, if it is live, the date."""
    has_own_words = not (answers is None and guesses is None and weights is None)
    _check_length(reader.length, has_own_words)
    if history is not None and lists is None and not has_own_words:
        lists = LIVE
    if lists == LIVE:
        if has_own_words or reader.script.language != "en":
            raise EvolveError(f"the lists {LIVE!r} have their own words, weights and language")
        game = _todays_game(History() if history is None else read_history(history, reader))
    elif history is not None:
        raise EvolveError(f"a history is for the lists {LIVE!r} only")
    else:
        game = _fixed_game(reader, lists, answers, guesses, weights)
    reader.check_all_was_used()
    return _written_in(reader.script, replace(game, hard=hard))


def _todays_game(history: History) -> Game:
    from evolve.wordle.live import live_game

    if coming := sum(day >= date.today() for day, _ in history.days):
        logger.warning("Left out %d of the history's days, from today on.", coming)
    return live_game(history, date.today())


def _written_in(script: Script, game: Game) -> Game:
    is_plain = "".join(game.guesses).isascii()  # and so the same under any rules
    rules = LETTER_RULES if is_plain else script.rules
    return replace(
        game, language=script.language, ignore_accents=script.ignore_accents, letter_rules=rules
    )


def _check_length(length: int | None, has_own_words: bool) -> None:
    if length is not None and not has_own_words:
        raise EvolveError("length chooses among your own words, so it needs a file of them")
    if length is not None and length not in range(MIN_LENGTH, MAX_LENGTH + 1):
        raise EvolveError(f"length must be {MIN_LENGTH} to {MAX_LENGTH}, not {length!r}")


def _fixed_game(
    reader: Reader,
    lists: str | None,
    answers: Source | None,
    guesses: Source | None,
    weights: Source | None,
) -> Game:
    built_in = built_in_game(lists or "original")
    if answers is None and guesses is None and weights is None:
        return built_in
    answer_words, guess_words = built_in.answers, built_in.guesses
    weighed = {} if weights is None else reader.weights(weights)
    if answers is not None:
        answer_words = reader.words(answers, "answers")
        guess_words = guess_words if lists else answer_words
    elif weighed:
        answer_words = tuple(sorted(weighed))
        guess_words = (
            guess_words
            if lists or len(reader.script.letters(answer_words[0])) == built_in.length
            else answer_words
        )
    if guesses is not None:
        guess_words = reader.words(guesses, "guesses")
    lengths = [len(reader.script.letters(words[0])) for words in (answer_words, guess_words)]
    if lengths[0] != lengths[1]:
        raise EvolveError(f"the answers have {lengths[0]} letters, the guesses {lengths[1]}")
    # Of words with the same tiles one is kept, and an answer's spelling first.
    fold, every = reader.script.folded, {*answer_words, *guess_words}
    kept = {fold(word): word for word in (*answer_words, *guess_words)[::-1]}
    if merged := len(every) - len(kept):
        logger.warning("Merged %s words into others that have the same tiles.", f"{merged:,}")
    answer_words = tuple(sorted({kept[fold(word)] for word in answer_words}))
    game = _written_in(reader.script, Game(answer_words, tuple(sorted(kept.values()))))
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for word, weight in weighed.items():
        totals[kept.get(fold(word), word)] += weight
    with located("weights"):
        game = _with_weights(game, totals) if weighed else game
    _check_size(game)
    return game


def _with_weights(game: Game, weights: dict[str, Decimal]) -> Game:
    """A word that weighs nothing is only a legal guess, and equal weights are none."""
    if missing := [word for word in game.answers if word not in weights]:
        raise EvolveError(f"{len(missing):,} answers have none, such as {missing[0]!r}")
    if others := len(weights) - len(game.answers):
        logger.warning("Left out the weights of %s words that are not answers.", f"{others:,}")
    if not (answers := tuple(word for word in game.answers if weights[word])):
        raise EvolveError("at least one must be above 0")
    whole = dict(zip(answers, whole_weights(weights[word] for word in answers), strict=True))
    by_guess = tuple(whole.get(word, 0) for word in game.guesses)
    return replace(game, answers=answers, weights=by_guess if max(by_guess) > 1 else None)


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
