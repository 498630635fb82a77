"""A stored study, read as tidy pandas frames. An arm is one set of settings, with a run a seed."""

import logging
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evolve.analysis.fragments import fragment
from evolve.analysis.frames import curves
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.statistics import median_interval, rank_tests
from evolve.analysis.study_overview import study_lead, study_tables
from evolve.arrays import Floats, Ints
from evolve.errors import EvolveError
from evolve.files import PathLike
from evolve.runs.folders.kept_notices import notices_of
from evolve.runs.folders.study_folder import Slot, read_plan, slots
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import stored_experiment
from evolve.solvers.game_settings import with_first_letter_rules_if_unset

_CONVERGENCE_POINTS = 40
_MOST_WARNINGS = 5
_MOST_IOH_ROWS = 500_000
_IOH_COLUMNS = ["evaluations", "best_fitness", "problem", "algorithm", "dimension", "run"]

logger = logging.getLogger(__name__)


class _ArmCurves(NamedTuple):
    """The best fitness of an arm's runs, by some numbers of evaluations."""

    marks: Ints  # those numbers
    best: Floats  # a row a seed, a column a mark


class Study:
    """A study folder as it stood when opened.

    Args:
        folder: The study's folder. Opening it imports none of its code.

    Example:
        >>> done = evolve.study({"seeds": 2, "settings": {"population": 4, "generations": 1}})
        >>> evolve.Study(done.folder).results["seed"].tolist()
        [1, 2]
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        plan = read_plan(self.folder)
        self.name = plan.name
        self.metric = plan.metric
        self._arm_names = plan.arms
        self._target = plan.target
        self.runs: dict[tuple[str, int], Run] = {}
        self.failures: list[dict[str, Any]] = []
        every_slot = list(slots(self.folder, plan))
        for slot in every_slot:
            self._read(slot)
        self.warnings = [*self._warn_of_unlike_runs(every_slot), *arm_notices(every_slot)]
        self.finished = len(self.runs) == len(every_slot)

    def _read(self, slot: Slot) -> None:
        """Add a slot to the runs or to the failures, unless it has yet to be tried."""
        try:
            if slot.folder.is_dir():
                self.runs[slot.arm, slot.seed] = _run_with_result(slot)
            elif slot.error_file.is_file():
                raise EvolveError(slot.error_file.read_text("utf-8"))
        except EvolveError as error:
            self.failures.append({"arm": slot.arm, "seed": slot.seed, "error": str(error)})

    def _warn_of_unlike_runs(self, every_slot: list[Slot]) -> list[str]:
        """Return a warning for each run that is not what its arm describes, and log a few."""
        warnings = []
        for slot in every_slot:
            run = self.runs.get((slot.arm, slot.seed))
            difference = unlike(slot, run) if run else None
            if difference:
                warnings.append(f"This study pools unlike runs: {difference}.")
        for warning in warnings[:_MOST_WARNINGS]:
            logger.warning("%s", warning)
        return warnings

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r}, runs={len(self.runs)})"

    def _repr_html_(self) -> str:
        return fragment(f"{self.folder}: {study_lead(self)}", study_tables(self))

    @property
    def summary(self) -> dict[str, Any]:
        """What `evolve study --json` prints."""
        arms = self.arms.astype(object).where(self.arms.notna(), None).to_dict("records")
        return {
            "out": str(self.folder),
            "finished": self.finished,
            "metric": self.metric,
            "arms": arms,
            "tests": self.tests.to_dict("records"),
            "failures": self.failures,
            "warnings": self.warnings,
        }

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row for each finished run: its champion's scores."""
        rows = [
            {"arm": arm, "seed": seed, **_result(run)} for (arm, seed), run in self.runs.items()
        ]
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["arm", "seed"])

    @cached_property
    def arms(self) -> pd.DataFrame:
        """A row for each arm: the median of the metric over seeds, its 95% interval and range."""
        rows = []
        for arm in self._arm_names:
            values = self._metric_by_arm.get(arm, np.array([np.nan]))
            low, high = median_interval(values)
            count = len(self._runs_of(arm))
            rows.append((arm, count, np.median(values), low, high, values.min(), values.max()))
        return pd.DataFrame(rows, columns=["arm", "runs", "median", "low", "high", "min", "max"])

    @cached_property
    def tests(self) -> pd.DataFrame:
        """A row for each pair of arms: a rank test of the metric, with its effect size."""
        return rank_tests(self._metric_by_arm)

    @cached_property
    def convergence(self) -> pd.DataFrame:
        """For each arm, quartiles over seeds of the best fitness within some evaluations."""
        rows = []
        for arm, (marks, best) in self._curves.items():
            quartiles = np.quantile(best, [0.25, 0.5, 0.75], axis=0)
            rows += [(arm, mark, *row) for mark, row in zip(marks, quartiles.T, strict=True)]
        return pd.DataFrame(rows, columns=["arm", "evaluations", "q25", "median", "q75"])

    @cached_property
    def attainment(self) -> pd.DataFrame:
        """For each arm, the share of seeds whose fitness has reached a target, by evaluations.

        Unless the study names a target, it is the median fitness at which the best arm ends.
        """
        exact = {arm: own for arm, own in self._curves.items() if arm not in self._sampled_arms}
        target = self._target
        if target is None:
            final_medians = [np.median(own.best[:, -1]) for own in exact.values()]
            target = min(final_medians, default=np.nan)
        rows = []
        for arm, (marks, best) in exact.items():
            shares = (best <= target).mean(axis=0)
            rows += [(arm, target, mark, share) for mark, share in zip(marks, shares, strict=True)]
        return pd.DataFrame(rows, columns=["arm", "target", "evaluations", "share"])

    @cached_property
    def trajectories(self) -> pd.DataFrame:
        """Each run's best fitness so far, with the columns that IOHanalyzer asks for.

        The runs of an arm share their numbers of evaluations, since IOHanalyzer sets them side by
        side and stops reading a run at its first gap.
        """
        rows = []
        for arm in self._arm_names:
            runs = self._runs_of(arm)
            if not runs or arm in self._sampled_arms:
                continue
            marks = self._thinned(curves.marks_of_change(list(runs.values())), arm)
            for seed, run in runs.items():
                for mark, best in zip(marks, curves.best_within_budget(run, marks), strict=True):
                    rows.append((mark, best, self.name, arm, 1, seed))
        return pd.DataFrame(rows, columns=_IOH_COLUMNS)

    def _thinned(self, marks: Ints, arm: str) -> Ints:
        """Return as many of an arm's marks as fit in its part of `trajectories`."""
        most = _MOST_IOH_ROWS // len(self.runs)
        if len(marks) <= most:
            return marks
        logger.warning(
            "To stay small, iohanalyzer.csv has %s of the %s steps of arm %r.",
            most,
            len(marks),
            arm,
        )
        return marks.take(np.linspace(0, len(marks) - 1, most).round().astype(int))

    def _runs_of(self, arm: str) -> dict[int, Run]:
        """Return an arm's finished runs, by seed."""
        return {seed: run for (name, seed), run in self.runs.items() if name == arm}

    @cached_property
    def _sampled_arms(self) -> set[str]:
        """The arms whose best fitness so far would be their luckiest sample."""
        arms = {arm for (arm, _), run in self.runs.items() if run.varying_targets}
        if arms:
            logger.warning(
                "Attainment and iohanalyzer.csv leave out %s: a sampled fitness is partly luck.",
                ", ".join(sorted(arms)),
            )
        return arms

    @cached_property
    def _curves(self) -> dict[str, _ArmCurves]:
        by_arm = {}
        for arm in self._arm_names:
            runs = list(self._runs_of(arm).values())
            if runs:
                marks = curves.even_marks(runs, _CONVERGENCE_POINTS)
                best = np.array([curves.best_by(run, marks) for run in runs])
                by_arm[arm] = _ArmCurves(marks, best)
        return by_arm

    @cached_property
    def _metric_by_arm(self) -> dict[str, Floats]:
        if self.metric not in self.results:
            return {}
        groups = self.results.dropna(subset=self.metric).groupby("arm", sort=False)[self.metric]
        return {str(arm): values.to_numpy(np.float64) for arm, values in groups}


def arm_notices(every_slot: list[Slot]) -> list[str]:
    """Return each notice that is kept with an arm or its runs, and the arms that have it."""
    arms_by_notice: dict[str, list[str]] = {}
    for arm, group in groupby(every_slot, key=lambda slot: slot.arm):
        own_slots = list(group)
        inputs = own_slots[0].inputs
        folders = [inputs, *(slot.folder for slot in own_slots)]
        with suppress(EvolveError):  # an arm that cannot be read has a warning of its own
            for notice in notices_of(stored_experiment(inputs), *folders):
                arms_by_notice.setdefault(notice, []).append(repr(arm))
    notices = []
    for notice, arms in arms_by_notice.items():
        noun = "arms" if len(arms) > 1 else "arm"
        notices.append(f"{notice} (In {noun} {', '.join(arms)}.)")
    return notices


def _run_with_result(slot: Slot) -> Run:
    """Return a slot's run, or raise the reason why it has no result."""
    run = Run(slot.folder)
    _result(run)
    return run


def unlike(slot: Slot, run: Run) -> str | None:
    """Say how a run is not what its arm describes, if it is not."""
    try:
        stored = with_first_letter_rules_if_unset(run.experiment.model_dump())
        began = Experiment.parse(stored, run.folder)
        names = slot.differences(began)
    except EvolveError as error:
        return f"the inputs of arm {slot.arm!r} cannot be read ({error})"
    if not names:
        return None
    return f"seed {slot.seed} of arm {slot.arm!r} differs from {slot.inputs} in {', '.join(names)}"


def _result(run: Run) -> dict[str, Any]:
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
