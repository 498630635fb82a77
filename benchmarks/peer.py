"""doddle's entropy solver on our lists. Runs in an environment that has only doddle."""

import json
import time
from pathlib import Path

from doddle.histogram import HistogramBuilder
from doddle.scoring import Scorer
from doddle.solver import EntropySolver
from doddle.words import WordSeries

LISTS = Path(__file__).parents[1] / "evolve" / "games" / "lists"


def play_all(answers: WordSeries, guesses: WordSeries) -> int:
    """Return the total of guesses, choosing once in each position, as we do."""
    splitter = HistogramBuilder(Scorer(5), guesses, answers, False)
    solver = EntropySolver(splitter)

    def total_from(candidates: WordSeries) -> int:
        guess = solver.get_best_guess(guesses, candidates).word
        buckets = splitter.get_solns_by_score(candidates, guess).values()
        unsolved = [bucket for bucket in buckets if guess not in bucket]
        return len(candidates) + sum(map(total_from, unsolved))

    return total_from(answers)


answers = (LISTS / "answers-2315.txt").read_text().upper().split()
guesses = (LISTS / "guesses-12972.txt").read_text().upper().split()
play_all(WordSeries(answers[:20]), WordSeries(answers[:20]))  # which compiles its kernels
started = time.perf_counter()
total = play_all(WordSeries(answers), WordSeries(guesses))
print(json.dumps({"seconds": time.perf_counter() - started, "games": len(answers), "total": total}))
