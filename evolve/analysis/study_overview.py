"""A study in a few sentences and tables, for its page and a notebook."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import pandas as pd

from evolve.analysis.fragments import Tables, notice_table
from evolve.analysis.run_overview import RunData
from evolve.runs.folders.study_folder import Plan
from evolve.search.algorithms.base import counted
from evolve.search.measures import Better


class Metric(NamedTuple):
    """A number by which a study can compare its arms."""

    label: str
    better: Better = Better.LOWER


METRICS = {
    "mean": Metric("Champion's mean guesses on all answers"),
    "total": Metric("Champion's total guesses on all answers"),
    "fitness": Metric("Champion's fitness on its training words"),
    "human_mean": Metric("Champion's mean guesses on the human benchmark"),
    "human_solve_rate": Metric("Champion's solve rate on the human benchmark", Better.HIGHER),
    "holdout_mean": Metric("Champion's mean guesses on held-out answers"),
    "validation": Metric("Champion's mean cost on the validation set, which chose it"),
    "test": Metric("Champion's mean guesses on the test games"),
}


class Captioned(NamedTuple):
    """A table with the words that go above it."""

    caption: str
    table: pd.DataFrame


class StudyData(Protocol):
    """The plain data that an overview is made from. `Study` has it all."""

    @property
    def runs(self) -> Mapping[tuple[Any, ...], RunData]:
        """The finished runs, by any problem, arm and seed."""

    @property
    def plan(self) -> Plan:
        """What the study was to run and to test."""

    @property
    def metric(self) -> str:
        """A key of `METRICS`."""

    @property
    def finished(self) -> bool:
        """Whether every run has a result."""

    @property
    def arms(self) -> pd.DataFrame:
        """A row for each arm."""

    @property
    def tests(self) -> pd.DataFrame:
        """A row for each pair of arms."""

    @property
    def ranks(self) -> pd.DataFrame:
        """A row for each arm, across the problems."""

    @property
    def friedman(self) -> str:
        """A sentence on Friedman's test."""

    @property
    def failures(self) -> list[dict[str, Any]]:
        """The arm, seed and error of each run that failed."""

    @property
    def warnings(self) -> list[str]:
        """The notices about the study."""


def study_lead(study: StudyData) -> str:
    """Return the paragraph that opens a study's page: how to read its numbers."""
    runs = study.runs.values()
    parts = "runs" if study.plan.problems else "arms"
    sentences = [f"{counted(len(runs), 'run')}."]
    if study.plan.recorded_arms:
        sentences.append(f"The results of {', '.join(study.plan.recorded_arms)} are shipped ones.")
    about_losses = {run.experiment.rules.loss_sentence for run in runs}
    if len(about_losses) > 1:
        sentences.append(f"The {parts} differ in what a loss counts.")
    else:
        sentences.extend(about_losses)
    trained_on_answers = [run.trains_on_answers for run in runs]
    if all(trained_on_answers):
        sentences.append("The answers are training words.")
    elif any(trained_on_answers):
        sentences.append(f"In some {parts} the answers are training words.")
    if not study.finished:
        sentences.append("This study is not finished.")
    return " ".join(sentences)


def study_tables(study: StudyData) -> Tables:
    """Return those of a study's notices, failures and result tables that have any rows."""
    tables = {**notice_table(study.warnings), "Failed runs": pd.DataFrame(study.failures)}
    tables |= dict(result_tables(study).values())
    return {caption: table for caption, table in tables.items() if len(table)}


def result_tables(study: StudyData) -> dict[str, Captioned]:
    """Return the arms, the tests and any ranks as people read them, by the name of their file."""
    label = METRICS[study.metric].label
    tests = study.tests if study.plan.at else study.tests.drop(columns="at")
    tables = {
        "arms": Captioned(f"{label}: median over seeds, with a 95% bootstrap interval", study.arms),
        "tests": Captioned(f"{label}: {_tests_caption(study.plan)}", tests),
    }
    if study.plan.problems:
        caption = f"Mean rank over the problems, where 1 is best. {study.friedman}"
        if not study.finished:
            caption += " Some runs have no result, and are left out."
        ranks = study.ranks[["arm", "mean_rank", "problems"]]
        tables["ranks"] = Captioned(caption, ranks.sort_values("mean_rank", kind="stable"))
    return tables


def _tests_caption(plan: Plan) -> str:
    pairs = "between arms" if plan.control is None else f"against {plan.control}"
    caption = f"Mann-Whitney tests {pairs}, with Holm's correction{holm_scope(plan)}"
    caption += (
        ". The difference is the arm's median less the other's, and chance lower is Vargha and "
        "Delaney's effect size"
    )
    if plan.at:
        caption += ". A test at a number of evaluations is of the best fitness by then"
    return caption


def holm_scope(plan: Plan) -> str:
    """Return words such as " within each problem", for what is corrected apart."""
    parts = []
    if plan.problems:
        parts.append("problem")
    if plan.at:
        parts.append("budget")
    return f" within each {' and '.join(parts)}" if parts else ""
