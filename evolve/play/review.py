"""How much of a finished game was skill, and how much luck."""

from collections.abc import Sequence
from dataclasses import dataclass

from evolve.engine.frontier import Position
from evolve.engine.policies.base import Policy
from evolve.engine.walk import grow_trees
from evolve.errors import EvolveError
from evolve.play import board
from evolve.play.hints import LIVE_ADVICE
from evolve.solvers.lookup import Solver
from evolve.wordle.feedback import MAX_TURNS, Clue, board_cost, game_cost, tiles_of
from evolve.wordle.game import Game
from evolve.wordle.notation import refuse_share_text


@dataclass(frozen=True)
class ReviewedTurn:
    """Skill and luck are guesses saved, so above zero is good."""

    guess: str
    tiles: str
    before: int
    after: int
    solver_guess: str
    skill: float  # the solver's expected score, less that with your guess and the solver after it
    luck: float  # that expectation, less the one that your tiles left
    likeliest: list[board.Chance]  # after this guess, in a weighted game


@dataclass(frozen=True)
class Review:
    """A game in which `expected - skill - luck` is the `score`."""

    solver: str
    answer: str
    solved: bool
    score: int
    expected: float
    skill: float
    luck: float
    turns: list[ReviewedTurn]
    notices: list[str]


def review(words: Sequence[str], solver: Solver, game: Game) -> Review:
    """Review the guesses of a game, whose last word is the answer. Seven words are a loss."""
    clues, answer = _clues(words, game)
    policy = solver.policy(game)
    positions = [board.position_after(policy.lexicon, clues[:row]) for row in range(len(clues) + 1)]
    outlooks = [_outlook(policy, position) for position in positions[:-1]]
    score = board_cost(clues)
    expectations = [*(expected for _, expected in outlooks), score]
    turns = []
    for row, (guess, tiles) in enumerate(clues):
        with_guess = _expected_after(policy, clues[:row], guess, positions[row])
        before, after = (board.possible_words(policy.lexicon, clues[:n]) for n in (row, row + 1))
        turns.append(
            ReviewedTurn(
                guess=guess,
                tiles=tiles,
                before=len(before),
                after=len(after),
                solver_guess=outlooks[row][0],
                skill=round(expectations[row] - with_guess, 9),
                luck=with_guess - expectations[row + 1],
                likeliest=board.likeliest(policy.lexicon, after),
            )
        )
    skill, luck = sum(turn.skill for turn in turns), sum(turn.luck for turn in turns)
    off_list = (
        f"{game.script.capitals(answer)} is not on the answer list, which the figures assume."
    )
    notices = [] if game.weight(answer) else [off_list + LIVE_ADVICE * bool(game.lists)]
    return Review(
        solver.name, answer, clues[-1].won, score, expectations[0], skill, luck, turns, notices
    )


def _clues(words: Sequence[str], game: Game) -> tuple[list[Clue], str]:
    for text in (" ".join(words), *words):
        refuse_share_text(text)
    *guesses, answer = [game.word(word, "the word") for word in words]
    if guesses and guesses[-1] == answer:  # the winning guess, and then the answer again
        guesses.pop()
    if answer in guesses:
        raise EvolveError(f"the game was already won on turn {guesses.index(answer) + 1}")
    if len(guesses) > MAX_TURNS:
        raise EvolveError(f"a game has at most {MAX_TURNS} guesses, and then the answer")
    clues = [game.clue(guess, answer) for guess in [*guesses, answer][:MAX_TURNS]]
    for row, clue in enumerate(clues):
        board.check_hard_mode(game, clues[:row], clue.guess)
    return clues, answer


def _outlook(policy: Policy, position: Position) -> tuple[str, float]:
    """Return the solver's guess in a position, and its expected final score from there."""
    paths = grow_trees(policy, position.candidates, start=position)[0].paths
    costs = [game_cost(position.turn - 1 + len(path)) for path in paths]
    return policy.lexicon.game.guesses[paths[0][0]], float(
        policy.lexicon.chances(position.candidates) @ costs
    )


def _expected_after(policy: Policy, clues: list[Clue], guess: str, position: Position) -> float:
    lexicon, total = policy.lexicon, 0.0
    weights = board.Buckets.of(lexicon, guess, position.candidates).weights
    for pattern in weights.nonzero()[0].tolist():
        clue = Clue(guess, tiles_of(pattern, lexicon.length))
        if clue.won or position.turn == MAX_TURNS:
            expected: float = board_cost([*clues, clue])
        else:
            expected = _outlook(policy, board.position_after(lexicon, [*clues, clue]))[1]
        total += weights[pattern] * expected
    return float(total / weights.sum())
