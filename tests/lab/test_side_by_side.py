"""New games, several runs at once, and studies, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import evolve
from tests.helpers import assert_same_run
from tests.lab.pages import open_run, start_run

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


def test_the_form_offers_only_what_suits_the_lists(page, lab):
    page.goto(lab.address)
    algorithm, host = page.get_by_label("Algorithm"), page.get_by_label("Host")
    algorithm.select_option("nsga2")
    host.select_option("inf")
    page.locator("#run-form [name=lists]").select_option("live")
    expect(host).to_be_disabled()
    expect(host).to_have_value("")
    page.get_by_label("Experiment").select_option("mastermind")
    expect(algorithm.locator("[value=nsga2]")).to_have_attribute("disabled", "")
    expect(algorithm).to_have_value("ga")
    expect(host).to_be_enabled()


def test_a_run_of_cma_es_on_a_suite_has_one_opener_and_no_family_tree(page, lab):
    settings = {"algorithm": "cma-es", "games": [{"suite": 1}], "population": 4, "generations": 1}
    evolve.run(out=lab.runs / "cloud", report=False, **settings)
    open_run(page, lab, "cloud")
    expect(page.locator("#outcome-text")).to_contain_text("opens with")
    expect(page.locator("#leaderboard")).not_to_contain_text("opener")
    expect(page.locator("#agent")).not_to_contain_text(re.compile("founder|offspring|parents"))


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
    score = f"{run.summary['champion']['mean']:.4f}"
    expect(page.locator("#overlay-legend")).to_contain_text(f"left: ga, {score}")
    page.get_by_role("button", name="right", exact=True).click()
    expect(page.locator("#run-description")).to_contain_text("algorithm random")


def test_a_study_opens_with_its_tests_figures_and_runs(page, lab, small):
    arms = {"<b>ga</b>": {}, "random": {"algorithm": "random"}}
    settings = {key: small[key] for key in ("answers", "guesses", "population")}
    plan = {"seeds": 2, "evaluations": 32, "settings": settings, "arms": arms}
    study = evolve.study(plan, out=lab.runs / "question", report=False)
    page.goto(f"{lab.address}#runs")
    page.get_by_label("Open a study").select_option("question")
    expect(page.locator("#study-lead")).to_contain_text("With 2 seeds, there are too few to tell")
    expect(page.locator("#study-tables")).to_contain_text("<b>ga</b>")
    expect(page.locator("#study-tables")).to_contain_text("Mann-Whitney")
    expect(page.locator("#study-figure img")).to_be_visible()
    page.get_by_label("One of its runs").select_option(index=2)
    mean = study.runs["<b>ga</b>", 2].summary["champion"]["mean"]
    expect(page.locator("#outcome-text")).to_contain_text(f"{mean:.4f}")
    expect(page.locator("#race-champion")).to_be_hidden()
