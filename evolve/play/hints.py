"""The best next guesses on a board."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from evolve.engine.lexicon import lexicon_of
from evolve.engine.walk import advise
from evolve.errors import EvolveError
from evolve.play import board
from evolve.play.reasons import reason
from evolve.solvers.lookup import Solver, SolverLike, find_solver
from evolve.wordle.feedback import MAX_TURNS, Clue
from evolve.wordle.game import Game, load_game
from evolve.wordle.notation import parse_clue
from evolve.wordle.words import normalise

DEFAULT_SOLVER = "champion"
MAX_SUGGESTIONS = 1000


@dataclass(frozen=True)
class Suggestion:
    """A guess, and what it would do to the candidates."""

    word: str
    information: float  # expected, in bits
    expected_remaining: float
    worst_case: int
    win_chance: float
    genes: dict[str, float]  # what each gene adds to an evolved solver's score


@dataclass(frozen=True)
class Hint:
    """Where a game stands. A game that is over has no suggestions."""

    solver: str
    clues: list[Clue]
    remaining: int
    candidates: list[str]
    off_list: bool  # no answer fits, so the candidates are from all legal guesses
    bits: float
    solved: bool
    suggestions: list[Suggestion]
    reason: str | None = None  # why the first is ahead of the second, if the solver can say


def hint(
    *rows: str,
    solver: SolverLike = DEFAULT_SOLVER,
    game: Game | None = None,
    top: int = 5,
    opener: str | None = None,
    green_digit: int | None = None,
) -> Hint:
    """Return where a puzzle stands, and a solver's best next guesses.

    Args:
        *rows: The rows so far, each written GUESS=TILES.
        solver, game, opener: As for `compare`.
        top: How many guesses to suggest.
        green_digit: 1 or 2, to read tiles typed as digits.

    Example:
        >>> found = evolve.hint("crane=BBYBG", solver="entropy")
        >>> found.remaining, found.suggestions[0].word
        (49, 'sault')
    """
    if not all(isinstance(row, str) for row in rows):
        raise EvolveError('give each row as text of its own: hint("crane=BBYBG", "sault=BYBBB")')
    game = game or load_game()
    clues = [parse_clue(row, game, green_digit) for row in rows]
    return hint_after(clues, find_solver(solver, opener, game), game, top)


def hint_after(
    clues: Sequence[Clue], solver: Solver, game: Game, top: int, rejected: Collection[str] = ()
) -> Hint:
    """Return a solver's `top` guesses, never a `rejected` word."""
    if not 1 <= top <= MAX_SUGGESTIONS:
        raise EvolveError(f"top must be 1 to {MAX_SUGGESTIONS}, not {top}")
    game = board.without_words(game, rejected)
    if solver.opener and normalise(solver.opener, game.language) in rejected:
        solver = replace(solver, opener=None)
    policy = solver.policy(game)
    lexicon, solved = policy.lexicon, bool(clues) and clues[-1].won
    position = board.position_after(lexicon, clues)
    for row, clue in enumerate(clues):
        board.check_hard_mode(game, clues[:row], clue.guess)
    candidates, suggestions, why = lexicon.words(position.candidates), [], None
    if not solved and position.turn <= MAX_TURNS:
        ranked, terms, amounts = advise(policy, position)
        genes = {name: name for name in amounts} or solver.term_names(game, position.turn)
        why = reason(lexicon.words(ranked[:2]), terms, amounts)
        for place, word in enumerate(lexicon.words(ranked[:top])):
            sizes = board.bucket_sizes(lexicon, word, position.candidates)
            suggestions.append(
                Suggestion(
                    word,
                    board.information(sizes),
                    board.expected_remaining(sizes),
                    int(sizes.max()),
                    (word in candidates) / len(candidates),
                    {
                        genes[name]: float(terms[name][place])
                        for name in terms
                        if name in genes and place < len(terms[name])
                    },
                )
            )
    return Hint(
        solver.name,
        list(clues),
        len(candidates),
        candidates,
        not lexicon_of(game).is_answer[position.candidates].any(),
        math.log2(len(candidates)),
        solved,
        suggestions,
        why,
    )
