"""A stored study, read as tidy pandas frames."""

import logging
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evolve.analysis.frames.run_frames import Run
from evolve.analysis.statistics import median_interval, rank_tests
from evolve.arrays import Floats, Ints
from evolve.errors import EvolveError
from evolve.files import PathLike
from evolve.runs.folders.kept_notices import notices_of
from evolve.runs.folders.study_folder import Slot, read_plan, slots
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import stored_experiment
from evolve.solvers.game_settings import as_stored

_CONVERGENCE_POINTS = 40
_MOST_WARNINGS = 5
_MOST_IOH_ROWS = 500_000
_IOH_COLUMNS = ["evaluations", "best_fitness", "problem", "algorithm", "dimension", "run"]

logger = logging.getLogger(__name__)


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
        self.name, self.metric, self._arm_names = plan.name, plan.metric, plan.arms
        self._target = plan.target
        every = list(slots(self.folder, plan))
        self.runs: dict[tuple[str, int], Run] = {}
        self.failures: list[dict[str, Any]] = []
        for slot in every:
            try:
                if slot.folder.is_dir():
                    self.runs[slot.arm, slot.seed] = finished_run(slot)
                elif slot.error_file.is_file():
                    raise EvolveError(slot.error_file.read_text("utf-8"))
            except EvolveError as error:
                self.failures.append({"arm": slot.arm, "seed": slot.seed, "error": str(error)})
        unlike_runs = [
            f"This study pools unlike runs: {difference}."
            for slot in every
            if (run := self.runs.get((slot.arm, slot.seed))) and (difference := unlike(slot, run))
        ]
        for warning in unlike_runs[:_MOST_WARNINGS]:
            logger.warning("%s", warning)
        self.warnings = [*unlike_runs, *arm_notices(every)]
        self.finished = len(self.runs) == len(every)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r}, runs={len(self.runs)})"

    def _repr_html_(self) -> str:
        from evolve.analysis.reports.study_report import study_html  # which imports this module

        return study_html(self)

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
        rows = [{"arm": a, "seed": s, **_result(run)} for (a, s), run in self.runs.items()]
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["arm", "seed"])

    @cached_property
    def arms(self) -> pd.DataFrame:
        """A row for each arm: the median of the metric over seeds, its 95% interval and range."""
        rows = []
        for arm in self._arm_names:
            values = self._samples.get(arm, np.array([np.nan]))
            spread = (np.median(values), *median_interval(values), values.min(), values.max())
            rows.append((arm, sum(name == arm for name, _ in self.runs), *spread))
        return pd.DataFrame(rows, columns=["arm", "runs", "median", "low", "high", "min", "max"])

    @cached_property
    def tests(self) -> pd.DataFrame:
        """A row for each pair of arms: a rank test of the metric, with its effect size."""
        return rank_tests(self._samples)

    @cached_property
    def convergence(self) -> pd.DataFrame:
        """For each arm, quartiles over seeds of the best fitness within some evaluations."""
        rows = []
        for arm, (marks, best) in self._progress.items():
            quartiles = np.quantile(best, [0.25, 0.5, 0.75], axis=0)
            rows += [(arm, mark, *row) for mark, row in zip(marks, quartiles.T, strict=True)]
        return pd.DataFrame(rows, columns=["arm", "evaluations", "q25", "median", "q75"])

    @cached_property
    def attainment(self) -> pd.DataFrame:
        """For each arm, the share of seeds whose fitness has reached a target, by evaluations."""
        exact = {arm: curves for arm, curves in self._progress.items() if arm not in self._sampled}
        finals = [np.median(best[:, -1]) for _, best in exact.values()]
        target = min(finals, default=np.nan) if self._target is None else self._target
        rows = [
            (arm, target, mark, share)
            for arm, (marks, best) in exact.items()
            for mark, share in zip(marks, (best <= target).mean(axis=0), strict=True)
        ]
        return pd.DataFrame(rows, columns=["arm", "target", "evaluations", "share"])

    @cached_property
    def trajectories(self) -> pd.DataFrame:
        """Each run's best fitness so far, with the columns that IOHanalyzer asks for.

        The runs of an arm share their numbers of evaluations, since IOHanalyzer sets them side by
        side and stops reading a run at its first gap.
        """
        rows = []
        for arm in self._arm_names:
            runs = {seed: run for (name, seed), run in self.runs.items() if name == arm}
            if not runs or arm in self._sampled:
                continue
            marks = _shared_marks(list(runs.values()))
            most = _MOST_IOH_ROWS // len(self.runs)
            if len(marks) > most:
                logger.warning(
                    "To stay small, iohanalyzer.csv has %s of the %s steps of arm %r.",
                    most,
                    len(marks),
                    arm,
                )
                marks = marks[np.linspace(0, len(marks) - 1, most).round().astype(int)]
            for seed, run in runs.items():
                for mark, best in zip(marks, _best_within_budget(run, marks), strict=True):
                    rows.append((mark, best, self.name, arm, 1, seed))
        return pd.DataFrame(rows, columns=_IOH_COLUMNS)

    @cached_property
    def _sampled(self) -> set[str]:
        """The arms whose best fitness so far would be their luckiest sample."""
        arms = {arm for (arm, _), run in self.runs.items() if run.experiment.sample}
        if arms:
            logger.warning(
                "Attainment and iohanalyzer.csv leave out %s: a sampled fitness is partly luck.",
                ", ".join(sorted(arms)),
            )
        return arms

    @cached_property
    def _progress(self) -> dict[str, tuple[Ints, Floats]]:
        """By arm, some numbers of evaluations, and each seed's best fitness within them."""
        progress = {}
        for arm in self._arm_names:
            if runs := [run for (name, _), run in self.runs.items() if name == arm]:
                first = max(run.history["evaluations"].iloc[0] for run in runs)
                last = max(first, *(run.summary["evaluations"] for run in runs))
                marks = np.unique(np.linspace(first, last, _CONVERGENCE_POINTS).astype(int))
                progress[arm] = marks, np.array([_best_by(run, marks) for run in runs])
        return progress

    @cached_property
    def _samples(self) -> dict[str, Floats]:
        if self.metric not in self.results:
            return {}
        groups = self.results.dropna(subset=self.metric).groupby("arm", sort=False)[self.metric]
        return {str(arm): values.to_numpy(np.float64) for arm, values in groups}


def arm_notices(every: list[Slot]) -> list[str]:
    """Return each notice that is kept with an arm or its runs, and the arms that have it."""
    arms_by_notice: dict[str, list[str]] = {}
    for arm, own_slots in groupby(every, key=lambda slot: slot.arm):
        first, *others = own_slots
        with suppress(EvolveError):  # an arm that cannot be read has a warning of its own
            folders = [first.inputs, *(slot.folder for slot in (first, *others))]
            for notice in notices_of(stored_experiment(first.inputs), *folders):
                arms_by_notice.setdefault(notice, []).append(repr(arm))
    return [
        f"{notice} (In {'arms' if len(arms) > 1 else 'arm'} {', '.join(arms)}.)"
        for notice, arms in arms_by_notice.items()
    ]


def finished_run(slot: Slot) -> Run:
    """Return a slot's run, or say why it has no result."""
    run = Run(slot.folder)
    _result(run)
    return run


def unlike(slot: Slot, run: Run) -> str | None:
    """Say how a run is not what its arm describes, if it is not."""
    try:
        began = Experiment.parse(as_stored(run.experiment.model_dump()), run.folder)
        if not (names := slot.differences(began)):
            return None
    except EvolveError as error:
        return f"the inputs of arm {slot.arm!r} cannot be read ({error})"
    return f"seed {slot.seed} of arm {slot.arm!r} differs from {slot.inputs} in {', '.join(names)}"


def _result(run: Run) -> dict[str, Any]:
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


def _shared_marks(runs: list[Run]) -> Ints:
    """Return the numbers of evaluations at which any of the runs improves or ends."""
    marks = set()
    starts = []
    for run in runs:
        end = run.summary["evaluations"]
        own = np.minimum(run.history["evaluations"].to_numpy(), end)
        improved = np.diff(_best_within_budget(run, own), prepend=np.inf) != 0
        marks.update([*own[improved], end])
        starts.append(own[0])
    all_started = max(starts)
    return np.array(sorted(mark for mark in marks if mark >= all_started))


def _best_within_budget(run: Run, marks: Ints) -> Floats:
    """A generation that overran the budget does not count, unless it is the only one."""
    within = np.minimum(marks, run.summary["evaluations"])
    return _best_by(run, np.maximum(within, run.history["evaluations"].iloc[0]))


def _best_by(run: Run, marks: Ints) -> Floats:
    """A sampled run's best so far would be its luckiest, so it shows its latest instead."""
    history = run.history
    best = history["best_fitness"] if run.experiment.sample else history["best_fitness"].cummin()
    places = np.searchsorted(history["evaluations"].to_numpy(), marks, side="right") - 1
    return np.asarray(best, np.float64).take(places)
