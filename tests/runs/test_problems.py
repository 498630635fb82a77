"""A study's control, budgets and problems, with its statistics checked against SciPy."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evolve
from evolve.analysis.figures.style import render
from evolve.analysis.frames.across_problems import friedman_sentence, mean_ranks
from evolve.analysis.reports import study_report
from evolve.analysis.reports.latex import escaped, latex_table
from evolve.analysis.reports.methods import study_methods
from evolve.analysis.statistics import holm, rank_tests
from evolve.runs.settings.study_file import Pairing, StudyFile

ODD = "[a_b] & 5% $x^2$ \\end{table} #~"
ARMS = {ODD: {"crossover_rate": 0}, "ga": {}, "random": {"algorithm": "random"}}
PROBLEMS = {"easy": {}, "hard": {"hard": True}, "short": {"turns": 3}}
SEEDS = [1, 2]
TINY = {"lists": "mini-nerdle", "population": 4, "human_share": 0}


@pytest.fixture(scope="module")
def study(small, tmp_path_factory):
    settings = {key: small[key] for key in ("answers", "guesses")} | {"population": 6}
    plan = {"seeds": SEEDS, "evaluations": 24, "control": "ga", "at": [12], "settings": settings}
    plan |= {"arms": ARMS, "problems": PROBLEMS}
    return evolve.study(plan, out=tmp_path_factory.mktemp("study") / "out", workers=1, report=False)


def best_within(run, budget):
    return run.agents().drop_duplicates("agent").fitness[:budget].min()


def test_every_arm_runs_on_every_problem(study):
    assert list(study.runs) == [(p, arm, seed) for p in PROBLEMS for arm in ARMS for seed in SEEDS]
    run = study.runs["short", "random", 2]
    assert (run.rules.turns, run.experiment.algorithm, run.experiment.seed) == (3, "random", 2)
    assert run.folder == study.folder / "problems/3-short/arms/3-random/seed-2"
    for name in (
        "results",
        "arms",
        "tests",
        "convergence",
        "attainment",
        "lineage",
        "trajectories",
    ):
        assert list(getattr(study, name).problem.unique()) == list(PROBLEMS)


def test_each_arm_is_tested_against_the_control_within_a_problem_and_budget(study):
    families = study.tests.groupby(["problem", "at"], dropna=False)
    assert len(families) == 2 * len(PROBLEMS)
    for (problem, at), tests in families:
        assert list(zip(tests.arm, tests.other, strict=True)) == [(ODD, "ga"), ("random", "ga")]
        assert tests.p_holm.tolist() == holm(tests.p.to_numpy()).tolist()
        values = {}
        for arm in ARMS:
            runs = [study.runs[problem, arm, seed] for seed in SEEDS]
            ends = [run.summary["champion"]["mean"] for run in runs]
            values[arm] = ends if pd.isna(at) else [best_within(run, at) for run in runs]
        for row in tests.itertuples():
            ours, theirs = values[row.arm], values["ga"]
            expected = stats.mannwhitneyu(theirs, ours, method=stats.PermutationMethod())
            assert row.p == pytest.approx(expected.pvalue)
            assert row.chance_lower == pytest.approx(expected.statistic / len(SEEDS) ** 2)
            assert row.median_difference == pytest.approx(np.median(ours) - np.median(theirs))


def test_a_control_makes_the_correction_milder():
    samples = {name: np.arange(5.0) + 10 * place for place, name in enumerate("abcd")}
    p = stats.mannwhitneyu(samples["a"], samples["b"], method="exact").pvalue
    assert rank_tests(samples).p_holm.tolist() == pytest.approx([6 * p] * 6)
    assert rank_tests(samples, "b").p_holm.tolist() == pytest.approx([3 * p] * 3)
    assert rank_tests(samples, "failed").empty


def test_ranks_and_friedman_s_test_are_scipy_s(study):
    medians = study.results.groupby(["problem", "arm"])["mean"].median().unstack()[list(ARMS)]
    expected = stats.friedmanchisquare(*medians.to_numpy().T)
    assert study.ranks.mean_rank.tolist() == pytest.approx(stats.rankdata(medians, axis=1).mean(0))
    assert study.ranks.friedman_chi2.tolist() == pytest.approx([expected.statistic] * 3)
    assert study.ranks.friedman_p.tolist() == pytest.approx([expected.pvalue] * 3)


@pytest.mark.parametrize(
    ("ranks", "reason"),
    [
        ([[1, 2]] * 5, "3 or more arms"),
        ([[1, 2, 3]] * 2, "3 or more problems"),
        ([[2, 2, 2]] * 3, "tie on every problem"),
    ],
)
def test_a_missing_friedman_test_is_explained(ranks, reason):
    assert reason in friedman_sentence(pd.DataFrame(ranks))
    assert mean_ranks(pd.DataFrame(ranks)).friedman_p.isna().all()


def test_the_anytime_curve_counts_every_problem_seed_and_target(study):
    targets = {}
    for problem in PROBLEMS:
        runs = [run for key, run in study.runs.items() if key[0] == problem]
        start = np.median([best_within(run, 1) for run in runs])
        best = min(best_within(run, 24) for run in runs)
        shares = [10 ** (-step / 4) for step in range(9)] + [0]
        targets[problem] = best + np.array(shares) * (start - best) + 1e-12
    assert set(study.anytime.query("evaluations == 24").arm) == set(ARMS)
    for row in study.anytime.itertuples():
        reached = [
            best_within(study.runs[problem, row.arm, seed], row.evaluations) <= targets[problem]
            for problem in PROBLEMS
            for seed in SEEDS
        ]
        assert row.share == pytest.approx(np.mean(reached))


@pytest.mark.slow
def test_a_study_with_problems_reports_a_failure_and_resumes(study, cli):
    shutil.copytree(study.folder, "out")
    for seed in SEEDS:
        shutil.rmtree(f"out/problems/2-hard/arms/2-ga/seed-{seed}")
    Path("out/problems/2-hard/arms/2-ga/seed-1.error").write_text("no luck")
    broken = evolve.Study("out")
    assert broken.failures == [{"problem": "hard", "arm": "ga", "seed": 1, "error": "no luck"}]
    assert set(broken.tests.problem) == {"easy", "short"}
    assert set(broken.ranks.problems) == set(broken.anytime.problems) == {2}
    summary = json.loads(cli("resume", "out", "--json", "--workers=1", "--no-report").out)
    assert summary == json.loads(json.dumps(study.summary, allow_nan=False)) | {"out": "out"}
    assert {test["at"] for test in summary["tests"]} == {None, 12}


def test_the_report_has_the_tables_for_a_paper(study, monkeypatch):
    monkeypatch.setattr(study_report, "study_drawings", lambda _: {})
    page = evolve.report(study).read_text()
    assert "Friedman" in page and "Methods" in page
    assert {path.stem for path in study.folder.glob("*.tex")} == {"arms", "tests", "ranks"}
    assert list(pd.read_csv(study.folder / "tests.csv"))[-2:] == ["p_holm", "at"]
    assert pd.read_csv(study.folder / "ranks.csv").arm.tolist() == list(ARMS)


def test_a_pdf_has_no_type_3_font(study):
    pdf = render(study_report.study_drawings(study)["anytime"].draw(), "pdf")
    assert b"/Type3" not in pdf and b"/FontFile2" in pdf


def test_the_methods_say_what_differs_and_what_is_shared(study):
    methods = "\n".join(study_methods(study))
    assert re.search(r"Game for problem 'hard': .* hard mode", methods)
    assert re.search(r"Search for arm 'random': the algorithm random", methods)
    assert methods.count("Budget: 24 evaluations") == 1
    assert "the control, 'ga'" in methods and "within each problem and budget" in methods


def test_users_text_is_escaped():
    assert escaped(ODD) == (
        r"{[}a\_b] \& 5\% $\$$x\textasciicircum{}2$\$$ \textbackslash{}end\{table\} "
        r"\#\textasciitilde{}"
    )
    assert escaped("é μ<λ\n\n--日\0") == r"\'{e} $\mu$$<$$\lambda$ -{}-(U+65E5)(U+0000)"
    frame = pd.DataFrame({"arm": ["1e-9"], "p": [2e-20], "median": [-0.5], "at": [1000]})
    table = latex_table(frame, "50%", "tests")
    assert r"1e-9 & $2.0 \times 10^{-20}$ & $-$0.5 \\" in table
    assert r"\caption{50\%\label{tab:tests}}" in table and "by 1,000 evaluations" in table


def test_totals_have_no_zeros_after_the_point_but_means_line_up():
    frame = pd.DataFrame({"total": [5664.0, 5663.5], "gap": [12.0, 0.0], "mean": [3.5, 3.4302]})
    table = latex_table(frame, "", "arms")
    assert r"5,664 & 12 & 3.5000 \\" in table and r"5,663.5 & 0 & 3.4302 \\" in table


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_tables_compile(study):
    names = [f"{chr(code)}{chr(code)}x" for code in range(0x400)]
    frame = pd.DataFrame({"problem": ODD, "arm": names, "p": 1e-9})
    tables = latex_table(frame, ODD, "arms") + latex_table(study.tests, "Tests", "tests")
    document = rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}"
    Path("paper.tex").write_text(document, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Overfull \\hbox" not in done.stdout


def test_an_arm_comes_after_the_settings_and_its_problem_s_base():
    plan = {"seeds": 1, "problems": {"p": {"hard": True, "base": "overlap"}}}
    plan |= {"settings": {"population": 8}, "grid": {"population": [10]}}
    cells = StudyFile.parse(plan, "s").build_pairings(Path(), "s")
    experiment = cells[Pairing("p", "population=10")].experiment
    assert (experiment.family, experiment.population, experiment.hard) == ("overlap", 10, True)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"control": "gaa"}, "did you mean 'ga'"),
        ({"control": "ga", "arms": {"ga": {}}}, "for tests between arms"),
        ({"at": [21]}, "beyond the run's 20 evaluations"),
        ({"problems": {"p": {"turns": 3}}, "grid": {"turns": [4]}}, "its problem's turns"),
        ({"problems": {"p": {"base": "mastermind"}}}, "would replace lists of mastermind.toml"),
        ({"at": [8, 8]}, "a budget is repeated"),
        ({"at": [8], "control": "b", "arms": {"a": {}, "b": {"sample": 9}}}, "targets vary"),
        ({"problems": {"p": {"evaluations": 9}}}, "a problem cannot set evaluations"),
        ({"problems": {"p": {"hrad": True}}}, "on problem 'p': unknown key 'hrad'"),
        ({"problems": {"": {}}}, "a problem needs a name"),
        ({"problems": {"p": {}, "q": {}}, "seeds": 2501}, "at most 10,000 runs"),
    ],
)
def test_a_mistake_is_named_before_any_run(keys, message):
    plan = {"seeds": 1, "evaluations": 20, "settings": TINY, "arms": {"ga": {}, "other": {}}}
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.study(plan | keys, out="out")
    assert not Path("out").exists()


def test_the_noise_of_floating_point_is_no_difference():
    samples = {"a": np.full(10, 2.7524271844660193), "b": np.full(10, 2.7524271844660184)}
    assert rank_tests(samples).p[0] == 1
