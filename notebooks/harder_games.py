"""The benchmark table of the harder games."""

import json
import subprocess
import sys
import tempfile

import pandas as pd
from scipy import stats
from studies import experiment, study

import evolve

# docs/results.md names the source of each.
BEST_KNOWN = {
    "original": 7920,
    "mastermind-4x6": 5625,
    "mastermind-4x7": 11228,
    "bulls-and-cows": 26274,
    "primel": 29011,
    "mini-nerdle": 544,
    "nerdle": 53512,
    "dictionary": 52896,
}


def benchmark() -> pd.DataFrame:
    """A row for each game of study-games. Totals of searches are medians over the seeds."""
    return pd.DataFrame(map(_row, BEST_KNOWN))


def _row(lists: str) -> dict[str, object]:
    done = study("games")
    game = evolve.load_game(lists)
    totals = {
        name: done.results.query(f"arm == '{lists} algorithm={name}'").total
        for name in ("random", "ga", "cma-es")
    }
    drawn = [done.runs[f"{lists} algorithm=random", seed] for seed in range(1, 11)]
    means = pd.concat(run.agents([0])["mean"] for run in drawn)
    return {
        "game": lists,
        "family": drawn[0].experiment.family,
        "best_known": BEST_KNOWN[lists],
        "entropy": evolve.compare("entropy", game=game).scores[0].total,
        "random_genome": round(means.median() * len(game.answers), 1),
        **{name: values.median() for name, values in totals.items()},
        "p_ga_random": stats.mannwhitneyu(totals["ga"], totals["random"]).pvalue,
        "p_ga_cma_es": stats.mannwhitneyu(totals["ga"], totals["cma-es"]).pvalue,
        "milliseconds": _milliseconds(lists, drawn[0].experiment.family),
    }


def _milliseconds(lists: str, family: str) -> float:
    """Time an evaluation of the genetic algorithm on one thread, in a process with cold caches."""
    settings = {"lists": lists, "family": family, "population": 50, "evaluations": 2000}
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "evolve", "run", str(experiment("mastermind"))]
        command += [f"--set={key}={value}" for key, value in settings.items()]
        command += ["--threads=1", "--no-report", "--json", f"--out={folder}"]
        summary = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return round(1000 * summary["search_seconds"] / summary["evaluations"], 2)
