"""The arms of a study side by side on one problem. A study without problems has just one."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evolve.analysis.frames.curves import Curve, even_marks, marks_of_change, reaches
from evolve.analysis.frames.meanings import Meaning, meaning_of, why_unlike
from evolve.analysis.frames.recorded import RecordedRun
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.run_settings import fitness_is_mean
from evolve.analysis.statistics import median_interval, rank_tests
from evolve.analysis.study_overview import METRICS
from evolve.arrays import Floats, Ints
from evolve.runs.execution.final_scores import SAME_OPENER, figures_in, mean_over, stronger_entropy
from evolve.runs.folders.study_folder import Plan
from evolve.runs.settings.study_file import Pairing

_CONVERGENCE_POINTS = 40
_ARM_COLUMNS = ["arm", "runs", "median", "low", "high", "min", "max"]
_NO_RESULT = np.array([np.nan])
_IOH_COLUMNS = ["evaluations", "best_fitness", "problem", "algorithm", "dimension", "run"]

logger = logging.getLogger(__name__)

RunsByArm = dict[str, dict[int, Run]]  # and then by seed


class _ArmCurves(NamedTuple):
    """The best fitness of an arm's runs, by some numbers of evaluations."""

    marks: Ints  # those numbers
    best: Floats  # a row a seed, a column a mark


class Unit(NamedTuple):
    """How figures show a fitness."""

    name: str
    per_fitness: int = 1


class ProblemFrames:
    """One problem's part of each of a `Study`'s tables, from the arms that have finished runs."""

    def __init__(
        self, plan: Plan, name: str | None, runs: RunsByArm, recorded: Sequence[RecordedRun] = ()
    ) -> None:
        self.name = name
        self.runs = runs
        self._plan = plan
        self._all_recorded = recorded
        self._recorded = [run for run in recorded if run.seed in plan.seeds]

    def why_unlike(self, metric: str, arms: Iterable[str] | None = None) -> str | None:
        """Say why some arms, or all, cannot be compared by the study's metric or by fitness."""
        # A study beside recorded arms was refused unless it had their very problem.
        own = [arm for arm in (self.runs if arms is None else arms) if arm in self.runs]
        meanings = [self._meanings[metric][arm] for arm in own]
        reasons = (why_unlike(meanings[0], other) for other in meanings[1:])
        return next(filter(None, reasons), None)

    def _alike(self, metric: str, arm: str, arms: Iterable[str]) -> list[str]:
        """Return those of the `arms` that can be compared with one."""
        return [other for other in arms if not self.why_unlike(metric, [arm, other])]

    @property
    def _first_runs(self) -> dict[str, Run]:
        """A run of each arm, which stands for the settings of all its seeds."""
        return {arm: next(iter(runs.values())) for arm, runs in self.runs.items()}

    @cached_property
    def _meanings(self) -> dict[str, dict[str, Meaning]]:
        """By metric, and then by arm."""
        return {
            metric: {arm: meaning_of(run, metric) for arm, run in self._first_runs.items()}
            for metric in {self._plan.metric, "fitness"}
        }

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row for each run."""
        rows = [
            {"arm": arm, "seed": seed, **result_of(run)}
            for arm, runs in self.runs.items()
            for seed, run in runs.items()
        ]
        rows += [run.result for run in self._recorded]
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["arm", "seed"])

    @cached_property
    def metric_by_arm(self) -> dict[str, Floats]:
        """The metric of each run, for the arms that have any."""
        return _by_arm(self.results, self._plan.metric)

    @cached_property
    def best_run(self) -> Run | None:
        """The run with the best metric, among the arms that can be compared with the first."""
        if not self.metric_by_arm.keys() & self.runs.keys():
            return None
        metric = self._plan.metric
        first = next(iter(self.metric_by_arm))
        results = self.results[self.results["arm"].isin(self._alike(metric, first, self.runs))]
        values = results[metric].to_numpy(np.float64)
        merits = values * METRICS[metric].better  # a sign, so that higher is better
        best = results.iloc[int(np.nanargmax(merits))]
        return self.runs[best["arm"]][best["seed"]]

    @cached_property
    def arms(self) -> pd.DataFrame:
        """A row for each arm, even one that has no result."""
        counts = Counter(self.results["arm"])
        rows = [
            _summed_up(arm, counts[arm], self.metric_by_arm.get(arm, _NO_RESULT))
            for arm in self._plan.all_arms
        ]
        return pd.DataFrame(rows, columns=_ARM_COLUMNS)

    @cached_property
    def arms_and_baselines(self) -> pd.DataFrame:
        """The same, and then a row for each baseline, which has no runs."""
        metric = self._plan.metric
        whose = self.as_for_first_arm(metric)
        rows = [_summed_up(name + whose, 0, of) for name, of in self.of_baselines(metric).items()]
        return stacked([self.arms, pd.DataFrame(rows, columns=_ARM_COLUMNS)])

    @cached_property
    def baselines(self) -> pd.DataFrame:
        """A row for each baseline and seed."""
        stored = self._plan.baseline_scores or ()
        rows = [row for row in stored if row.get("problem") == self.name]
        if not rows:
            return pd.DataFrame(columns=["arm", "seed"])
        return pd.DataFrame(rows).drop(columns="problem").astype({"seed": "Int64"})

    def of_baselines(self, metric: str) -> dict[str, Floats]:
        """Return a metric for each seed, by the baselines that have it."""
        return _by_arm(self.baselines, metric)

    def as_for_first_arm(self, metric: str) -> str:
        """Return what follows a baseline's name, if the arms mean different things by a metric."""
        return f" (as for {self._plan.arms[0]})" if self.why_unlike(metric) else ""

    @cached_property
    def tests(self) -> pd.DataFrame:
        """The final tests, and then those at each budget. Each lot has its own correction."""
        tables = []
        for at in (None, *(self._plan.at or ())):
            samples = self.metric_by_arm if at is None else self._fitness_at(at)
            table = rank_tests(samples, self._plan.control, partial(self._why_no_test, at))
            table["at"] = pd.array([at] * len(table), dtype="Int64")
            tables.append(table)
        return stacked(tables)

    def _fitness_at(self, budget: int) -> dict[str, Floats]:
        return {
            arm: np.array([curve.at(budget) for curve in curves])
            for arm, curves in self._curves.items()
        }

    def _why_no_test(self, at: int | None, arm: str, other: str) -> str | None:
        for name in (arm, other):
            if len({run.has_older_rules for run in self.runs.get(name, {}).values()}) > 1:
                return f"only some runs of {name} were made by an older release's rules"
        if at is None:
            return self.why_unlike(self._plan.metric, [arm, other])
        if not self.exact_curves.keys() >= {arm, other}:
            return "a fitness on varying targets is partly luck"
        return self.why_unlike("fitness", [arm, other])

    @cached_property
    def unit(self) -> Unit:
        """That of the study's metric, if the fitness is the same thing."""
        first_runs = list(self._first_runs.values())
        is_mean = all(fitness_is_mean(run.experiment) for run in first_runs)
        if not first_runs or not is_mean or self.why_unlike("fitness"):
            return Unit("fitness")
        if self._plan.metric == "total":
            return Unit("total guesses", first_runs[0].summary["champion"]["games"])
        return Unit("mean guesses" if self._plan.metric == "mean" else "fitness")

    @cached_property
    def convergence(self) -> pd.DataFrame:
        """A row for each arm and number of evaluations."""
        rows = []
        for arm, (marks, best) in self._evenly_read.items():
            quartiles = np.quantile(best, [0.25, 0.5, 0.75], axis=0)
            rows += [(arm, mark, *row) for mark, row in zip(marks, quartiles.T, strict=True)]
        return pd.DataFrame(rows, columns=["arm", "evaluations", "q25", "median", "q75"])

    @cached_property
    def attainment(self) -> pd.DataFrame:
        """The same, for the arms whose targets do not vary."""
        exact = {arm: self._evenly_read[arm] for arm in self.exact_curves}
        final_medians = {arm: float(np.median(own.best[:, -1])) for arm, own in exact.items()}
        rows = []
        for arm, (marks, best) in exact.items():
            target = self._plan.target
            if target is None:
                target = min(final_medians[other] for other in self._alike("fitness", arm, exact))
            shares = reaches(best, target).mean(axis=0)
            rows += [(arm, target, mark, share) for mark, share in zip(marks, shares, strict=True)]
        return pd.DataFrame(rows, columns=["arm", "target", "evaluations", "share"])

    def trajectories(self, most_marks: int) -> pd.DataFrame:
        """Return the rows for IOHanalyzer, with at most so many for each run."""
        rows = []
        for arm, curves in self.exact_curves.items():
            problem = self._iohanalyzer_problem(arm)
            marks = self._thinned(marks_of_change(curves), most_marks, arm)
            seeds = self.results.loc[self.results["arm"] == arm, "seed"]
            for seed, curve in zip(seeds, curves, strict=True):
                for mark, best in zip(marks, curve.at(marks), strict=True):
                    rows.append((mark, best, problem, arm, 1, seed))
        return pd.DataFrame(rows, columns=_IOH_COLUMNS)

    def _iohanalyzer_problem(self, arm: str) -> str:
        """It compares all the arms of a problem, so each meaning of fitness is one of its own."""
        name = self.name or self._plan.name
        alike = self._alike("fitness", arm, self.exact_curves)
        return name if len(alike) == len(self.exact_curves) else f"{name} (as for {alike[0]})"

    def _thinned(self, marks: Ints, most: int, arm: str) -> Ints:
        if len(marks) <= most:
            return marks
        logger.warning(
            "To stay small, iohanalyzer.csv has %s of the %s steps of arm %s.",
            most,
            len(marks),
            Pairing(self.name, arm).label,
        )
        return marks.take(np.linspace(0, len(marks) - 1, most).round().astype(int))

    @cached_property
    def exact_curves(self) -> dict[str, list[Curve]]:
        """Each run's curve, without the arms whose best so far would be their luckiest sample."""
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
        return {arm: curves for arm, curves in self._curves.items() if arm not in sampled}

    @cached_property
    def _curves(self) -> dict[str, list[Curve]]:
        curves = {arm: list(map(Curve.of, runs.values())) for arm, runs in self.runs.items()}
        for run in self._recorded:
            curves.setdefault(run.arm, []).append(run.curve)
        return curves

    @property
    def curves_for_targets(self) -> list[Curve]:
        """The recorded ones if there are any, so that all studies beside them have one scale."""
        recorded = [run.curve for run in self._all_recorded]
        return recorded or [curve for curves in self.exact_curves.values() for curve in curves]

    @cached_property
    def _evenly_read(self) -> dict[str, _ArmCurves]:
        by_arm = {}
        last = max((curve.end for curves in self._curves.values() for curve in curves), default=0)
        for arm, curves in self._curves.items():
            marks = even_marks(curves, last, _CONVERGENCE_POINTS)
            by_arm[arm] = _ArmCurves(marks, np.array([curve.at(marks) for curve in curves]))
        return by_arm


def _by_arm(rows: pd.DataFrame, metric: str) -> dict[str, Floats]:
    if metric not in rows:
        return {}
    groups = rows.dropna(subset=metric).groupby("arm", sort=False)[metric]
    return {str(arm): values.to_numpy(np.float64) for arm, values in groups}


def _summed_up(arm: str, runs: int, values: Floats) -> tuple[object, ...]:
    return arm, runs, np.median(values), *median_interval(values), values.min(), values.max()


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
    row |= figures_in(summary)
    if tests := summary.get("test"):
        row["test_entropy_same_opener"] = mean_over(tests, lambda game: game[SAME_OPENER])
        row["test_entropy_at_its_best"] = mean_over(tests, stronger_entropy)
    return row | {key: summary[key] for key in ("evaluations", "games_played")}
