"""A study in a few sentences and tables, for its page and a notebook."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import pandas as pd

from evolve.analysis.fragments import Tables, notice_table
from evolve.analysis.run_overview import RunData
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
}


class StudyData(Protocol):
    """The plain data that an overview is made from. `Study` has it all."""

    @property
    def runs(self) -> Mapping[tuple[str, int], RunData]:
        """The finished runs, by arm and seed."""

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
    def failures(self) -> list[dict[str, Any]]:
        """The arm, seed and error of each run that failed."""

    @property
    def warnings(self) -> list[str]:
        """The notices about the study."""


def study_lead(study: StudyData) -> str:
    """Return the paragraph that opens a study's page: how to read its numbers."""
    runs = study.runs.values()
    sentences = [f"{len(runs)} runs."]
    about_losses = {run.experiment.rules.loss_sentence for run in runs}
    if len(about_losses) > 1:
        sentences.append("The arms differ in what a loss counts.")
    else:
        sentences.extend(about_losses)
    trained_on_answers = [run.trains_on_answers for run in runs]
    if all(trained_on_answers):
        sentences.append("The answers are training words.")
    elif any(trained_on_answers):
        sentences.append("In some arms the answers are training words.")
    if not study.finished:
        sentences.append("This study is not finished.")
    return " ".join(sentences)


def study_tables(study: StudyData) -> Tables:
    """Return those of a study's notices, failures, arms and tests that have any rows."""
    label = METRICS[study.metric].label
    tables = {
        **notice_table(study.warnings),
        "Failed runs": pd.DataFrame(study.failures),
        f"{label}: median over seeds, with a 95% bootstrap interval": study.arms,
        "Mann-Whitney tests between arms, with Holm's correction": study.tests,
    }
    return {caption: table for caption, table in tables.items() if len(table)}
