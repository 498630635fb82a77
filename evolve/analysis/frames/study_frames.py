"""A stored study, read as tidy pandas frames. An arm is one set of settings, with a run a seed."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from evolve.analysis.fragments import fragment
from evolve.analysis.frames import across_problems
from evolve.analysis.frames.problem_frames import ProblemFrames, RunsByArm, result_of, stacked
from evolve.analysis.frames.recorded import recorded_runs
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.study_runs import arm_notices, planned_run
from evolve.analysis.study_overview import METRICS, study_lead, study_tables
from evolve.analysis.tables import records
from evolve.errors import EvolveError
from evolve.files import PathLike, check_locks
from evolve.runs.folders.study_folder import Slot, read_plan, slots

_MOST_IOH_ROWS = 500_000


class Study:
    """A study folder as it stood when opened.

    In a study with problems, a key of `runs` is (problem, arm, seed) and not (arm, seed), and each
    table that compares arms within a problem begins with the column `problem`.

    Args:
        folder: The study's folder. Opening it imports none of its code.

    Example:
        >>> done = evolve.study({"seeds": 2, "settings": {"population": 4, "generations": 1}})
        >>> evolve.Study(done.folder).results["seed"].tolist()
        [1, 2]
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self.plan = read_plan(self.folder)
        check_locks(self.folder)  # or else every run would seem to have failed
        self.name = self.plan.name
        self.metric = self.plan.metric
        self.problems = self.plan.problems or []
        self.failures: list[dict[str, Any]] = []
        every_slot = list(slots(self.folder, self.plan))
        done = {slot: run for slot in every_slot if (run := self._read(slot))}
        self.runs = {tuple(slot.names.values()): run for slot, run in done.items()}
        self.by_problem = self._grouped(done)
        self.warnings = arm_notices(every_slot)
        self.finished = len(self.runs) == len(every_slot)

    def _read(self, slot: Slot) -> Run | None:
        """Return a slot's run. If it was tried and has no result, add it to the failures."""
        try:
            if slot.folder.is_dir():
                return _run_with_result(slot)
            if slot.error_file.is_file():
                raise EvolveError(slot.error_file.read_text("utf-8"))
        except EvolveError as error:
            self.failures.append(slot.names | {"error": str(error)})
        return None

    def _grouped(self, done: dict[Slot, Run]) -> list[ProblemFrames]:
        grouped: dict[str | None, RunsByArm] = {
            pairing.problem: {} for pairing in self.plan.pairings
        }
        for slot, run in done.items():
            of_arm = grouped[slot.pairing.problem].setdefault(slot.pairing.arm, {})
            of_arm[slot.seed] = run
        recorded = recorded_runs(self.folder, self.plan)
        return [
            ProblemFrames(self.plan, name, runs, recorded.get(name, ()))
            for name, runs in grouped.items()
        ]

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r}, runs={len(self.runs)})"

    def _repr_html_(self) -> str:
        return fragment(f"{self.folder}: {study_lead(self)}", study_tables(self))

    @property
    def summary(self) -> dict[str, Any]:
        """What `evolve study --json` prints."""
        summary = {
            "out": str(self.folder),
            "finished": self.finished,
            "metric": self.metric,
            "arms": records(self.arms),
            "tests": records(self.tests),
            "failures": self.failures,
            "warnings": self.warnings,
        }
        if self.problems:
            summary["problems"] = self.problems
            summary["ranks"] = records(self.ranks)
            summary["friedman"] = self.friedman
        return summary

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row for each finished run, with its champion's scores."""
        return self._of_each_problem(lambda problem: problem.results)

    @cached_property
    def arms(self) -> pd.DataFrame:
        """A row for each arm, with the metric's median over seeds, its 95% interval and range.

        Any baselines follow, with 0 runs.
        """
        return self._of_each_problem(lambda problem: problem.arms_and_baselines)

    @cached_property
    def baselines(self) -> pd.DataFrame:
        """The columns of `results`, for each baseline with each seed, and any best known total."""
        return self._of_each_problem(lambda problem: problem.baselines)

    @cached_property
    def tests(self) -> pd.DataFrame:
        """A row for each planned pair of arms, with a rank test and its effect size.

        It tests the metric where `at` is missing, and else the best fitness within that budget.
        If some pair cannot be compared, the column `why_no_test` has the reason.
        """
        return self._of_each_problem(lambda problem: problem.tests)

    @cached_property
    def convergence(self) -> pd.DataFrame:
        """For each arm, quartiles over seeds of the best fitness within some evaluations."""
        return self._of_each_problem(lambda problem: problem.convergence)

    @cached_property
    def attainment(self) -> pd.DataFrame:
        """For each arm, the share of seeds whose fitness has reached a target, by evaluations.

        Unless the study names a target, it is the median fitness at which the best arm ends,
        among those whose fitness means the same.
        """
        return self._of_each_problem(lambda problem: problem.attainment)

    @cached_property
    def trajectories(self) -> pd.DataFrame:
        """Each run's best fitness so far, with the columns that IOHanalyzer asks for.

        The runs of an arm share their numbers of evaluations, since IOHanalyzer sets them side by
        side and stops reading a run at its first gap.
        """
        most_marks = _MOST_IOH_ROWS // max(len(self.runs), 1)
        return stacked([problem.trajectories(most_marks) for problem in self.by_problem])

    @cached_property
    def lineage(self) -> pd.DataFrame:
        """The ancestors of the best run's champion."""
        return self._of_each_problem(
            lambda problem: problem.best_run.lineage() if problem.best_run else pd.DataFrame()
        )

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """A row for each arm, with its mean rank, Friedman's test, and its rank on each problem."""
        return across_problems.mean_ranks(self._rank_by_problem)

    @property
    def friedman(self) -> str:
        """The result of Friedman's test of those ranks or why there is none, in words."""
        sentences = [across_problems.friedman_sentence(self._rank_by_problem)]
        for problem in self.by_problem:
            if reason := problem.why_unlike(self.metric):
                sentences.append(f"The arms have no ranks on {problem.name}: {reason}.")
        return " ".join(sentences)

    @cached_property
    def anytime(self) -> pd.DataFrame:
        """For each arm, the share of all (problem, seed, target) reached, by evaluations."""
        return across_problems.anytime(self.by_problem)

    @cached_property
    def _rank_by_problem(self) -> pd.DataFrame:
        better = METRICS[self.metric].better
        alike = [problem for problem in self.by_problem if not problem.why_unlike(self.metric)]
        return across_problems.rank_by_problem(alike, self.plan.all_arms, better)

    def _of_each_problem(self, table_of: Callable[[ProblemFrames], pd.DataFrame]) -> pd.DataFrame:
        tables = []
        for problem in self.by_problem:
            table = table_of(problem).copy()
            if problem.name is not None:
                table.insert(0, "problem", problem.name)
            tables.append(table)
        return stacked(tables)


def _run_with_result(slot: Slot) -> Run:
    """Return a slot's run, or raise the reason why it has no result."""
    run = planned_run(slot)
    result_of(run)
    return run
