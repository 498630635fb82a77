import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import evolve
from tests.helpers import assert_same_run

CODE = """
import pathlib
import numpy as np
from helper import VOWELS

pathlib.Path("imported").touch()

def vowels(view):
    return np.array([letter in VOWELS for letter in view.alphabet])[view.guesses].mean(axis=1)
"""


def parts(view):
    ordered = np.sort(view.patterns, axis=1)
    return {"parts": (ordered[:, 1:] != ordered[:, :-1]).sum(axis=1)}


def wiggle(view):
    return view.guesses[:, 0] % 3


def test_a_numpy_family_plays_like_the_compiled_baseline_that_it_copies(small):
    settings = small | {"generations": 1, "ranges": {"parts": (0.1, 1)}}
    run = evolve.run(family=parts, report=False, **settings)
    game = evolve.load_game(answers=small["answers"], guesses=small["guesses"])
    assert evolve.tree(run, game=game) == evolve.tree("most-parts", game=game)


@pytest.mark.parametrize("family", ["basic", "letters", "partition"])
def test_an_added_feature_changes_games_only_when_it_has_weight(small, family):
    plain = evolve.fitness(family=family, **small)
    extended = evolve.fitness(family=family, features=[wiggle], **small)
    bounds = np.array([(gene.low, gene.high) for gene in plain.genes]).T
    genomes = np.random.default_rng(0).uniform(*bounds, (4, len(plain.genes)))
    assert extended(np.c_[genomes, np.zeros(4)]).tolist() == plain(genomes).tolist()
    assert extended(np.c_[genomes, np.full(4, 50)]).tolist() != plain(genomes).tolist()


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (lambda n: np.zeros(2), "one number for each"),
        (lambda n: np.full(n, np.nan), "NaN"),
        (lambda n: np.full(n, 1e305), "too large"),
        (lambda n: sys.exit(), "sys.exit"),
        (lambda n: 1 / 0, r"ZeroDivisionError.*\n.*test_own_code.py, line \d+: .*1 / 0"),
    ],
)
def test_a_broken_feature_is_named_before_any_folder_is_made(small, result, message):
    def broken(view):
        return result(len(view.guesses))

    with pytest.raises(evolve.EvolveError, match=f"'broken'.*{message}"):
        evolve.run(features=[broken], out="run", **small)
    assert not Path("run").exists()


@pytest.mark.slow
def test_code_is_imported_only_when_asked_for_and_travels_with_the_run(small, spawn):
    Path("lab").mkdir()
    Path("lab/mine.py").write_text(CODE)
    Path("lab/helper.py").write_text("VOWELS = 'aeiou'")
    Path("lab/e.toml").write_text('features = ["mine:vowels"]')
    whole = evolve.run("lab/e.toml", out="whole", report=False, **small | {"generations": 3})
    evolve.run("lab/e.toml", out="part", report=False, **small | {"generations": 1})
    shutil.rmtree("lab")
    assert_same_run(evolve.resume("part", generations=3, report=False), whole)

    shutil.copytree("whole/code", ".", dirs_exist_ok=True)
    Path("imported").unlink()
    lists = ["--answers", small["answers"], "--guesses", small["guesses"], "--json"]
    assert "--plugin" in spawn("compare", "whole", *lists).communicate()[1]
    assert not Path("imported").exists()
    out, _ = spawn("compare", "whole", "--plugin", "mine.py", *lists).communicate()
    assert json.loads(out)["scores"][0]["total"] == whole.summary["champion"]["total"]


def test_a_dictionary_is_matched_by_key(small):
    def steady(view):
        return {"first": view.guesses[:, 0], "common": view.commonness}

    def shuffled(view):
        return dict(list(steady(view).items())[:: 1 if len(view.candidates) % 2 else -1])

    games = {key: small[key] for key in ("answers", "guesses")}
    scores = [evolve.fitness(family=f, **games)([[0.01, 1], [1, -1]]) for f in (steady, shuffled)]
    assert scores[0].tolist() == scores[1].tolist()


def test_a_feature_that_reads_the_turn_has_other_values_for_the_same_words_on_another_turn():
    def by_turn(view):
        return view.guesses[:, 0] * (-1.0) ** view.turn

    # The opener tells nothing, so turn 2 has the candidates of turn 1.
    lists = {"answers": ["batch", "catch", "hatch", "latch"], "guesses": ["fuzzy"]}
    game = evolve.load_game(**lists)
    solver = evolve.fitness(family=by_turn, human_share=0, **lists).genome([1])
    assert evolve.tree(solver, game=game)["catch"][0] == "batch"
    assert evolve.tree(solver, game=game, opener="fuzzy")["catch"][1] == "latch"


@pytest.mark.parametrize("name", ["mean", "fitness", "parent_1"])
def test_a_feature_cannot_take_the_name_of_a_column(small, name):
    with pytest.raises(evolve.EvolveError, match=f"'{name}' is taken"):
        evolve.run(features=[lambda view: {name: view.commonness}], **small)


def test_a_feature_that_changes_its_arrays_changes_no_other_s(small):
    def tidy(view):
        np.sort(view.patterns, axis=1)
        return view.commonness

    def meddler(view):
        common = view.commonness.copy()
        view.patterns.sort(axis=1)
        for array in (view.guesses, view.candidates, view.chances, view.commonness):
            array[:] = 0
        return common

    def reader(view):
        return view.patterns[:, 0] * view.chances[0] + view.guesses[:, 0] + view.commonness

    lists = {key: small[key] for key in ("answers", "guesses")}
    genomes = np.random.default_rng(0).uniform(-1, 1, (3, 2))
    clean, meddled = (
        evolve.fitness(family=first, features=[reader], **lists).frame(genomes)
        for first in (tidy, meddler)
    )
    assert clean.equals(meddled)
