"""Runs and studies under other rules."""

import json
from pathlib import Path

import pytest

import evolve
from evolve.analysis.figures.drift_figures import LABELS, second_measure
from evolve.lab import run_views
from evolve.lab.run_status import status_of
from evolve.lab.supervisor import Activity
from tests.helpers import assert_same_run

TINY = {"family": "partition", "population": 4, "generations": 2, "report": False}
FLAGS = ["--no-report", "--set=family=partition", "--set=population=4", "--set=generations=2"]
CODES = ["0123", "0132", "1023", "2301", "3210", "0011"]
ALGORITHMS = """
import evolve

class Plain(evolve.Algorithm):
    def ask(self, state, previous):
        return self.random_agents(self.settings.population)

    def tell(self, state, agents):
        pass

class Owner(Plain):
    class Settings(evolve.Algorithm.Settings):
        turns: int = 50
        feedback: float = 0.5
        consistent: str = "very"
        alphabet: int = 26

    def tell(self, state, agents):
        assert self.settings.turns in (3, 50)
"""


def test_a_run_on_codes_keeps_its_zeros_and_resumes(cli):
    Path("codes.csv").write_text("\n".join(f"{code},{1000 + n}" for n, code in enumerate(CODES)))
    game = ["--weights=codes.csv", "--alphabet=0123", "--feedback=counts", "--turns=3"]
    assert cli("run", *FLAGS, *game, "--consistent", "--set=opener=0123", "--out=r").status == 0
    Path("codes.csv").unlink()
    run = evolve.resume("r", generations=3, report=False)
    assert set(run.measures()["opener"]) == {"0123"} == {run.champion.opener}
    assert len(run.summary["champion"]["histogram"]) == 3

    status, out, err = cli("compare", "r", "--json", "--csv=scores.csv")
    assert (status, err) == (0, "")
    assert json.loads(out)["scores"][0]["total"] == run.summary["champion"]["total"]
    assert ",0123," in Path("scores.csv").read_text()


def test_an_equation_is_no_formula_in_a_csv_file(cli):
    Path("words.txt").write_text("-1+2=1\n=1+2-1")
    cli("compare", "entropy", "--answers=words.txt", "--alphabet=12+-=", "--csv=scores.csv")
    assert ",'-1+2=1," in Path("scores.csv").read_text()


@pytest.mark.parametrize("alphabet", ["0123", "ĳ"])
def test_a_game_from_python_brings_its_rules(alphabet):
    words = CODES if alphabet.isdigit() else ["krĳgt", "blĳft", "plant"]
    game = evolve.load_game(answers=words, alphabet=alphabet, turns=4, consistent=True)
    assert evolve.run(game=game, **TINY).game == game
    assert evolve.fitness(game=game).game == game


def test_a_study_varies_the_rules():
    settings = {"answers": CODES, "alphabet": 3210, "family": "partition", "population": 4}
    grid = {"opener": ["0123", 3210], "turns": [3], "feedback": ["counts"]}
    plan = {"seeds": 1, "evaluations": 4, "settings": settings, "grid": grid}
    study = evolve.study(plan, workers=1, report=False)
    assert study.results["opener"].tolist() == ["0123", "3210"]


def test_a_table_of_built_in_lists_leaves_the_alphabet_aside():
    games = [{"name": "own", "consistent": True}, {"lists": "mini-nerdle"}]
    run = evolve.run(answers=CODES, alphabet="0123", games=games, **TINY)
    assert run.summary["games"]["game_2"]["champion"]["games"] == 206


@pytest.mark.parametrize("turns", [1, 2, 20])
def test_the_measures_and_the_lab_follow_the_turns(turns):
    run = evolve.run(lists="mastermind-4x4", turns=turns, **TINY)
    measures = run.measures()
    assert len(measures.filter(like="won_in_").columns) == turns
    assert second_measure(measures) in LABELS
    assert run_views.generation(run, 1, "1123")["arena"]["word"] == "1123"
    status = status_of(run.folder, Activity(None), since=0)
    assert status["outcome"] and status["race"]["lists"] == "original"
    assert f"a loss counts {turns + 2}" in status["settings"]["Fitness"]


def test_an_algorithm_of_the_user_s_plays_by_the_game_s_rules():
    Path("mine.py").write_text(ALGORITHMS)
    settings = {"algorithm": "mine:Plain", "lists": "mini-nerdle", "turns": 3}
    whole = evolve.run(**settings, **TINY | {"generations": 3})
    resumed = evolve.resume(evolve.run(**settings, **TINY).folder, generations=3, report=False)
    assert_same_run(whole, resumed)
    plan = {"seeds": 1, "evaluations": 4, "settings": settings | {"population": 4}}
    (studied,) = evolve.study(plan, workers=1, report=False).runs.values()
    for run in (whole, resumed, studied):
        assert run.game.rules.turns == len(run.summary["champion"]["histogram"]) == 3


def test_a_rule_is_never_silently_taken_by_an_algorithm(cli):
    Path("mine.py").write_text(ALGORITHMS)
    status, _, err = cli("run", *FLAGS, "--set=algorithm=mine:Owner")
    assert status == 2 and "'turns' needs another name" in err
    with pytest.raises(evolve.EvolveError, match="'turns' needs another name"):
        evolve.run(algorithm="mine:Owner", game=evolve.load_game(turns=3), **TINY)


def test_a_game_replaces_every_rule_of_its_base():
    brief = {"population": 2, "generations": 1, "report": False}
    odd = evolve.run(lists="mini-nerdle", turns=3, consistent=True, **brief)
    stored = odd.folder / "experiment.toml"
    usual = evolve.load_game("mini-nerdle")
    again = evolve.run(stored, game=usual, report=False)
    assert again.game == usual and again.experiment.loss_penalty == 8
    fitness = evolve.fitness(lists="mini-nerdle", consistent=True, games=[usual])
    assert fitness.game == usual
    settings = {"game": odd.game, "population": 2}
    plan = {"seeds": 1, "evaluations": 2, "settings": settings, "arms": {"usual": {"game": usual}}}
    assert evolve.study(plan, workers=1, report=False).runs["usual", 1].game == usual


@pytest.mark.parametrize("row", ["1123=BB..", "1123=BBBB", "1123=-B--"])
def test_pegs_are_not_taken_for_tiles(row):
    with pytest.raises(evolve.EvolveError, match="Black pegs are in place"):
        evolve.hint(row, game=evolve.load_game("mastermind-4x4"))


def test_an_alphabet_cannot_have_both_cases():
    with pytest.raises(evolve.EvolveError, match="case is ignored"):
        evolve.load_game(answers=["AaBb", "aABb"], alphabet="AaBb")
