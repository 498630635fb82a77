"""New games, several runs at once, and studies, in a real browser."""

import pytest
from playwright.sync_api import expect

import evolve
from tests.helpers import assert_same_run
from tests.lab.pages import start_run

pytestmark = pytest.mark.slow


def test_the_lab_starts_on_the_first_run(page, lab):
    page.goto(lab.address)
    expect(page.get_by_label("Family")).to_have_value("basic")
    start_run(page, generations=2, population=8)
    expect(page.locator("#run-state")).to_have_text("finished")
    same = evolve.run(generations=2, population=8, report=False)
    assert_same_run(evolve.Run(lab.runs / "basic-seed1"), same)


def test_mastermind_has_its_own_turns_and_pegs(page, lab):
    page.goto(lab.address)
    start_run(page, experiment="mastermind", generations=2, population=8)
    expect(page.locator("#fitness-meaning")).to_contain_text("a loss counts 12")
    expect(page.locator("#agent .row")).to_have_count(10)
    expect(page.locator("#agent .pegs i").first).to_be_visible()
    expect(page.locator("#agent .tile[data-tile]")).to_have_count(0)


def test_runs_are_listed_and_overlaid(page, lab, small):
    run = evolve.run("classic", out=lab.runs / "left", report=False, **small)
    evolve.run(out=lab.runs / "right", algorithm="random", hard=True, report=False, **small)
    page.goto(f"{lab.address}#runs")
    row = page.locator("#run-table tr", has=page.get_by_label("Draw left"))
    expect(row).to_contain_text(f"{run.summary['champion']['mean']:.4f}")
    for name in ("left", "right"):
        page.get_by_label(f"Draw {name}").check()
    page.reload()
    expect(page.locator("#overlay polyline")).to_have_count(2)
    expect(page.locator("#overlay-cautions")).to_contain_text("on other words for each seed")
    expect(page.locator("#overlay-cautions")).to_contain_text("different games")
    page.get_by_role("button", name="right", exact=True).click()
    expect(page.locator("#run-description")).to_contain_text("algorithm random")


def test_a_study_opens_with_its_tests_figures_and_runs(page, lab, small):
    arms = {"<b>ga</b>": {}, "random": {"algorithm": "random"}}
    settings = {key: small[key] for key in ("answers", "guesses", "population")}
    plan = {"seeds": 2, "evaluations": 32, "settings": settings, "arms": arms}
    study = evolve.study(plan, out=lab.runs / "question", report=False)
    page.goto(f"{lab.address}#runs")
    page.get_by_label("Open a study").select_option("question")
    expect(page.locator("#study-tables")).to_contain_text("<b>ga</b>")
    expect(page.locator("#study-tables")).to_contain_text("Mann-Whitney")
    expect(page.locator("#study-figure img")).to_be_visible()
    page.get_by_label("One of its runs").select_option(index=2)
    mean = study.runs["<b>ga</b>", 2].summary["champion"]["mean"]
    expect(page.locator("#outcome-text")).to_contain_text(f"{mean:.4f}")
    expect(page.locator("#race-champion")).to_be_hidden()
