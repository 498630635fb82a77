"""A study in a few sentences and tables, for its page and a notebook."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

import pandas as pd

from evolve.analysis.fragments import Tables, notice_table
from evolve.analysis.run_story import RunData
from evolve.phrasing import counted, listed
from evolve.runs.folders.study_folder import Plan
from evolve.search.measures import Better

_SIGNIFICANT = 0.05  # a p-value, after Holm's correction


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


def quoted(names: Iterable[str]) -> str:
    """Return the names of some arms or problems, as a sentence has them."""
    return listed(f"'{name}'" for name in names)


def study_verdict(study: StudyData) -> str | None:
    """Say which arm did better, or why that cannot be told. One arm alone has no verdict."""
    tests = study.tests[study.tests["at"].isna()]
    if tests.empty:
        return None
    if tests["p"].isna().all():
        return f"The arms cannot be compared: {tests['why_no_test'].iloc[0]}."
    wins = _wins(tests, METRICS[study.metric].better)
    if not wins.empty:
        claims = "; ".join(_claims(wins, study))
        return f"By the {METRICS[study.metric].label.lower()}, {claims} (p < {_SIGNIFICANT})."
    seeds = len(study.plan.seeds)
    corrected_over = tests["p"].count() / len(study.plan.problems or [None])
    least_p = corrected_over * 2 / math.comb(2 * seeds, seeds)  # if one arm wins on every seed
    if least_p >= _SIGNIFICANT:
        return f"With {counted(seeds, 'seed')}, there are too few to tell which arm is better."
    return f"No arm did better than another beyond what chance allows with {seeds} seeds."


def _wins(tests: pd.DataFrame, better: Better) -> pd.DataFrame:
    """Return the winner and the loser of each test that tells them apart."""
    clear = tests[tests["p_holm"] < _SIGNIFICANT]
    arm_wins = (clear["chance_lower"] > 0.5) == (better == Better.LOWER)
    winners = clear["arm"].where(arm_wins, clear["other"])
    losers = clear["other"].where(arm_wins, clear["arm"])
    return pd.DataFrame({"winner": winners, "loser": losers})


def _claims(wins: pd.DataFrame, study: StudyData) -> Iterator[str]:
    """Give the whole record of the best arm that won, and of each other that never lost."""
    best, *others = (arm for arm in _best_first(study) if arm in wins["winner"].values)
    unbeaten = [arm for arm in others if arm not in wins["loser"].values]
    arms_by_record = defaultdict(list)
    for arm in [best, *unbeaten]:
        record = f"better than {_rivals(wins.loc[wins['winner'] == arm, 'loser'], study.plan)}"
        if beaten_by := wins.loc[wins["loser"] == arm, "winner"].tolist():
            record += f", but worse than {_rivals(beaten_by, study.plan)}"
        arms_by_record[record].append(arm)
    for record, arms in arms_by_record.items():
        yield f"{quoted(arms)} did {record}"


def _best_first(study: StudyData) -> list[str]:
    if study.plan.problems:
        return list(study.ranks.sort_values("mean_rank", kind="stable")["arm"])
    is_lower_better = METRICS[study.metric].better == Better.LOWER
    return list(study.arms.sort_values("median", ascending=is_lower_better, kind="stable")["arm"])


def _rivals(arms: Iterable[str], plan: Plan) -> str:
    """An arm is among them once for each problem."""
    if not plan.problems:
        return quoted(arms)
    counts = Counter(arms).most_common()
    parts = listed(f"'{arm}' on {count}" for arm, count in counts)
    return f"{parts} of {counted(len(plan.problems), 'problem')}"


def study_lead(study: StudyData) -> str:
    """Return the paragraph that opens a study's page: its verdict, and how to read its numbers."""
    runs = study.runs.values()
    parts = "runs" if study.plan.problems else "arms"
    verdict = study_verdict(study)
    sentences = [verdict] if verdict else []
    sentences.append(f"It has {counted(len(runs), 'run')}.")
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
