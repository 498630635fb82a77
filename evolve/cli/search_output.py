"""What is printed when a run or a study ends."""

from pathlib import Path

import pandas as pd

from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.reports.page import FIGURES_FOLDER, REPORT_FILE, cell_text
from evolve.analysis.reports.run_report import bounds_warning, game_tables, score_groups
from evolve.cli.output import print_scores, print_table
from evolve.solvers.genome import CHAMPION_FILE

_MOST_TESTS = 15


def print_run(run: Run) -> None:
    """Print the champion beside entropy."""
    genes = ([n, v if isinstance(v, str) else f"{v:.4g}"] for n, v in run.champion_shown.items())
    print_table("The champion's genes", ["gene", "value"], genes)
    for title, scores in score_groups(run).items():
        print_scores(title, scores, run.script)
    for title, table in game_tables(run).items():
        _print_frame(title, table)
    if warning := bounds_warning(run):
        print(warning)
    print("Played {games_played:,} games in {search_seconds:.2f} s.".format(**run.summary))
    print(f"Genome: {run.folder / CHAMPION_FILE}")
    print_where(run.folder)
    summary = run.summary
    if (
        run.experiment.name == "classic"
        and summary["champion"]["mean"] > summary["baseline"]["mean"]
    ):
        print("To evolve an agent that beats entropy: evolve run champion-contents")


def print_study(study: Study) -> None:
    """Print the arms, and the tests between them unless they are too many to read."""
    _print_frame(f"The champions' {study.metric} over seeds, with a 95% interval", study.arms)
    if 0 < len(study.tests) <= _MOST_TESTS:
        _print_frame("Mann-Whitney tests", study.tests.drop(columns="p"))
    print(f"Tables: {study.folder / '*.csv'}")
    print_where(study.folder)


def print_where(folder: Path) -> None:
    """Say where a folder's plots are."""
    print(f"Plots:  {folder / FIGURES_FOLDER}\nReport: {folder / REPORT_FILE}")


def _print_frame(title: str, frame: pd.DataFrame) -> None:
    rows = (list(map(cell_text, row)) for row in frame.itertuples(index=False))
    print_table(title, [name.replace("_", " ") for name in frame.columns], rows)
