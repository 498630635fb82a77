"""The arms of a study side by side on one problem. A study without problems has just one."""

import logging
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evolve.analysis.frames import curves
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.statistics import median_interval, rank_tests
from evolve.analysis.study_overview import METRICS
from evolve.arrays import Floats, Ints
from evolve.runs.folders.study_folder import Plan
from evolve.runs.settings.study_file import Cell

_CONVERGENCE_POINTS = 40
_IOH_COLUMNS = ["evaluations", "best_fitness", "problem", "algorithm", "dimension", "run"]

logger = logging.getLogger(__name__)

RunsByArm = dict[str, dict[int, Run]]  # and then by seed


class _ArmCurves(NamedTuple):
    """The best fitness of an arm's runs, by some numbers of evaluations."""

    marks: Ints  # those numbers
    best: Floats  # a row a seed, a column a mark


class ProblemFrames:
    """One problem's part of each of a `Study`'s tables, from the arms that have finished runs."""

    def __init__(self, plan: Plan, name: str | None, runs: RunsByArm) -> None:
        self.name = name
        self.runs = runs
        self._plan = plan

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row for each run."""
        rows = [
            {"arm": arm, "seed": seed, **result_of(run)}
            for arm, runs in self.runs.items()
            for seed, run in runs.items()
        ]
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["arm", "seed"])

    @cached_property
    def metric_by_arm(self) -> dict[str, Floats]:
        """The metric of each run, for the arms that have any."""
        metric = self._plan.metric
        if metric not in self.results:
            return {}
        groups = self.results.dropna(subset=metric).groupby("arm", sort=False)[metric]
        return {str(arm): values.to_numpy(np.float64) for arm, values in groups}

    @cached_property
    def best_run(self) -> Run | None:
        """The run with the best metric."""
        if not self.metric_by_arm:
            return None
        values = self.results[self._plan.metric].to_numpy(np.float64)
        merits = values * METRICS[self._plan.metric].better  # a sign, so that higher is better
        best = self.results.iloc[int(np.nanargmax(merits))]
        return self.runs[best["arm"]][best["seed"]]

    @cached_property
    def arms(self) -> pd.DataFrame:
        """A row for each arm, even one that has no result."""
        rows = []
        for arm in self._plan.arms:
            values = self.metric_by_arm.get(arm, np.array([np.nan]))
            low, high = median_interval(values)
            count = len(self.runs.get(arm, {}))
            rows.append((arm, count, np.median(values), low, high, values.min(), values.max()))
        return pd.DataFrame(rows, columns=["arm", "runs", "median", "low", "high", "min", "max"])

    @cached_property
    def tests(self) -> pd.DataFrame:
        """The final tests, and then those at each budget. Each lot has its own correction."""
        samples: dict[int | None, dict[str, Floats]] = {None: self.metric_by_arm}
        for budget in self._plan.at or ():
            samples[budget] = self._fitness_at(budget)
        tables = []
        for at, by_arm in samples.items():
            table = rank_tests(by_arm, self._plan.control)
            table["at"] = pd.array([at] * len(table), dtype="Int64")
            tables.append(table)
        return stacked(tables)

    def _fitness_at(self, budget: int) -> dict[str, Floats]:
        marks = np.array([budget])
        return {
            arm: np.concatenate([curves.best_within_budget(run, marks) for run in runs.values()])
            for arm, runs in self.exact_runs.items()
            if self._start_of(arm) <= budget
        }

    def _start_of(self, arm: str) -> int:
        """Return the evaluations after which all of an arm's runs have a fitness."""
        return max(map(curves.first_mark, self.runs[arm].values()))

    def late_starts(self) -> list[str]:
        """Return a notice for each arm that has no fitness yet at one of the budgets."""
        if not self._plan.at:
            return []
        return [
            f"The tests before {self._start_of(arm):,} evaluations leave out arm "
            f"{Cell(self.name, arm).label}, whose first generation ends only then."
            for arm in self.exact_runs
            if self._start_of(arm) > min(self._plan.at)
        ]

    @cached_property
    def convergence(self) -> pd.DataFrame:
        """A row for each arm and number of evaluations."""
        rows = []
        for arm, (marks, best) in self._curves.items():
            quartiles = np.quantile(best, [0.25, 0.5, 0.75], axis=0)
            rows += [(arm, mark, *row) for mark, row in zip(marks, quartiles.T, strict=True)]
        return pd.DataFrame(rows, columns=["arm", "evaluations", "q25", "median", "q75"])

    @cached_property
    def attainment(self) -> pd.DataFrame:
        """The same, for the arms whose targets do not vary."""
        exact = {arm: self._curves[arm] for arm in self.exact_runs}
        target = self._plan.target
        if target is None:
            final_medians = [np.median(own.best[:, -1]) for own in exact.values()]
            target = min(final_medians, default=np.nan)
        rows = []
        for arm, (marks, best) in exact.items():
            shares = curves.reaches(best, target).mean(axis=0)
            rows += [(arm, target, mark, share) for mark, share in zip(marks, shares, strict=True)]
        return pd.DataFrame(rows, columns=["arm", "target", "evaluations", "share"])

    def trajectories(self, most_marks: int) -> pd.DataFrame:
        """Return the rows for IOHanalyzer, with at most so many for each run."""
        problem = self.name or self._plan.name
        rows = []
        for arm, runs in self.exact_runs.items():
            marks = self._thinned(curves.marks_of_change(list(runs.values())), most_marks, arm)
            for seed, run in runs.items():
                for mark, best in zip(marks, curves.best_within_budget(run, marks), strict=True):
                    rows.append((mark, best, problem, arm, 1, seed))
        return pd.DataFrame(rows, columns=_IOH_COLUMNS)

    def _thinned(self, marks: Ints, most: int, arm: str) -> Ints:
        if len(marks) <= most:
            return marks
        logger.warning(
            "To stay small, iohanalyzer.csv has %s of the %s steps of arm %s.",
            most,
            len(marks),
            Cell(self.name, arm).label,
        )
        return marks.take(np.linspace(0, len(marks) - 1, most).round().astype(int))

    @cached_property
    def exact_runs(self) -> RunsByArm:
        """The runs, without the arms whose best fitness so far would be their luckiest sample."""
        sampled = [
            arm
            for arm, runs in self.runs.items()
            if any(run.varying_targets for run in runs.values())
        ]
        if sampled:
            logger.warning(
                "Attainment and iohanalyzer.csv leave out %s%s: a sampled fitness is partly luck.",
                ", ".join(sorted(sampled)),
                "" if self.name is None else f" on problem {self.name!r}",
            )
        return {arm: runs for arm, runs in self.runs.items() if arm not in sampled}

    @cached_property
    def _curves(self) -> dict[str, _ArmCurves]:
        by_arm = {}
        for arm, runs in self.runs.items():
            marks = curves.even_marks(list(runs.values()), _CONVERGENCE_POINTS)
            best = np.array([curves.best_by(run, marks) for run in runs.values()])
            by_arm[arm] = _ArmCurves(marks, best)
        return by_arm


def stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Return one table under another. Empty ones are skipped, as they would spoil the types."""
    filled = [table for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else tables[0]


def result_of(run: Run) -> dict[str, Any]:
    """Return a run's row of `Study.results`."""
    summary = run.summary
    provenance = run.champion.provenance
    row: dict[str, Any] = {
        key: provenance[key] for key in ("fitness", "validation") if key in provenance
    }
    row |= {key: summary["champion"][key] for key in ("opener", "total", "mean", "losses")}
    for targets in ("human", "holdout"):
        if targets in summary:
            score = summary[targets]["champion"]
            row |= {f"{targets}_{key}": score[key] for key in ("mean", "solve_rate")}
    return row | {key: summary[key] for key in ("evaluations", "games_played")}
