"""Whole games of solvers, turn by turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from evolve.engine.lexicon import lexicon_of
from evolve.games.game import LIVE, Game
from evolve.play import board
from evolve.runs.solvers.lookup import Solver, champion_for
from evolve.runs.solvers.scores import play

DEFAULT_SOLVERS = ("entropy", "champion", "random")


@dataclass(frozen=True)
class Turn:
    """A guess, and the number of candidates before and after it."""

    guess: str
    tiles: str
    before: int
    after: int
    information: float  # what the guess was expected to give, in bits
    was_candidate: bool
    off_list: bool  # no answer fits after this guess


@dataclass(frozen=True)
class Trace:
    """One solver's game."""

    solver: str
    guesses: list[str]
    solved: bool
    turns: list[Turn]


def default_solvers(game: Game) -> Sequence[str]:
    """Return the solvers to show side by side on a game."""
    if game.is_like_wordle:
        return DEFAULT_SOLVERS
    return list(dict.fromkeys(["entropy", champion_for(game), "random"]))


def trace(solver: Solver, game: Game, word: str) -> Trace:
    """Play a solver against any legal word."""
    word = game.word(word, "the word")
    guesses = play(solver, game, [word]).paths[word][: game.rules.turns]
    return Trace(solver.name, guesses, word in guesses, turns_of(guesses, word, game))


def turns_of(guesses: Sequence[str], word: str, game: Game) -> list[Turn]:
    """Describe each guess of a game."""
    lexicon = lexicon_of(game)
    clues = [game.clue(guess, word) for guess in guesses]
    before = board.possible_words(lexicon, [])
    turns = []
    for row, (guess, tiles) in enumerate(clues, start=1):
        after = board.possible_words(lexicon, clues[:row])
        turn = Turn(
            guess=guess,
            tiles=tiles,
            before=len(before),
            after=len(after),
            information=board.Buckets.of(lexicon, guess, before).information,
            was_candidate=guess in lexicon.words(before),
            off_list=game.lists != LIVE and not lexicon.is_answer[after[0]],
        )
        turns.append(turn)
        before = after
    return turns
