"""Sets of words to play against."""

import random
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from evolve.errors import EvolveError, unknown
from evolve.wordle.frequency import commonness
from evolve.wordle.game import Game

HUMAN_WORDS = 300


def chosen_targets(game: Game, targets: str | Iterable[str]) -> tuple[str, ...]:
    """Return the `answers`, the `human` benchmark, or the distinct words of a list."""
    if not isinstance(targets, str):
        words = tuple(sorted({game.word(word, "the target") for word in targets}))
    elif targets in ("answers", "human"):
        words = game.answers if targets == "answers" else human_benchmark(game)
    else:
        raise EvolveError(unknown("targets", targets, ("answers", "human")))
    if not words:
        raise EvolveError(
            "there are no targets; human ones are common guesses that are not answers"
        )
    return words


def human_benchmark(game: Game) -> tuple[str, ...]:
    """Return the 300 most frequent legal guesses that are not answers."""
    return tuple(sorted(_off_list_by_frequency(game)[:HUMAN_WORDS]))


@lru_cache(maxsize=4)
def human_training(game: Game, seed: int) -> tuple[str, ...]:
    """Draw 300 off-list words from outside the benchmark, in proportion to their frequency."""
    pool = _off_list_by_frequency(game)[HUMAN_WORDS:]
    zipf = commonness(game)[[game.index[word] for word in pool]]
    # Whole numbers, so that the draw does not depend on the platform's last bit.
    weights = np.rint(10 ** (zipf / 100)).astype(np.int64)
    dice = random.Random(f"human {seed}")
    drawn = []
    for _ in range(min(HUMAN_WORDS, len(pool))):
        totals = weights.cumsum()
        place = int(totals.searchsorted(dice.randrange(int(totals[-1])), side="right"))
        drawn.append(pool[place])
        weights[place] = 0
    return tuple(sorted(drawn))


def held_out(game: Game, share: float, seed: int, purpose: str = "holdout") -> tuple[str, ...]:
    """Draw answers that training never sees, leaving it at least one."""
    count = min(round(share * len(game.answers)), len(game.answers) - 1)
    return tuple(sorted(random.Random(f"{purpose} {seed}").sample(game.answers, count)))


def _off_list_by_frequency(game: Game) -> list[str]:
    zipf, answers = commonness(game), set(game.answers)
    ranked = (place for place in np.argsort(-zipf, kind="stable").tolist() if zipf[place])
    return [word for place in ranked if (word := game.guesses[place]) not in answers]
