"""The benchmark's shipped results: the reference study's runs, and each problem's best genome."""

from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from studies import experiment, study

import evolve

SHIPPED = ["champion", "curve", "hard", "mastermind", "overlap", "phased", "value"]


def steps() -> pd.DataFrame:
    """A row for each gain of each run, and one for its end."""
    done = study("benchmark")
    table = done.trajectories.rename(columns={"algorithm": "arm", "run": "seed"})
    answers = {key[0]: run.summary["champion"]["games"] for key, run in done.runs.items()}
    table["answers"] = table["problem"].map(answers)
    table["total"] = (table["best_fitness"] * table["answers"]).round().astype(int)
    run = ["problem", "arm", "seed"]
    is_gain = ~table.duplicated([*run, "total"])
    is_end = ~table.duplicated(run, keep="last")
    return table.loc[is_gain | is_end, [*run, "evaluations", "total", "answers"]]


def best() -> pd.DataFrame:
    """For each problem, the best of the shipped genomes and of some experiments' champions."""
    genomes = {name: evolve.Genome.load(name) for name in SHIPPED}
    with TemporaryDirectory() as scratch:  # MAP-Elites, in the very ranges of wordle-60
        niches = evolve.run(experiment("contents"), out=scratch, report=False)
        genomes["contents.toml"] = niches.champion
    for name in ("benchmark-best", "benchmark"):
        for (problem, arm, seed), run in study(name).runs.items():
            genomes[f"study-{name}: {problem}, {arm}, seed {seed}"] = run.champion
    return pd.DataFrame(_best_row(name, genomes) for name in evolve.problems())


def _best_row(name: str, genomes: dict[str, evolve.Genome]) -> dict[str, object]:
    """A genome of the same family takes part by its genes, clipped to the problem's ranges."""
    problem = evolve.problem(name)
    low, high = (problem.genome(bound) for bound in (problem.lower, problem.upper))
    rows = {
        source: _row_of(genome, low, high)
        for source, genome in genomes.items()
        if genome.family == low.family and genome.genes.keys() == low.genes.keys()
    }
    totals = pd.Series(problem(list(rows.values())), index=list(rows))
    source = totals.idxmin()
    return {
        "problem": name,
        "total": int(totals[source]),
        "source": source,
        "row": " ".join(f"{value:.6f}" for value in rows[source]),
    }


def _row_of(genome: evolve.Genome, low: evolve.Genome, high: evolve.Genome) -> list[float]:
    return [
        np.interp(genome.genes[gene], [low.genes[gene], high.genes[gene]], [0, 1])
        for gene in low.genes
    ]
