"""The benchmark's runs, as a study that stands beside them has their record."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from evolve.analysis.frames.curves import Curve
from evolve.errors import EvolveError
from evolve.runs.folders.study_folder import RECORDED_FILE, Plan


class RecordedRun(NamedTuple):
    """All that is kept of one run."""

    arm: str
    seed: int
    curve: Curve
    total: int

    @property
    def result(self) -> dict[str, Any]:
        """Its row of `Study.results`. On the benchmark's problems the fitness is the mean."""
        mean = self.curve.fitness[-1]
        scores = {"fitness": mean, "total": self.total, "mean": mean}
        return {"arm": self.arm, "seed": self.seed, **scores}


def recorded_runs(folder: Path, plan: Plan) -> dict[str | None, list[RecordedRun]]:
    """Return them by problem, with every seed. The file has a row for each gain of a run."""
    if not plan.recorded_arms:
        return {}
    try:
        return _by_problem(pd.read_csv(folder / RECORDED_FILE))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise EvolveError(
            f"{folder / RECORDED_FILE} cannot be read ({error}); "
            "it was a copy of results/benchmark-steps.csv"
        ) from error


def _by_problem(steps: pd.DataFrame) -> dict[str | None, list[RecordedRun]]:
    steps["fitness"] = steps["total"] / steps["answers"]
    runs: dict[str | None, list[RecordedRun]] = {}
    for _, rows in steps.groupby(["problem", "arm", "seed"], sort=False):
        last = rows.iloc[-1]
        marks = rows["evaluations"].to_numpy()
        curve = Curve(marks, rows["fitness"].to_numpy(), end=int(marks[-1]))
        run = RecordedRun(last["arm"], int(last["seed"]), curve, int(last["total"]))
        runs.setdefault(last["problem"], []).append(run)
    return runs
