"""What is printed when a run or a study ends."""

from pathlib import Path

import pandas as pd

from evolve.analysis.frames.reliance import reliance
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.reports.files import FIGURES_FOLDER, REPORT_FILE
from evolve.analysis.run_overview import bounds_warning, game_tables, score_groups
from evolve.analysis.run_settings import fitness_is_mean
from evolve.analysis.run_story import run_story
from evolve.analysis.study_overview import result_tables, study_verdict
from evolve.analysis.tables import rows_as_text
from evolve.cli.output import console, print_scores, print_table
from evolve.runs.solvers.genome import CHAMPION_FILE

_MOST_ASPECTS = 4
_MOST_GENES = 12
_MOST_TESTS = 15
_SEEN = 0.0005  # the least rise that shows in three decimals


def print_run(run: Run, *, has_report: bool) -> None:
    """Print the verdict, what evolution found, and the champion beside entropy."""
    summary = run.summary
    verdict, *story = run_story(run)
    console().print(verdict, style="bold")
    console().print(" ".join(story), end="\n\n")
    _print_findings(run)
    for title, scores in score_groups(run).items():
        print_scores(title, scores, run.script, run.rules)
    for title, table in game_tables(run).items():
        _print_frame(title, table)
    if warning := bounds_warning(run):
        print(warning)
    print(f"Played {summary['games_played']:,} games in {summary['search_seconds']:.2f} s.")
    print(f"Genome: {run.folder / CHAMPION_FILE}")
    if has_report:
        print_where(run.folder)


def _print_findings(run: Run) -> None:
    """Print what the champion relies on, and its genes if they are few enough to read."""
    rises = [[aspect, f"{rise:+.3f}"] for aspect, rise in reliance(run).items() if rise >= _SEEN]
    if rises:
        cost = "guesses a game" if fitness_is_mean(run.experiment) else "fitness"
        columns = ["in judging a guess, it relies on", f"added to {cost} without that"]
        print_table("What evolution found", columns, rises[:_MOST_ASPECTS])
    genes = [[name, _gene_text(value)] for name, value in run.champion_shown.items()]
    if len(genes) <= _MOST_GENES:
        print_table("Its genes", ["gene", "value"], genes)


def print_study(study: Study, *, has_report: bool) -> None:
    """Print the verdict, the arms, the tests unless they are too many to read, and any ranks."""
    if verdict := study_verdict(study):
        console().print(verdict, style="bold", end="\n\n")
    for problem in study.by_problem:
        place = "" if problem.name is None else f" on {problem.name}"
        title = f"The champions' {study.metric}{place} over seeds, with a 95% interval"
        _print_frame(title, problem.arms_and_baselines)
        _print_tests(f"Mann-Whitney tests{place}", problem.tests[problem.tests["at"].isna()])
        for budget in study.plan.at or ():
            title = f"Mann-Whitney tests{place} of the best fitness at {budget:,} evaluations"
            _print_tests(title, problem.tests[problem.tests["at"] == budget])
    if study.problems:
        _print_frame(*result_tables(study)["ranks"])
    if has_report:
        print(f"Tables: {study.folder / '*.csv'}")
        print_where(study.folder)
    else:
        print(f"Folder: {study.folder}")


def _print_tests(title: str, tests: pd.DataFrame) -> None:
    if 0 < len(tests) <= _MOST_TESTS:
        _print_frame(title, tests.drop(columns=["p", "at"]))
    elif "why_no_test" in tests:
        untested = tests["why_no_test"].count()
        print(f"{title}: {untested} of {len(tests)} pairs cannot be compared.")


def print_where(folder: Path) -> None:
    """Say where a folder's plots are."""
    print(f"Plots:  {folder / FIGURES_FOLDER}\nReport: {folder / REPORT_FILE}")


def _print_frame(title: str, frame: pd.DataFrame) -> None:
    print_table(title, [name.replace("_", " ") for name in frame.columns], rows_as_text(frame))


def _gene_text(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.4g}"
