import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evolve
from evolve.agents.families.formulas import algebra, notation
from evolve.agents.families.formulas.programs import values_of
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run, random_formula, spelt

INPUTS = ["k", "turn", "slot_spread", "letter_spread", "best_member", "twins"]
dice = st.integers(0, 2**32).map(random.Random)


def formula(text):
    return evolve.Genome(family="formula", genes={"formula": text})


def run(small, **settings):
    return evolve.run(family="formula", report=False, **small | settings)


def values(text):
    buckets = dict(zip(INPUTS, np.random.default_rng(1).random((6, 50)) * 2, strict=True))
    buckets |= {"k": np.arange(1.0, 51)}
    buckets = {name: row * ((name == "k") | (buckets["k"] > 2)) for name, row in buckets.items()}
    del buckets["turn"]
    return values_of(notation.read(text, INPUTS), 3, buckets)


@given(dice)
def test_a_written_formula_reads_back_with_the_same_values(dice):
    text = spelt(random_formula(dice))
    written = notation.write(notation.read(text, INPUTS))
    np.testing.assert_array_equal(values(written), values(text))


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"k()+-*/,. 10e[]'\0é", "**", "log", "min(", "1e999", "if"])))
def test_any_text_is_a_formula_or_a_named_mistake(pieces):
    try:
        assert notation.read("".join(pieces), INPUTS)
    except evolve.EvolveError as error:
        assert "formula" in str(error)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k * twin", r"character 5 \(at 'twin'\): unknown input 'twin'; did you mean 'twins'"),
        ("k * (1 + k", "character 5 .* never closed"),
        ("k ^ 2", "character 3 .* power with"),
        ("k ** 1.5", "character 6 .* a power must be"),
        ("k + lg(k)", "character 5 .* did you mean 'log'"),
        ("min(k)", "min takes 2"),
        ("open('ran', 'w')", "unknown function 'open'"),
        ("k.__class__", "character 1 .* only numbers"),
        ("1e999", "a constant must be within"),
        ("-" * 3000 + "k", "nest 30 deep"),
        ("(" * 1000 + "k" + ")" * 1000, "too many nested"),
        ("(((k**8)**8)**8)**8", "200 nodes"),
        ("k" * 5000, "4,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_place_and_nothing_runs(text, message):
    Path("f.json").write_text(json.dumps({"family": "formula", "genes": {"formula": text}}))
    with pytest.raises(evolve.EvolveError, match=f"f.json: .*{message}"):
        evolve.Genome.load("f.json")
    assert not Path("ran").exists()


def test_a_formula_copied_from_a_page_reads_alike():
    assert notation.read(" k × log(k)\xa0− 1\n", INPUTS) == notation.read("k*log(k)-1", INPUTS)


def test_k_log_k_is_entropy_where_every_guess_is_a_finalist():
    game = evolve.load_game(answers=evolve.load_game().answers[::60])
    ours, theirs = evolve.compare(formula("k * log(k)"), "entropy", game=game).scores
    assert (ours.opener, ours.total) == (theirs.opener, theirs.total)


def test_a_formula_that_overflows_is_just_a_bad_agent(small):
    huge = "square(" * 9 + "k + 1e9" + ")" * 9
    good, overflowing, nan = evolve.fitness(family="formula", **small)(
        [{"formula": text} for text in ("k * log(k)", huge, f"{huge} - {huge}")]
    )
    assert good < overflowing == nan < 8


@pytest.mark.parametrize(
    ("text", "shortest"),
    [
        ("k * 2 + (k - twins + twins) * 0.5", "2.5 * k"),
        ("k * k / k + log(turn - turn)", "k"),
        ("max(k, 0.5) * log(k)", "k * log(k)"),
        ("k * twins / twins", "k * twins / twins"),  # protection matters where there are no twins
    ],
)
def test_simplifying(text, shortest):
    assert algebra.simplified(notation.read(text, INPUTS)) == shortest


@settings(max_examples=25)
@given(dice)
def test_a_simplified_formula_agrees_on_other_buckets(dice):
    text = spelt(random_formula(dice)).replace("100000000.0", "5")
    shorter = algebra.simplified(notation.read(text, INPUTS))
    np.testing.assert_allclose(values(shorter), values(text), rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize(
    "settings",
    [
        {"start_from": [formula("k * log(k)")], "mutation_rate": 0.9},
        {"algorithm": "islands", "islands": 2, "migration_interval": 2},
        {"algorithm": "map-elites", "cells": ["size"]},
        {"algorithm": "nsga2", "objectives": ["cost", "size"]},
        {"algorithm": "random"},
        {"crossover": {"function": "deap.gp:cxOnePointLeafBiased", "termpb": 0.1}},
        {"mutation": "deap.gp:mutUniform"},
    ],
    ids=lambda settings: str(list(settings.values())[-1])[:30],
)
def test_a_search_keeps_to_its_limits_and_resumes_exactly(small, settings):
    limits = {"max_size": 9, "max_depth": 3, "primitives": ["mul", "sub", "log", "k", "constants"]}
    whole = run(small, **limits | settings)
    part = run(small, generations=2, **limits | settings)
    assert_same_run(continue_run(part.folder, {"generations": 5}, report=False), whole)
    measures = whole.measures()
    assert measures["size"].max() <= 9 and measures.depth.max() == 3
    assert whole.agents().nodes.equals(measures["size"]) and not whole.agents().uses_twins.any()
    (score,) = evolve.compare(whole, game=whole.game).scores
    assert score.total == whole.summary["champion"]["total"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"algorithm": "cma-es"}, "cma-es moves vectors"),
        ({"primitives": ["k", "mull"]}, "did you mean 'mul'"),
        ({"primitives": ["k"]}, "must have an operator"),
        ({"knockout": ["twins"]}, "choose its primitives"),
        ({"start_from": ["classic"]}, "start from a formula"),
        ({"start_from": [formula("abs(k)")]}, "'abs', which is not among the primitives"),
        ({"start_from": [formula("k + k + k")], "max_size": 3}, "needs max_size = 5"),
        ({"mutation": lambda tree: (tree[:-1],)}, "no whole formula"),
    ],
)
def test_a_mistaken_search_is_refused(small, settings, message):
    with pytest.raises(evolve.EvolveError, match=message):
        run(small, out="run", **settings)
    assert not Path("run").exists()


def test_each_family_says_which_keys_it_leaves_unused(small, caplog):
    run(small, generations=1, blend_share=1, max_size=9)
    evolve.run("classic", report=False, max_size=9, **small | {"generations": 1})
    assert caplog.messages == [
        "The family formula does not use blend_share.",
        "The family classic does not use max_size.",
    ]


def test_frames_and_the_report_have_the_text_of_the_front_s_formulas(small):
    settings = {"family": "formula", "algorithm": "nsga2", "objectives": ["cost", "size"]}
    run = evolve.run("classic", **small, **settings)
    front = run.pareto_front()
    fitness = evolve.fitness(family="formula", answers=small["answers"], guesses=small["guesses"])
    assert fitness(front[["formula", "win_bonus"]]) == pytest.approx(front.fitness)
    assert set(front.formula) <= set(run.agents().formula)
    page = (run.folder / "report.html").read_text()
    assert all(formula in page.partition("The Pareto front")[2] for formula in front.formula)


def test_a_report_shows_the_formula_and_its_figures(small_flags, cli):
    status, out, _ = cli("run", "--out=run", "--set=family=formula", *small_flags)
    text = evolve.Run("run").champion.genes["formula"]
    assert status == 0 and "simplified" in out and text in out
    assert text in Path("run/report.html").read_text()
    assert {"sizes", "inputs"} < {path.stem for path in Path("run/figures").iterdir()}


@pytest.mark.slow
def test_playing_a_formula_loads_neither_sympy_nor_deap():
    formula("k * log(k)").save("f.json")
    command = [sys.executable, "-X", "importtime", "-m", "evolve", "hint", "--solver=f.json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "formula" in done.stdout and not {"sympy", "deap"} & set(done.stderr.split())
