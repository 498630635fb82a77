"""Making a game from built-in lists, the user's files, or the daily answers so far."""

import os
from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path

from evolve.errors import EvolveError, located
from evolve.files import Source
from evolve.games.game import (
    DAILY,
    LIVE,
    MAX_LETTERS,
    NO_FREQUENCIES,
    UNUSED,
    Game,
    built_in_game,
    most_pairs,
)
from evolve.games.history import HISTORY_VARIABLE, History
from evolve.games.history_files import read_history
from evolve.games.relatives import find_relative, usual_rules
from evolve.games.rules import COUNTS, WORDLE, Rules
from evolve.games.weights import with_weights
from evolve.games.word_files import Reader
from evolve.games.words import MAX_LENGTH, MAX_WORDS, MIN_LENGTH, Script
from evolve.notices import notify

_SEPARATORS = ',;:|#"[]{}'  # they part or surround words, in files and in typed rows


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
    feedback: str | None = None,
    turns: int | None = None,
    consistent: bool = False,
    alphabet: str | None = None,
) -> Game:
    """Return a game on built-in `lists`, or on your own words, given as files or in memory.

    Args:
        lists: "original", the default, "nyt" as it was in 2022, "live" for the game today,
            "unused" for "nyt" less the past answers;
            or "dictionary", "mastermind-4x6", "bulls-and-cows", "primel", "nerdle", "mini-nerdle".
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
        feedback: "tiles", or "counts" as in Mastermind; by default, as goes with the lists.
        turns: How many guesses there may be, 1 to 20; by default, as goes with the lists.
        consistent: Whether each guess must fit every clue so far.
        alphabet: Characters of your own words, each of which is one tile, such as "0123456789".

    Example:
        >>> evolve.load_game(answers=["Stone", "plant"], hard=True).answers
        ('plant', 'stone')
    """
    check_alphabet(alphabet, answers, guesses, weights)
    reader = Reader(script_for(lists, language, ignore_accents, alphabet), length, column)
    rules = usual_rules(lists).changed(
        hard=bool(hard), feedback=feedback, turns=turns, consistent=bool(consistent)
    )
    if lists in DAILY and history is None:
        history = history_in_environment()
    game = open_game(reader, lists, answers, guesses, weights, history, rules)
    if notice := game_notice(game):
        notify(notice)
    return game


def check_alphabet(alphabet: str | None, *own_lists: Source | None) -> None:
    """Refuse an alphabet that no list would use, or in which words could not be written."""
    if not isinstance(alphabet, str | None):
        raise EvolveError(f'alphabet must be text, such as "0123456789", not {alphabet!r:.40}')
    if alphabet and all(words is None for words in own_lists):
        raise EvolveError("alphabet names the tiles of your own words, so it needs a file of them")
    for symbol in alphabet or "":
        if symbol.isupper() and symbol.lower() in (alphabet or ""):
            raise EvolveError(f"alphabet: case is ignored, so {symbol!r} would be there twice")
        if symbol in _SEPARATORS or symbol.isspace() or not symbol.isprintable():
            raise EvolveError(
                f"alphabet: {symbol!r} parts words, so it cannot be a tile; "
                "write the tiles with nothing between them, as in 0123456789"
            )


def script_for(
    lists: str | None, language: str, ignore_accents: bool, alphabet: str | None
) -> Script:
    """Return how a game's words are written: with any `alphabet`, and the lists' own symbols."""
    relative = find_relative(lists)
    symbols = {*(alphabet or "").lower(), *(relative.symbols if relative else "")}
    return Script(language, ignore_accents, "".join(sorted(symbols)))


def named_game(lists: str, *, hard: bool = False) -> Game:
    """Return built-in lists for a server, which tells its players of any notice itself."""
    history = history_in_environment() if lists in DAILY else None
    return open_game(Reader(), lists, history=history, rules=usual_rules(lists).changed(hard=hard))


def history_in_environment() -> str | None:
    """Return the file that the user has named once for all."""
    path = os.environ.get(HISTORY_VARIABLE)
    if path and not Path(path).exists():
        raise EvolveError(f"{HISTORY_VARIABLE} names {path}, which does not exist")
    return path or None


def game_notice(game: Game) -> str | None:
    """Return what a player of this game should know: for a live one, the age of its history."""
    if game.history is None:
        return None
    from evolve.games.live import history_notice

    return history_notice(game.history, date.today())


def open_game(
    reader: Reader,
    lists: str | None = None,
    answers: Source | None = None,
    guesses: Source | None = None,
    weights: Source | None = None,
    history: Source | None = None,
    rules: Rules = WORDLE,
) -> Game:
    """Return a game that depends on nothing but these arguments and, if it is live, the date."""
    has_own_words = not (answers is None and guesses is None and weights is None)
    _check_length(reader.length, has_own_words)
    if history is not None and lists is None and not has_own_words:
        lists = LIVE
    if lists in DAILY:
        if has_own_words or reader.script.language != "en":
            raise EvolveError(f"the lists {lists!r} have their own words, weights and language")
        if rules.feedback == COUNTS:
            raise EvolveError(f"the lists {lists!r} are the real game, whose feedback is tiles")
        game = _todays_game(lists, History() if history is None else read_history(history, reader))
    elif history is not None:
        raise EvolveError(f"a history is for the lists {LIVE!r} only, or {UNUSED!r}")
    else:
        game = _fixed_game(reader, lists, answers, guesses, weights)
    reader.check_all_was_used()
    game = _written_in(reader.script, replace(game, rules=rules))
    _check_size(game)
    if game.language != "en" and not game.has_frequencies:
        notify("The language %r gives no word frequencies here: %s.", game.language, NO_FREQUENCIES)
    return game


def _todays_game(lists: str, history: History) -> Game:
    from evolve.games.live import DAILY_GAMES

    today = date.today()
    if coming := {day for day, _ in history.days if day >= today}:
        notify("Left out %d of the history's days, from today on.", len(coming))
    return DAILY_GAMES[lists](history, today, WORDLE)


def _written_in(script: Script, game: Game) -> Game:
    return replace(
        game,
        language=script.language,
        ignore_accents=script.ignore_accents,
        symbols=script.symbols,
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
    script = reader.script
    word_weights = {} if weights is None else reader.weights(weights)
    if answers is not None:
        answer_words = reader.words(answers, "answers")
    else:
        answer_words = tuple(sorted(word_weights)) or built_in.answers
    length = len(script.letters(answer_words[0]))
    if guesses is not None:
        guess_words = reader.words(guesses, "guesses")
    elif lists or (answers is None and length == built_in.length and not script.symbols):
        guess_words = built_in.guesses
    else:
        guess_words = answer_words
    guess_length = len(script.letters(guess_words[0]))
    if length != guess_length:
        raise EvolveError(f"the answers have {length} letters, the guesses {guess_length}")

    spellings = _one_spelling_each(script, (*answer_words, *guess_words))
    answer_words = tuple(sorted({spellings[script.folded(word)] for word in answer_words}))
    game = _written_in(script, Game(answer_words, tuple(sorted(spellings.values()))))
    if word_weights:
        totals: dict[str, Decimal] = defaultdict(Decimal)
        for word, weight in word_weights.items():
            totals[spellings.get(script.folded(word), word)] += weight
        with located("weights"):
            game = with_weights(game, totals)
    return game


def _one_spelling_each(script: Script, words: tuple[str, ...]) -> dict[str, str]:
    """Return words by their tiles. Of those with the same tiles, the first is kept."""
    spellings: dict[str, str] = {}
    for word in words:
        spellings.setdefault(script.folded(word), word)
    if merged := len(set(words)) - len(spellings):
        notify("Merged %s words into others that have the same tiles.", f"{merged:,}")
    return spellings


def _check_size(game: Game) -> None:
    answers = len(game.answers)
    guesses = len(game.guesses)
    if guesses > MAX_WORDS:
        raise EvolveError(f"{guesses:,} legal guesses are past the limit of {MAX_WORDS:,}")
    if answers * guesses > (most := most_pairs(game.rules.feedback)):
        raise EvolveError(
            f"{answers:,} answers by {guesses:,} guesses are past the limit of {most:,} pairs "
            f"for feedback by {game.rules.feedback}"
        )
    if len(game.alphabet) > MAX_LETTERS:
        raise EvolveError(f"{len(game.alphabet)} letters are past the limit of {MAX_LETTERS}")
