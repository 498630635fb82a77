"""Sets of words to play against."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from evolve.errors import EvolveError, unknown
from evolve.games.frequency import commonness
from evolve.games.game import NO_FREQUENCIES, Game
from evolve.games.weights import whole_numbers

HUMAN_WORDS = 300


@dataclass(frozen=True)
class Targets:
    """Distinct words to play against, and what the game against each counts for."""

    words: tuple[str, ...]
    amounts: tuple[int, ...]
    games: int  # how many there are, with repeats
    listed: tuple[str, ...]  # as they were given: in that order, with repeats and weights of 0

    @classmethod
    def once_each(cls, game: Game, words: Iterable[str]) -> "Targets":
        """Count each of some words by its weight if they are all answers, and else once."""
        distinct = tuple(words)
        amounts = (1,) * len(distinct)
        if game.weights and set(distinct) <= set(game.answers):
            amounts = tuple(game.weights[game.index[word]] for word in distinct)
        return cls(distinct, amounts, len(distinct), distinct)

    def listed_shares(self) -> list[float]:
        """Return what each listed word counts for, as a share of them all."""
        amounts = dict(zip(self.words, self.amounts, strict=True))
        repeats = Counter(self.listed)
        whole = sum(self.amounts)
        return [amounts.get(word, 0) / repeats[word] / whole for word in self.listed]


def chosen_targets(game: Game, targets: str | Iterable[str]) -> Targets:
    """Return the `answers`, the `human` benchmark, some words, or words with their weights."""
    if isinstance(targets, str):
        if targets not in ("answers", "human"):
            raise EvolveError(unknown("targets", targets, ("answers", "human")))
        if targets == "human" and not game.has_frequencies:
            raise EvolveError(f"human targets are the commonest words, and {NO_FREQUENCIES}")
        words = game.answers if targets == "answers" else human_benchmark(game)
        chosen = Targets.once_each(game, words)
    elif weights := _weights_in(targets):
        chosen = _weighted(game, weights)
    else:
        chosen = _repeated(game, [game.word(word, "the target") for word in targets])
    if not chosen.words:
        raise EvolveError(
            "there are no targets; human ones are common guesses that are not answers"
        )
    return chosen


def _weights_in(targets: Any) -> list[tuple[str, Any]]:
    """Return the items of a dictionary or a pandas series, unless it is a tree or holds words."""
    items = list(targets.items()) if hasattr(targets, "items") else []
    has_weights = any(isinstance(key, str) and not isinstance(v, list | tuple) for key, v in items)
    is_series_of_words = not isinstance(targets, Mapping) and all(
        isinstance(v, str) for _, v in items
    )
    return items if has_weights and not is_series_of_words else []


def _weighted(game: Game, weights: list[tuple[str, Any]]) -> Targets:
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for word, weight in weights:
        if not isinstance(weight, Real | Decimal) or not 0 <= float(weight) < math.inf:
            raise EvolveError(
                f"the target {word!r} must weigh 0 or more, as a number, not {weight!r:.40}"
            )
        totals[game.word(word, "the target")] += Decimal(str(float(weight)))
    words = tuple(sorted(word for word in totals if totals[word]))
    if not words:
        raise EvolveError("at least one target must weigh more than 0")
    amounts = whole_numbers(totals[word] for word in words)
    return Targets(words, tuple(amounts), len(words), tuple(totals))


def _repeated(game: Game, listed: list[str]) -> Targets:
    counts = Counter(listed)
    once = Targets.once_each(game, sorted(counts))
    amounts = [amount * counts[word] for word, amount in zip(once.words, once.amounts, strict=True)]
    return Targets(once.words, tuple(amounts), len(listed), tuple(listed))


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
