"""The best next guesses on a board."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from evolve.engine.lexicon import lexicon_of
from evolve.engine.walk import advise
from evolve.errors import EvolveError
from evolve.play import board
from evolve.play.reasons import reason
from evolve.solvers.lookup import Solver, SolverLike, find_solver
from evolve.wordle.feedback import MAX_TURNS, Clue
from evolve.wordle.game import LIVE, Game
from evolve.wordle.loading import load_game
from evolve.wordle.notation import parse_clue

DEFAULT_SOLVER, WEIGHING_SOLVER = "champion", "live"
MAX_SUGGESTIONS = 1000
LIVE_ADVICE = f" The daily game now uses such words: for it, choose the lists {LIVE!r}."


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
    reason: str | None = None  # what chose the first, if the solver can say
    likeliest: list[board.Chance] = field(default_factory=list)  # in a weighted game
    other_words: int = 0  # legal guesses that fit, but are not on the answer list
    notices: list[str] = field(default_factory=list)  # of what might mislead a player


def default_solver(game: Game) -> str:
    """Return the shipped solver that suits a game."""
    return WEIGHING_SOLVER if game.weights else DEFAULT_SOLVER


def hint(
    *rows: str,
    solver: SolverLike | None = None,
    game: Game | None = None,
    top: int = 5,
    opener: str | None = None,
    green_digit: int | None = None,
) -> Hint:
    """Return where a puzzle stands, and a solver's best next guesses.

    Args:
        *rows: The rows so far, each written GUESS=TILES.
        solver, game, opener: As for `compare`. The solver is "champion", or with weights "live".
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
    found = find_solver(default_solver(game) if solver is None else solver, opener, game)
    return hint_after(clues, found, game, top)


def hint_after(
    clues: Sequence[Clue], solver: Solver, game: Game, top: int, rejected: Collection[str] = ()
) -> Hint:
    """Return a solver's `top` guesses, never a `rejected` word."""
    if not 1 <= top <= MAX_SUGGESTIONS:
        raise EvolveError(f"top must be 1 to {MAX_SUGGESTIONS}, not {top}")
    whole, game = game, game.without_words(rejected)
    if solver.opener and whole.spelling(solver.opener, "opener") in rejected:
        solver = replace(solver, opener=None)
    policy = solver.policy(game)
    lexicon, solved = policy.lexicon, bool(clues) and clues[-1].won
    position = board.position_after(lexicon, clues)
    for row, clue in enumerate(clues):
        board.check_hard_mode(game, clues[:row], clue.guess)
    possible = board.possible_words(lexicon, clues)
    chances = dict(zip(lexicon.words(possible), lexicon.chances(possible).tolist(), strict=True))
    suggestions, why = [], None
    if not solved and position.turn <= MAX_TURNS:
        ranked, terms, amounts = ranking = advise(policy, position)
        genes = {name: name for name in amounts} or solver.term_names(game, position.turn)
        why = reason(policy, position, ranking)
        for place, word in enumerate(lexicon.words(ranked[:top])):
            buckets = board.Buckets.of(lexicon, word, possible)
            suggestions.append(
                Suggestion(
                    word,
                    buckets.information,
                    buckets.expected_remaining,
                    int(buckets.sizes.max()),
                    chances.get(word, 0.0),
                    {
                        genes[name]: float(terms[name][place])
                        for name in terms
                        if name in genes and place < len(terms[name])
                    },
                )
            )
    found = Hint(
        solver=solver.name,
        clues=list(clues),
        remaining=len(chances),
        candidates=list(chances),
        off_list=game.lists != LIVE and not lexicon_of(game).is_answer[possible].any(),
        bits=board.entropy(lexicon.chances(possible)) if game.weights else math.log2(len(chances)),
        solved=solved,
        suggestions=suggestions,
        reason=why,
        likeliest=board.likeliest(lexicon, possible),
        other_words=len(board.fitting_words(lexicon, clues)) - len(possible),
    )
    return replace(found, notices=list(_notices(found, whole)))


def _notices(found: Hint, game: Game) -> Iterator[str]:
    for guess, _ in found.clues:
        if guess not in game.index:
            unknown = f"{game.script.capitals(guess)} is not a word that we know"
            yield f"{unknown}; check its spelling{game.accent_advice(guess)}."
    if found.off_list and not found.solved:
        yield "No word on the answer list fits, so this uses the full dictionary."
    if found.other_words and found.clues and not found.solved:
        others = "word fits too, but is" if found.other_words == 1 else "words fit too, but are"
        yield (
            f"{found.other_words:,} other legal {others} not on the answer list."
            + LIVE_ADVICE * bool(game.lists)
        )
