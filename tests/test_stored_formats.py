"""What was stored in format 1 opens whole and resumes. Never regenerate these fixtures."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import evolve
from evolve.documents import read_toml
from evolve.play.saved_races import Games
from evolve.runs.settings.study_file import StudyFile
from tests.helpers import assert_same_run


@pytest.fixture(autouse=True)
def _copy_of_the_fixtures(tmp_path):
    shutil.copytree(Path(__file__).parent / "fixtures" / "format-1", tmp_path, dirs_exist_ok=True)


def test_a_run_opens_whole():
    run = evolve.Run("run")
    pd.testing.assert_frame_equal(run.history, pd.read_csv("run/generations.csv"))
    assert len(run.agents()) == 3 * 8 and run.finished
    assert run.champion == evolve.Genome.load("genome.json")


def test_a_run_resumes_as_its_experiment_file_runs():
    unbroken = evolve.run("experiment.toml", generations=5, report=False)
    assert_same_run(evolve.resume("run", generations=5, report=False), unbroken)


def test_a_genome_plays_as_it_did():
    game = evolve.load_game(answers="words.txt", guesses="guesses.txt")
    (score,) = evolve.compare("genome.json", game=game).scores
    assert score.as_dict() | {"solver": "champion"} == evolve.Run("run").summary["champion"]


def test_a_stopped_study_resumes_to_the_results_that_it_once_had():
    expected = pd.read_csv("study-results.csv")
    assert len(evolve.Study("study").runs) == len(expected) - 1
    pd.testing.assert_frame_equal(evolve.resume("study", report=False).results, expected)


def test_a_study_file_still_describes_that_study():
    path = Path("study.toml")
    arms = StudyFile.parse(read_toml(path), path).build_arms(Path(), path)
    stored = evolve.Study("study").runs
    for arm, (experiment, *_) in arms.items():
        as_stored = {"answers": "answers.json", "guesses": "guesses.json", "seed": 1}
        as_stored["loss_penalty"] = experiment.rules.loss_cost
        described, began = experiment.with_settings(as_stored), stored[arm, 1].experiment
        assert {key: described.value_of(key) for key, _ in began} == dict(began)


def test_a_bot_game_goes_on():
    race = Games(Path("bot.sqlite")).load(1)
    assert race.clues == [("crane", "BBBGB")] and race.guess("mount").view()["solved"]


@pytest.mark.parametrize("kind", ["nsga2", "own-code", "roulette", "sampled"])
def test_each_kind_of_run_resumes_to_the_history_that_it_once_would_have_had(kind):
    resumed = (
        evolve.resume(f"more/{kind}", generations=4, report=False).agents().to_csv(index=False)
    )
    assert resumed == Path(f"more/{kind}-agents.csv").read_text()


def test_edited_code_shows_though_no_hash_was_recorded():
    file = Path("more/own-code/code/mine.py")
    file.write_text(file.read_text().replace("% 4", "% 7 * -30.0"))
    with pytest.raises(evolve.EvolveError, match=r"'mine:last_letter'.* has changed"):
        evolve.resume("more/own-code", generations=4, report=False)
