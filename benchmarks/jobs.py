"""One measurement in a process of its own, so that caches start cold and memory is its own."""

import json
import resource
import statistics
import sys
import tempfile
import time
import timeit
from pathlib import Path
from typing import Any

import numpy as np

import evolve
from benchmarks.numpy_baseline import NumpyAgent
from evolve.engine.graph import shared_graph
from evolve.engine.lexicon import lexicon_of


def baseline() -> dict[str, float]:
    """Time one pass of the NumPy agent."""
    agent = NumpyAgent()
    seconds = statistics.median(timeit.repeat(agent.total, number=1, repeat=9))
    return {"seconds": seconds, "games": len(agent.answers)}


def entropy() -> dict[str, float]:
    """Time entropy on every answer, with its opener and its feedback table."""

    def from_cold() -> None:
        shared_graph.clear()
        lexicon_of.cache_clear()
        evolve.tree("entropy")

    from_cold()
    return {
        "seconds": statistics.median(timeit.repeat(from_cold, number=1, repeat=5)),
        "games": 2315,
    }


def known(family: str) -> dict[str, float]:
    """Time `evolve.fitness` on random genomes that have played before."""
    fitness = evolve.fitness(family=family, human_share=0, threads=2)
    low = [gene.low for gene in fitness.genes]
    high = [gene.high for gene in fitness.genes]
    genomes = np.random.default_rng(1).uniform(low, high, (120, len(low)))
    fitness(genomes)
    times = timeit.repeat(lambda: fitness(genomes), number=1, repeat=25)
    return {"seconds": statistics.median(times), "games": len(genomes) * 2315}


def one_by_one() -> dict[str, float]:
    """Time the smallest problem on single rows that have played before."""
    problem = evolve.problem("wordle-4", instance=1)
    rows = np.random.default_rng(1).random((2000, problem.dimensions))
    problem(rows)
    seconds = timeit.timeit(lambda: list(map(problem, rows)), number=1)
    return {"seconds": seconds, "games": len(rows) * 2315}


def vowels(view: evolve.View) -> Any:
    """The manual's feature, which is of the word alone."""
    is_vowel = np.array([letter in "aeiou" for letter in view.alphabet])
    return is_vowel[view.guesses].mean(axis=1)


def last_letters(view: evolve.View) -> Any:
    """The share of candidates that end as the guess does."""
    counts = np.bincount(view.candidates[:, -1], minlength=len(view.alphabet))
    shares = counts / len(view.candidates)
    return shares[view.guesses[:, -1]]


def own_feature(**settings: Any) -> dict[str, float]:
    """Time a search with `last_letters`, and how much of that is spent inside the function."""
    from evolve.agents.families import own_features
    from evolve.runs.execution import advance

    inside: list[float] = []
    call = own_features._call
    conclude = advance.conclude

    def timed_call(name: str, function: Any, view: evolve.View) -> Any:
        def timed(view: evolve.View) -> Any:
            started = time.perf_counter()
            values = function(view)
            inside.append(time.perf_counter() - started)
            return values

        return call(name, timed, view)

    def untimed_conclusion(*arguments: Any, **options: Any) -> None:
        own_features._call = call
        conclude(*arguments, **options)

    own_features._call = timed_call
    advance.conclude = untimed_conclusion  # scoring the champion is no part of the search's time
    return run(features=[last_letters], **settings) | {"inside": sum(inside)}


def run(every_word: bool = False, with_vowels: bool = False, **settings: Any) -> dict[str, float]:
    """Time a whole search loop: breeding, playing and storing."""
    with tempfile.TemporaryDirectory() as scratch:
        if with_vowels:
            settings["features"] = [vowels]
        if every_word:
            settings["answers"] = Path(scratch, "words.txt")
            settings["answers"].write_text("\n".join(evolve.load_game("nyt").guesses))
        summary = evolve.run(out=f"{scratch}/run", **settings).summary
    return {"seconds": summary["search_seconds"], "games": summary["games_played"]}


if __name__ == "__main__":
    jobs: dict[str, Any] = {
        "baseline": baseline,
        "entropy": entropy,
        "known": known,
        "one_by_one": one_by_one,
        "run": run,
        "own": own_feature,
    }
    result = jobs[sys.argv[1]](**json.loads(sys.argv[2]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10  # macOS counts bytes, Linux kB
    print(json.dumps(result | {"megabytes": peak / per_megabyte}))
