"""The manual's examples run, its tables are current, and it names all that is public."""

import doctest
import random
import re
from pathlib import Path

import pandas as pd
import pytest

import evolve
from docs.examples import PICTURES, blocks_of, run_examples, text_in
from evolve.runs.settings.experiment import DECLARED_KEYS, Experiment
from evolve.runs.settings.study_file import StudyFile

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / name).read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(sh|python)\n", text(p))], ids=lambda p: p.name
)
def test_the_examples_run_and_print_what_is_shown(page, tmp_path):
    printed = " ".join(run_examples(page, tmp_path).split())
    shown = [" ".join(line.split()) for line in text_in(page, "text").splitlines()]
    assert [line for line in shown if line not in printed] == []
    if page.name == "tutorial.md":
        assert [drawn for drawn in PICTURES if not (tmp_path / drawn).is_file()] == []


def test_the_text_names_each_file_to_save():
    """Markdown viewers do not show a block's title."""
    for page in PAGES:
        titles = [block.title for block in blocks_of(page) if block.title]
        assert [title for title in titles if f"`{title}`" not in text(page)] == []


@pytest.mark.parametrize("page", ["README.md", "docs/results.md"])
def test_the_totals_in_the_docs_are_those_in_results(page):
    headline = pd.read_csv(ROOT / "results" / "headline.csv").set_index("solver")
    row = r"^\| `([\w-]+(?: --opener @10)?)`[^|]*\| ([A-Z]{5}) \| ([\d,]+) \| ([\d.]+) \| (\d+) \|"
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
    overview = text("docs/python.md").replace("evolve.", "")
    assert [name for name in evolve.__all__ if f"`{name}" not in overview] == []
    in_the_reference = re.findall(r"^\.\. auto\w+:: (\w+)", text("docs/api.rst"), re.M)
    assert sorted(in_the_reference) == sorted(evolve.__all__)
    for keys, manual in (
        ([*Experiment.model_fields, *DECLARED_KEYS], text("docs/experiments.md")),
        (StudyFile.model_fields, text("docs/studies.md")),
    ):
        assert [key for key in keys if not re.search(rf"`\[*{key}\b", manual)] == []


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
