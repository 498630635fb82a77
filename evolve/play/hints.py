"""The best next guesses on a board."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from evolve.arrays import WordIds
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Ranking
from evolve.engine.walk import advise
from evolve.errors import EvolveError
from evolve.play import board
from evolve.play.reasons import reason
from evolve.solvers.lookup import Solver, SolverLike, find_solver, solver_names
from evolve.wordle.feedback import Clue
from evolve.wordle.game import LIVE, Game
from evolve.wordle.loading import load_game
from evolve.wordle.notation import parse_clue
from evolve.wordle.relatives import usual_rules
from evolve.wordle.rules import COUNTS

DEFAULT_SOLVER = "champion"
WEIGHING_SOLVER = "live"  # for games in which some words are likelier than others
GENERAL_SOLVER = "entropy"  # for games unlike those on which the others evolved
_SPECIALISTS = {"mastermind-4x6": "mastermind", "mastermind-4x7": "mastermind-4x7"}  # by lists
MAX_SUGGESTIONS = 1000
LIVE_ADVICE = f"choose the lists {LIVE!r}"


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
    if is_like_wordle(game):
        return WEIGHING_SOLVER if game.weights else DEFAULT_SOLVER
    specialist = _SPECIALISTS.get(game.lists or "")
    if specialist and specialist in solver_names() and game.rules == usual_rules(game.lists):
        return specialist
    return GENERAL_SOLVER


def is_like_wordle(game: Game) -> bool:
    """Say whether a game has words and tiles, as did those on which most champions evolved."""
    return game.has_frequencies and game.rules.feedback != COUNTS


def live_advice(game: Game) -> str:
    """Return a sentence to follow one about words that built-in lists do not have as answers."""
    if not game.lists or not is_like_wordle(game):
        return ""
    return f" The daily game now uses such words: for it, {LIVE_ADVICE}."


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
        *rows: The rows so far, each written GUESS=TILES, or under counts as in "1123=2,1".
        solver, game, opener: As for `compare`. By default the solver is one that suits the game.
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
    if solver is None:
        solver = default_solver(game)
    return hint_after(clues, find_solver(solver, opener, game), game, top)


def hint_after(
    clues: Sequence[Clue], solver: Solver, game: Game, top: int, rejected: Collection[str] = ()
) -> Hint:
    """Return a solver's `top` guesses, never a `rejected` word."""
    if not 1 <= top <= MAX_SUGGESTIONS:
        raise EvolveError(f"top must be 1 to {MAX_SUGGESTIONS}, not {top}")
    if solver.opener and game.spelling(solver.opener, "opener") in rejected:
        solver = replace(solver, opener=None)
    policy = solver.policy(game.without_words(rejected))
    lexicon = policy.lexicon
    position = board.position_after(lexicon, clues)
    board.check_rows(game, clues)
    possible = board.possible_words(lexicon, clues)
    solved = board.is_won(clues)

    suggestions = []
    why = None
    if not solved and position.turn <= game.rules.turns:
        ranking = advise(policy, position)
        why = reason(policy, position, ranking)
        gene_names = _gene_names(ranking, solver, lexicon.game, position.turn)
        suggestions = _suggestions(lexicon, possible, ranking, gene_names, top)

    bits = board.entropy(lexicon.chances(possible)) if game.weights else math.log2(len(possible))
    found = Hint(
        solver=solver.name,
        clues=list(clues),
        remaining=len(possible),
        candidates=lexicon.words(possible),
        off_list=game.lists != LIVE and not lexicon.is_answer[possible].any(),
        bits=bits,
        solved=solved,
        suggestions=suggestions,
        reason=why,
        likeliest=board.likeliest(lexicon, possible),
        other_words=len(board.fitting_words(lexicon, clues)) - len(possible),
    )
    return replace(found, notices=list(_notices(found, game)))


def _gene_names(ranking: Ranking, solver: Solver, game: Game, turn: int) -> dict[str, str]:
    """Return the name to show for each term of a ranking that comes from genes."""
    if ranking.amounts:  # such a policy has already named its terms for people
        return {term: term for term in ranking.amounts}
    return solver.term_names(game, turn)


def _suggestions(
    lexicon: Lexicon, possible: WordIds, ranking: Ranking, gene_names: dict[str, str], top: int
) -> list[Suggestion]:
    """Describe the first guesses of a ranking by what they would do to the `possible` words."""
    chances = dict(zip(lexicon.words(possible), lexicon.chances(possible).tolist(), strict=True))
    suggestions = []
    for place, word in enumerate(lexicon.words(ranking.guesses[:top])):
        genes = {}
        for term, values in ranking.terms.items():
            if term in gene_names and place < len(values):  # some policies score only finalists
                genes[gene_names[term]] = float(values[place])
        buckets = board.Buckets.of(lexicon, word, possible)
        suggestion = Suggestion(
            word=word,
            information=buckets.information,
            expected_remaining=buckets.expected_remaining,
            worst_case=int(buckets.sizes.max()),
            win_chance=chances.get(word, 0.0),
            genes=genes,
        )
        suggestions.append(suggestion)
    return suggestions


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
            + live_advice(game)
        )
