"""How much of a finished game was skill, and how much luck.

Before each guess, a solver could take over and would expect some final score. Say that is 3.5.
If it would expect 3.7 after your guess, before seeing the tiles, your skill is -0.2. If it expects
3.1 once it has seen them, your luck is 0.6.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evolve.engine.playing import grow_trees
from evolve.engine.policy import Policy
from evolve.errors import EvolveError
from evolve.games.feedback import Clue, tiles_of
from evolve.games.game import Game
from evolve.games.notation import refuse_share_text
from evolve.play import board
from evolve.play.hints import live_advice
from evolve.runs.solvers.lookup import Solver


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


class _Outlook(NamedTuple):
    """What the solver would guess in a position, and the final score that it expects from there."""

    guess: str
    expected: float


def review(words: Sequence[str], solver: Solver, game: Game) -> Review:
    """Review the guesses of a game. The last word is the answer, even if the game was lost."""
    clues, answer = _read_game(words, game)
    policy = solver.policy(game)
    lexicon = policy.lexicon
    score = game.rules.board_cost(clues)
    outlooks = [_outlook(policy, clues[:row]) for row in range(len(clues))]
    expected = [outlook.expected for outlook in outlooks]  # before each row
    expected.append(score)  # and after the last
    turns = []
    for row, (guess, tiles) in enumerate(clues):
        with_guess = _expected_after(policy, clues[:row], guess)
        before = board.possible_words(lexicon, clues[:row])
        after = board.possible_words(lexicon, clues[: row + 1])
        turn = ReviewedTurn(
            guess=guess,
            tiles=tiles,
            before=len(before),
            after=len(after),
            solver_guess=outlooks[row].guess,
            skill=round(expected[row] - with_guess, 9),  # so that the solver's own guess gets 0
            luck=with_guess - expected[row + 1],
            likeliest=board.likeliest(lexicon, after),
        )
        turns.append(turn)
    notices = []
    if not game.weight(answer):
        word = game.script.capitals(answer)
        notices.append(
            f"{word} is not on the answer list, which the figures assume.{live_advice(game)}"
        )
    return Review(
        solver=solver.name,
        answer=answer,
        solved=board.is_won(clues),
        score=score,
        expected=expected[0],
        skill=math.fsum(turn.skill for turn in turns),
        luck=math.fsum(turn.luck for turn in turns),
        turns=turns,
        notices=notices,
    )


def _read_game(words: Sequence[str], game: Game) -> tuple[list[Clue], str]:
    """Return the rows and the answer that some typed words stand for."""
    for text in (" ".join(words), *words):
        refuse_share_text(text, game.rules)
    *guesses, answer = [game.word(word, "the word") for word in words]
    if guesses and guesses[-1] == answer:  # the winning guess, and then the answer again
        guesses.pop()
    if answer in guesses:
        raise EvolveError(f"the game was already won on turn {guesses.index(answer) + 1}")
    if len(guesses) > game.rules.turns:
        raise EvolveError(f"a game has at most {game.rules.turns} guesses, and then the answer")
    if len(guesses) < game.rules.turns:  # there was a turn left in which to play it
        guesses.append(answer)
    clues = [game.clue(guess, answer) for guess in guesses]
    board.check_rows(game, clues)
    return clues, answer


def _outlook(policy: Policy, clues: list[Clue]) -> _Outlook:
    """Let the solver finish a board against every candidate."""
    lexicon = policy.lexicon
    position = board.position_after(lexicon, clues)
    (tree,) = grow_trees(policy, position.candidates, start=position)
    costs = [lexicon.game.rules.cost(len(clues) + len(path)) for path in tree.paths]
    expected = float(lexicon.chances(position.candidates) @ costs)
    next_guess = tree.paths[0][0]  # every path starts with it
    return _Outlook(lexicon.game.guesses[next_guess], expected)


def _expected_after(policy: Policy, clues: list[Clue], guess: str) -> float:
    """Return the final score to expect if `guess` is played next, and the solver does the rest."""
    lexicon = policy.lexicon
    rules = lexicon.game.rules
    candidates = board.position_after(lexicon, clues).candidates
    weights = board.Buckets.of(lexicon, guess, candidates).weights
    total = 0.0
    for pattern in np.flatnonzero(weights).tolist():
        rows = [*clues, Clue(guess, tiles_of(pattern, lexicon.length))]
        is_over = board.is_won(rows) or len(rows) == rules.turns
        expected = rules.board_cost(rows) if is_over else _outlook(policy, rows).expected
        total += weights[pattern] * expected
    return float(total / weights.sum())
