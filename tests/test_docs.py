"""The manual's examples run, its tables are current, and it names all that is public."""

import doctest
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import evolve
from evolve.runs.settings.declared_keys import DECLARED_KEYS
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.study_file import StudyFile

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.M | re.S)


def text(name):
    return (ROOT / name).read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(sh|python)\n", text(p))], ids=lambda p: p.name
)
def test_the_examples_run(page):
    scripts = {"sh": "", "python": ""}
    for language, title, body in BLOCK.findall(text(page)):
        if title:
            Path(title).write_text(body, "utf-8")
        elif language in scripts:
            scripts[language] += body
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command in (["bash", "-ec", scripts["sh"]], [sys.executable, "-c", scripts["python"]]):
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | {"PATH": path}
        )
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", ["README.md", "docs/results.md"])
def test_the_totals_in_the_docs_are_those_in_results(page):
    headline = pd.read_csv(ROOT / "results" / "headline.csv").set_index("solver")
    row = r"^\| `([\w-]+)`[^|]*\| ([A-Z]{5}) \| ([\d,]+) \| ([\d.]+) \| (\d+) \|"
    rows = re.findall(row, text(page), re.M)
    assert len(rows) >= 5
    for solver, *shown in rows:
        score = headline.loc[solver]
        assert shown == [
            score.opener.upper(),
            f"{score.total:,}",
            f"{score['mean']:.4f}",
            str(score.losses),
        ]


def test_every_public_name_and_key_is_documented():
    assert [
        name
        for name in evolve.__all__
        if f"`{name}" not in text("docs/python.md").replace("evolve.", "")
    ] == []
    for keys, page in (
        ([*Experiment.model_fields, *DECLARED_KEYS], "docs/experiments.md"),
        (StudyFile.model_fields, "docs/studies.md"),
    ):
        assert [key for key in keys if not re.search(rf"`\[*{key}\b", text(page))] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text(page)):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


@pytest.mark.slow
@pytest.mark.parametrize("name", evolve.__all__)
def test_a_public_docstring_has_an_example_that_runs(name):
    scope, runner = {"evolve": evolve, "random": random}, doctest.DocTestRunner()
    found = doctest.DocTestFinder().find(getattr(evolve, name), name, globs=scope)
    results = [runner.run(examples) for examples in found]
    assert sum(r.attempted for r in results) > 0 == sum(r.failed for r in results)
