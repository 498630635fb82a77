"""iohanalyzer.csv, read in the way of IOHanalyzer's `read_pure_csv`."""

import pandas as pd
import pytest

import evolve
from evolve.analysis.frames import study_frames

BUDGET = 100  # which ends within a generation


@pytest.fixture(scope="module")
def study(small, tmp_path_factory):
    settings = {key: small[key] for key in ("answers", "guesses")}
    arms = {"ga": {"population": 8}, "random": {"population": 6, "algorithm": "random"}}
    plan = {"seeds": 4, "evaluations": BUDGET, "settings": settings, "arms": arms}
    return evolve.study(plan, out=tmp_path_factory.mktemp("study") / "out", workers=1)


def as_iohanalyzer_reads(table):
    """Return each run's best fitness by evaluations."""
    curves = {}
    for (_, _, arm), rows in table.groupby(["problem", "dimension", "algorithm"]):
        # This refuses a repeated row, for which R's dcast would give a count instead of a value.
        side_by_side = rows.pivot(index="evaluations", columns="run", values="best_fitness")
        best = side_by_side.cummin(skipna=False)  # as in R, everything after a gap is missing
        for seed, curve in best.fillna(best.min()).items():
            curves[arm, seed] = curve
    return curves


def assert_true_to_the_runs(curves, study):
    assert curves.keys() == study.runs.keys()
    for key, run in study.runs.items():
        fitness = fitness_by_evaluation(run)
        assert curves[key].index[-1] == BUDGET
        for evaluations, best in curves[key].items():
            assert best == pytest.approx(fitness.loc[:evaluations].min())


def fitness_by_evaluation(run):
    fitness = run.agents().drop_duplicates("agent").fitness[:BUDGET]
    return fitness.set_axis(range(1, BUDGET + 1))


def test_every_run_is_read_rightly_with_every_improvement(study):
    curves = as_iohanalyzer_reads(pd.read_csv(study.folder / "iohanalyzer.csv"))
    assert_true_to_the_runs(curves, study)
    for key, run in study.runs.items():
        improvements = fitness_by_evaluation(run).cummin().drop_duplicates()
        assert set(improvements.index) <= set(curves[key].index)


def test_a_large_study_keeps_fewer_steps_and_says_so(study, monkeypatch, caplog):
    monkeypatch.setattr(study_frames, "_MOST_IOH_ROWS", 24)
    table = evolve.Study(study.folder).trajectories
    assert len(table) == 24
    assert "iohanalyzer.csv has 3 of the" in caplog.text
    assert_true_to_the_runs(as_iohanalyzer_reads(table), study)
