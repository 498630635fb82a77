"""The best next guesses on a board, and why the first is ahead of the second."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from evolve.agents.at_random import RandomPolicy
from evolve.agents.genomes.aspects import aspect_of, stem_of
from evolve.agents.looking_ahead import LookingPolicy, Risks, SafePolicy, can_find_risks
from evolve.arrays import WordIds
from evolve.engine.lexicon import Lexicon
from evolve.engine.playing import advise
from evolve.engine.policy import Policy, Ranking
from evolve.engine.positions import Position
from evolve.errors import EvolveError
from evolve.games.feedback import Clue
from evolve.games.game import LIVE, Game
from evolve.games.notation import parse_clue
from evolve.games.openers import forced_word
from evolve.games.rules import COUNTS
from evolve.play import board
from evolve.runs.solvers.lookup import SAFE, Solver, SolverLike, champion_for, find_solver, own_game

MAX_SUGGESTIONS = 1000
LIVE_ADVICE = f"choose the lists {LIVE!r}"
# Where having less of the feature is plainly the advantage.
_WITH_LESS = {"twins": "it breaks up more look-alikes, words that differ in one letter"}
_TIE = 1e-13  # of the terms' size: what summing in floating point may leave of an exact tie


@dataclass(frozen=True)
class Suggestion:
    """A guess, and what it would do to the candidates."""

    word: str
    information: float  # expected, in bits
    expected_remaining: float
    worst_case: int
    win_chance: float
    lose_chance: float | None  # with the best play found; None among too many candidates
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


def default_adviser(game: Game) -> str:
    """Return the solver whose hints a player gets, unless they name another."""
    return champion_for(game) if game.rules.feedback == COUNTS else SAFE


def live_advice(game: Game) -> str:
    """Return a sentence to follow one about words that built-in lists do not have as answers."""
    if not game.lists or not game.is_like_wordle:
        return ""
    return f" The daily game now uses such words: for it, {LIVE_ADVICE}."


def hint(
    *rows: str,
    solver: SolverLike | None = None,
    game: Game | None = None,
    top: int = 5,
    opener: str | None = None,
    green_digit: int | None = None,
    loss_penalty: float | None = None,
) -> Hint:
    """Return where a puzzle stands, and a solver's best next guesses.

    Args:
        *rows: The rows so far, each written GUESS=TILES, or under counts as in "1123=2,1".
        solver, game, opener, loss_penalty: As for `compare`. The default solver is "safe" or, under
            counts, a champion that suits the game.
        top: How many guesses to suggest.
        green_digit: 1 or 2, to read tiles typed as digits.

    Example:
        >>> found = evolve.hint("crane=BBYBG", solver="entropy")
        >>> found.remaining, found.suggestions[0].word
        (49, 'sault')
    """
    if not all(isinstance(row, str) for row in rows):
        raise EvolveError('give each row as text of its own: hint("crane=BBYBG", "sault=BYBBB")')
    game = game or own_game(solver)
    clues = [parse_clue(row, game, green_digit) for row in rows]
    if solver is None:
        solver = default_adviser(game)
    return hint_after(clues, find_solver(solver, opener, game, loss_penalty), game, top)


def hint_after(
    clues: Sequence[Clue], solver: Solver, game: Game, top: int, rejected: Collection[str] = ()
) -> Hint:
    """Return a solver's `top` guesses, never a `rejected` word."""
    if not 1 <= top <= MAX_SUGGESTIONS:
        raise EvolveError(f"top must be 1 to {MAX_SUGGESTIONS}, not {top}")
    forced = forced_word(solver.opener)
    if forced and game.spelling(forced, "opener") in rejected:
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
        gene_names = solver.term_names(lexicon.game, position.turn)
        others = position.others[~np.isin(position.others, possible)]
        with_unlikely = position._replace(candidates=possible, others=others)
        risks = _lose_chances(lexicon, with_unlikely, ranking.guesses[:top])
        suggestions = _suggestions(lexicon, possible, ranking, gene_names, risks)
        if isinstance(policy, SafePolicy):  # its alternatives come safest first too
            suggestions[1:] = sorted(suggestions[1:], key=lambda each: each.lose_chance or 0)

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


def _lose_chances(lexicon: Lexicon, position: Position, guesses: WordIds) -> Sequence[float | None]:
    """Return the chance of losing after each of some guesses, if it can be found quickly."""
    if not can_find_risks(lexicon.game, position.turn, len(position.candidates)):
        return [None] * len(guesses)
    return list(Risks(lexicon).after(position, guesses).tolist())


def _suggestions(
    lexicon: Lexicon,
    possible: WordIds,
    ranking: Ranking,
    gene_names: dict[str, str],
    lose_chances: Sequence[float | None],
) -> list[Suggestion]:
    """Describe the first guesses of a ranking by what they would do to the `possible` words."""
    chances = dict(zip(lexicon.words(possible), lexicon.chances(possible).tolist(), strict=True))
    suggestions = []
    for place, word in enumerate(lexicon.words(ranking.guesses[: len(lose_chances)])):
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
            lose_chance=lose_chances[place],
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


def reason(policy: Policy, position: Position, ranking: Ranking) -> str | None:
    """Explain the first guess of a ranking by what really chose it, if that is known."""
    game = policy.lexicon.game
    words = [game.script.capitals(word) for word in policy.lexicon.words(ranking.guesses[:2])]
    if position.turn == 1 and policy.openers_tried:
        return f"Of the openers that it played out, none takes fewer turns than {words[0]}."
    if position.turn == 1 and policy.opener is not None:
        return f"{words[0]} is its fixed opener."
    if len(position.candidates) == 1 or not policy.obeys_forced_moves:
        return None
    if isinstance(policy, RandomPolicy):
        return f"{words[0]} was drawn at random."
    if len(position.candidates) == 2 or position.turn == game.rules.turns:
        return f"With so few words or turns left, it plays {words[0]}, which could be the answer."
    if isinstance(policy, LookingPolicy):
        return f"Of the guesses that it tried to the end, none takes fewer turns than {words[0]}."
    if ranking.passed_over is not None:
        usual = game.script.capitals(game.guesses[ranking.passed_over])
        return f"{words[0]} is less likely to lose than {usual}, which would be the usual choice."
    if len(words) < 2 or not ranking.terms:
        return None
    return _lead(words[0], words[1], ranking)


def _lead(first: str, second: str, ranking: Ranking) -> str:
    """Name the aspect that gives most of one guess's lead over another."""
    terms = ranking.terms
    amounts = ranking.amounts
    if any(len(values) == 1 for values in terms.values()):  # the only finalist
        return f"{first} could be the answer, and would tell all the other words apart."
    leads: dict[str, float] = defaultdict(float)
    for name, values in terms.items():
        leads[stem_of(name)] += values[0] - values[1]
    size = sum(abs(values[0]) for values in terms.values())
    if sum(leads.values()) <= _TIE * size:
        return f"{first} and {second} score the same, so either will do."
    name = max(leads, key=leads.__getitem__)
    if name in _WITH_LESS and name in amounts and amounts[name][0] < amounts[name][1]:
        return f"{first} is ahead of {second} mainly because {_WITH_LESS[name]}."
    return f"{first} is ahead of {second} mainly on {aspect_of(name)}."
