"""One measurement in a process of its own, so that caches start cold and memory is its own."""

import json
import resource
import statistics
import sys
import tempfile
import timeit
from pathlib import Path
from typing import Any

import evolve
from benchmarks.numpy_baseline import NumpyAgent
from evolve.engine.lexicon import lexicon_of
from evolve.engine.position_cache import position_cache


def baseline() -> dict[str, float]:
    """Time one pass of the NumPy agent."""
    agent = NumpyAgent()
    seconds = statistics.median(timeit.repeat(agent.total, number=1, repeat=9))
    return {"seconds": seconds, "games": len(agent.answers)}


def entropy() -> dict[str, float]:
    """Time entropy on every answer, with its opener and its feedback table."""

    def from_cold() -> None:
        position_cache.clear()
        lexicon_of.cache_clear()
        evolve.tree("entropy")

    from_cold()
    return {
        "seconds": statistics.median(timeit.repeat(from_cold, number=1, repeat=5)),
        "games": 2315,
    }


def run(every_word: bool = False, **settings: Any) -> dict[str, float]:
    """Time a whole search loop: breeding, playing and storing."""
    with tempfile.TemporaryDirectory() as scratch:
        if every_word:
            settings["answers"] = Path(scratch, "words.txt")
            settings["answers"].write_text("\n".join(evolve.load_game("nyt").guesses))
        summary = evolve.run(out=f"{scratch}/run", **settings).summary
    return {"seconds": summary["search_seconds"], "games": summary["games_played"]}


if __name__ == "__main__":
    jobs: dict[str, Any] = {"baseline": baseline, "entropy": entropy, "run": run}
    result = jobs[sys.argv[1]](**json.loads(sys.argv[2]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps(result | {"megabytes": peak / (2**20 if sys.platform == "darwin" else 2**10)}))
