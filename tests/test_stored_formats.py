"""What each release stored opens whole, and goes on by today's rules. Never regenerate fixtures.

Beside each run is a table of the agents that its own release gave on extending it.
"""

import io
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from types import ModuleType

import pandas as pd
import pytest

import evolve
from evolve.documents import read_toml
from evolve.play.saved_races import Games
from evolve.runs.settings.study_file import StudyFile
from evolve.runs.storage.database import FORMAT
from evolve.runs.storage.migrations import stored_settings
from tests.helpers import assert_same_run

FIXTURES = Path(__file__).parent / "fixtures"
TABLES = {
    f"1/{table.stem.removesuffix('-agents')}": table
    for table in sorted(FIXTURES.glob("format-1/*/*-agents.csv"))
} | {
    f"{table.parts[-3][-1]}/{table.stem}": table
    for table in sorted(FIXTURES.glob("format-[23]/resumed/*.csv"))
    if table.stem != "study"
}
OF_3_BY_OLDER_RULES = [
    "cma-es",
    "revision-1",
    "live-revision-1",
    "letter-rules-1",
    "french",
    "welsh",
    "shares",
]
GO_ON_OTHERWISE = {
    "1/nsga2",
    "1/hebrew",
    *(f"2/{name}" for name in ("cma-es", "nsga2", "formula-nsga2", "ignored-crossover-rate")),
    *(f"2/{name}" for name in ("formula", "formula-named-crossover", "seasons", "counting")),
    *(f"2/{name}" for name in ("weighted-holdout", "from-a-script", "own-statistic")),
    *(f"3/{name}" for name in OF_3_BY_OLDER_RULES),
}
SAME_BY_CHANCE = {"1/greek", "2/handed-over", "2/own-algorithm", "2/own-operator"}
REFUSED = {"2/one-child": "must return the two children", "3/clashing-key": "needs another name"}


@pytest.fixture
def script(monkeypatch):
    """The script that handed some functions over has been run again."""
    module = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", module)
    exec((FIXTURES / "format-2" / "script.py").read_text(), vars(module))
    evolve.load_plugin(module.small, name="step")
    return module


def copy_of(name, to="run"):
    table = TABLES[name]
    if name.startswith("1/"):
        folder = table.with_name(name[2:])
    else:
        folder = table.parents[1] / "runs" / table.stem
    return Path(shutil.copytree(folder, to))


def with_its_code(folder):
    if Path(folder, "code").is_dir():
        evolve.load_plugin(folder)
    return folder


def as_released(run, name):
    agents = run.agents()
    if name.startswith("2/"):
        agents = agents.drop(columns="formula", errors="ignore")
    return agents.to_csv(index=False)


@pytest.mark.parametrize("name", TABLES)
def test_a_run_opens_whole_and_goes_on(name, script):
    expected = TABLES[name].read_text()
    before = evolve.Run(with_its_code(copy_of(name)))
    stored = as_released(before, name)
    assert expected.startswith(stored) and before.finished and before.steps
    assert before.champion.genes == evolve.Genome.load("run/champion.json").genes
    length = int(pd.read_csv(io.StringIO(expected)).generation.max()) + 1
    if name in REFUSED:
        with pytest.raises(evolve.EvolveError, match=REFUSED[name]):
            evolve.resume("run", generations=length, report=False)
        assert as_released(evolve.Run("run"), name) == stored
        return

    after = evolve.resume("run", generations=length, report=False)
    assert as_released(after, name).startswith(stored) and after.generations == length
    if name not in GO_ON_OTHERWISE:
        assert as_released(after, name) == expected
    notice = f"Any from generation {before.generations} on follow today's"
    has_older_rules = name in GO_ON_OTHERWISE or name in SAME_BY_CHANCE
    assert (notice in " ".join(after.warnings)) == has_older_rules
    assert not any(text in " ".join(after.warnings) for text in ("keeps to", "are those of"))
    with closing(sqlite3.connect("run/run.sqlite")) as store:
        assert store.execute("PRAGMA user_version").fetchone() == (FORMAT,)
    (score,) = evolve.compare(after, boss=after.experiment.boss).scores
    assert score.total == after.summary["champion"]["total"]


@pytest.mark.parametrize("name", ["3/live-revision-1", "3/french", "2/seasons"])
def test_no_score_by_older_rules_is_carried_on(name):
    run = evolve.resume(copy_of(name), generations=5, report=False)
    fitness = evolve.fitness(run.folder / "experiment.toml")
    last = run.agents([4])
    assert fitness(last[run.genes.index]).tolist() == last.fitness.tolist()
    assert fitness([run.champion])[0] == run.champion.provenance["fitness"]


@pytest.mark.parametrize("name", ["1/own-code", "2/map-elites", "3/revision-1"])
def test_an_old_run_can_be_resumed_again_and_again(name):
    at_once = evolve.resume(with_its_code(copy_of(name, "a")), generations=8, report=False)
    evolve.resume(copy_of(name, "b"), generations=5, report=False)
    in_steps = evolve.resume("b", generations=8, report=False)
    assert_same_run(in_steps, at_once)
    assert in_steps.warnings == at_once.warnings


@pytest.mark.parametrize("name", ["1/greek", "2/seasons", "3/welsh", "3/clashing-key"])
def test_an_old_run_has_a_report(name):
    assert "Methods" in evolve.report(copy_of(name)).read_text()


@pytest.mark.parametrize("name", ["1/hebrew", "2/formula-nsga2", "3/live-revision-1"])
def test_resuming_a_finished_run_changes_nothing(name):
    store = copy_of(name) / "run.sqlite"
    before = store.read_bytes()
    evolve.resume("run", report=False)
    assert store.read_bytes() == before


def test_a_key_is_the_game_s_or_the_algorithm_s_as_it_was():
    assert evolve.Run(copy_of("3/own-algorithm", "a")).game.rules.turns == 7
    clashing = evolve.Run(copy_of("3/clashing-key", "b"))
    assert (clashing.game.rules.turns, clashing.experiment.algorithm_turns) == (6, 2)


@pytest.mark.parametrize(
    "name", ["2/own-feature", "2/own-statistic", "2/handed-over", "3/own-feature"]
)
def test_a_champion_plays_as_it_did_with_its_plugin(name, caplog):
    run = evolve.Run(with_its_code(copy_of(name)))
    shutil.copy("run/champion.json", "alone.json")
    for solver in (run, "alone.json"):
        (score,) = evolve.compare(solver, game=run.game).scores
        assert score.as_dict() | {"solver": "champion"} == run.summary["champion"]
    assert not caplog.text


def test_a_changed_feature_is_refused(script):
    exec("def first_letter(view): return view.guesses[:, 1] * -50.0", vars(script))
    with pytest.raises(evolve.EvolveError, match=r"'__main__:first_letter'.* has changed"):
        evolve.resume(copy_of("2/from-a-script"), generations=4)


def test_edited_code_shows_though_no_hash_was_recorded():
    file = copy_of("1/own-code") / "code" / "mine.py"
    file.write_text(file.read_text().replace("% 4", "% 7 * -30.0"))
    with pytest.raises(evolve.EvolveError, match=r"'mine:last_letter'.* has changed"):
        evolve.resume(with_its_code("run"), generations=4, report=False)


@pytest.mark.parametrize("release", [1, 2, 3])
def test_a_stopped_study_keeps_its_results_and_is_finished(release, script):
    home = FIXTURES / f"format-{release}"
    shutil.copytree(home / "study", "study")
    expected = pd.read_csv(home / ("study-results.csv" if release == 1 else "resumed/study.csv"))
    before = evolve.Study("study")
    assert not before.failures and 0 < len(before.runs) < len(expected)
    if release == 2:
        evolve.load_plugin("study")
    evolve.load_plugin(script.large, name="step#2")
    after = evolve.resume("study", report=False)
    assert after.finished and ("older release's rules" in " ".join(after.warnings)) == (release > 1)
    was_there = [(arm, seed) in before.runs for arm, seed in expected[["arm", "seed"]].values]
    same = was_there if release == 2 else slice(None)  # whose other arms had faults, since mended
    pd.testing.assert_frame_equal(after.results[same], expected[same])


def test_an_arm_that_mixes_older_rules_with_today_s_is_not_tested(script):
    shutil.copytree(FIXTURES / "format-2" / "study", "study")
    evolve.load_plugin("study")
    evolve.load_plugin(script.large, name="step#2")
    study = evolve.resume("study", report=False)
    rules = pd.Series({key: run.has_older_rules for key, run in study.runs.items()})
    mixed = {arm for arm, of_arm in rules.groupby(level=0) if of_arm.nunique() > 1}
    has_mixed_arm = study.tests["arm"].isin(mixed) | study.tests["other"].isin(mixed)
    assert mixed and study.tests["p"][has_mixed_arm].isna().all()
    assert "with some seeds" in " ".join(study.warnings)


def test_an_old_run_s_lists_are_checked_again_once_it_has_gone_on():
    evolve.resume(copy_of("1/greek"), generations=4, report=False)
    file = Path("run/answers.json")
    file.write_bytes(file.read_bytes().replace('"άρθρο",'.encode(), b""))
    with pytest.raises(evolve.EvolveError, match="word lists differ"):
        evolve.resume("run", generations=5, report=False)


def test_an_algorithm_s_own_target_fitness_is_kept():
    stored = {"algorithm": "mine:Mine", "target_fitness": "auto"}
    assert stored_settings(stored) == {"algorithm": "mine:Mine", "algorithm_target_fitness": "auto"}


def test_files_with_keys_that_have_gone_run_by_today_s_rules(caplog):
    shutil.copytree(FIXTURES / "format-3", ".", dirs_exist_ok=True)
    Path("plain.toml").write_text('lists = "mastermind-4x3"\npopulation = 8\ngenerations = 2')
    plain = evolve.run("plain.toml", report=False)
    assert evolve.run("experiment.toml", report=False).agents().equals(plain.agents())
    assert "revision = 1 is no longer followed" in caplog.text
    assert evolve.study("study.toml", workers=1, report=False).finished
    with pytest.raises(evolve.EvolveError, match="unknown key 'revision'"):
        evolve.run(revision=1)


def test_a_word_is_not_taken_for_a_key_that_has_gone():
    Path("e.toml").write_text("weights = { revision = 1, decision = 2 }")
    assert evolve.fitness("e.toml").game.answers == ("decision", "revision")


@pytest.fixture
def format_1():
    shutil.copytree(FIXTURES / "format-1", ".", dirs_exist_ok=True)


def test_the_first_release_s_files_agree_with_one_another(format_1):
    run = evolve.Run("run")
    pd.testing.assert_frame_equal(run.history, pd.read_csv("run/generations.csv"))
    assert run.champion == evolve.Genome.load("genome.json")
    game = evolve.load_game(answers="words.txt", guesses="guesses.txt")
    (score,) = evolve.compare("genome.json", game=game).scores
    assert score.as_dict() | {"solver": "champion"} == run.summary["champion"]
    unbroken = evolve.run("experiment.toml", generations=5, report=False)
    assert evolve.resume("run", generations=5, report=False).agents().equals(unbroken.agents())


def test_a_study_file_still_describes_that_study(format_1):
    path = Path("study.toml")
    arms = StudyFile.parse(read_toml(path), path).build_arms(Path(), path)
    stored = evolve.Study("study").runs
    for arm, (experiment, *_) in arms.items():
        as_stored = {"answers": "answers.json", "guesses": "guesses.json", "seed": 1}
        as_stored["loss_penalty"] = experiment.rules.loss_cost
        described, began = experiment.with_settings(as_stored), stored[arm, 1].experiment
        assert {key: described.value_of(key) for key, _ in began} == dict(began)


@pytest.mark.parametrize(
    ("file", "key"), [("format-1/bot.sqlite", 1), ("format-3/lab.sqlite", "key")]
)
def test_a_saved_game_goes_on(file, key):
    race = Games(Path(shutil.copy(FIXTURES / file, "."))).load(key)
    assert race.clues == [("crane", "BBBGB")] and race.guess("mount").view()["solved"]
