"""A stored run is taken at its store's word, runs no code unasked, and shows nothing outdated."""

import json
import random
import re
import shlex
import shutil
from pathlib import Path

import pytest

import evolve
from evolve.agents.usercode import loaded

CODES = {"lists": "mastermind-4x3", "population": 6, "generations": 2, "report": False}
MINE = "open('imported', 'w')\n\ndef keep(agent):\n    return (agent,)\n"


@pytest.fixture
def own(small):
    return evolve.run("classic", out="run", hard=True, report=False, **small | {"generations": 2})


def as_if_sent():
    loaded._by_owner.clear()
    Path("imported").unlink()


def command_in(refusal):
    (line,) = re.findall(r"^  evolve (.*)$", refusal, re.MULTILINE)
    return shlex.split(line)


@pytest.mark.parametrize("more", [(), ("--generations", "3", "--no-report")])
def test_resume_imports_nothing_unasked_and_prints_the_command(cli, more):
    Path("mine.py").write_text(MINE)
    evolve.run(out="my run", mutation="mine:keep", **CODES)
    as_if_sent()
    status, _, err = cli("resume", "my run", *more)
    assert status == 2 and not Path("imported").exists()
    with pytest.raises(evolve.EvolveError, match=r"evolve.load_plugin\('my run'\)"):
        evolve.resume("my run")
    assert command_in(err) == ["resume", "my run", "--plugin", "my run", *more]
    Path("mine.py").unlink()
    Path("my run/code/._mine.py").write_bytes(b"\0\5 as macOS leaves on a memory stick")
    assert cli(*command_in(err)).status == 0 and Path("imported").exists()


def test_nor_does_it_import_an_installed_module(cli):
    evolve.run(out="run", **CODES)
    with Path("run/experiment.toml").open("r+") as file:
        text = file.read()
        file.seek(0)
        file.write(f'mutation = "this:s"\n{text}')
    status, out, err = cli("resume", "run")
    assert (status, out, command_in(err)) == (2, "", ["resume", "run", "--plugin", "this"])


def test_deap_s_operators_need_no_plugin(cli):
    evolve.run(out="run", crossover="deap.tools:cxTwoPoint", **CODES)
    loaded._by_owner.clear()
    assert cli("resume", "run", "--generations=3", "--no-report").status == 0


def test_a_study_s_workers_import_only_the_code_that_was_asked_for(cli):
    Path("mine.py").write_text(MINE)
    settings = {"lists": "mastermind-4x3", "population": 6, "mutation": "mine:keep"}
    plan = {"seeds": 2, "evaluations": 12, "settings": settings}
    evolve.study(plan, out="study", workers=1, report=False)
    shutil.rmtree("study/arms/1-base/seed-2")
    as_if_sent()
    status, _, err = cli("resume", "study", "--no-report")
    assert status == 2 and not Path("imported").exists()

    copy = Path("study/arms/1-base/inputs/code/mine.py")
    copy.write_text(f"open('other', 'w')\n{MINE}")
    assert cli("resume", "study", "--plugin=mine.py").status == 2 and not Path("other").exists()
    copy.write_text(MINE)
    assert cli(*command_in(err)).status == 0 and len(evolve.Study("study").runs) == 2


def test_a_finished_run_does_not_vouch_for_other_code_in_its_arm(cli):
    Path("mine.py").write_text(MINE)
    settings = {"lists": "mastermind-4x3", "population": 6, "mutation": "mine:keep"}
    plan = {"seeds": 2, "evaluations": 12, "settings": settings}
    evolve.study(plan, out="study", workers=1, report=False)
    shutil.rmtree("study/arms/1-base/seed-2")
    file = Path("study/arms/1-base/seed-1/experiment.toml")
    file.write_text(file.read_text().replace('mutation = "mine:keep"', ""))
    as_if_sent()
    assert cli("resume", "study", "--no-report").status == 2 and not Path("imported").exists()


def test_functions_that_are_handed_over_the_wrong_way_round_are_refused():
    def stepper(gene):
        def step(agent):
            agent[gene] = random.random()
            return (agent,)

        return step

    arms = {"a": {"mutation": stepper(0)}, "b": {"mutation": stepper(2)}}
    settings = {"lists": "mastermind-4x3", "population": 10}
    plan = {"seeds": 1, "evaluations": 60, "settings": settings, "arms": arms}
    evolve.study(plan, out="study", workers=1, report=False)
    shutil.rmtree("study/arms/2-b/seed-1")
    loaded._by_owner.clear()
    evolve.load_plugin(stepper(2), name="step")
    evolve.load_plugin(stepper(0), name="step#2")
    with pytest.raises(evolve.EvolveError, match=r"arm 'a': .* has changed"):
        evolve.resume("study", workers=1, report=False)


def test_a_rule_changes_a_run_s_game_but_not_its_lists(cli):
    run = evolve.run(out="run", **CODES)
    (score,) = json.loads(cli("compare", "run", "--turns=2", "--json").out)["scores"]
    expected = evolve.compare(run, game=evolve.load_game(CODES["lists"], turns=2)).scores[0]
    assert (score["games"], score["total"]) == (len(run.game.answers), expected.total)
    assert score["losses"]


def test_a_report_says_which_runs_it_leaves_out(cli):
    plan = {"seeds": 2, "evaluations": 12, "settings": {"lists": "mastermind-4x3", "population": 6}}
    evolve.study(plan, out="study", workers=1, report=False)
    Path("study/arms/1-base/seed-2/run.sqlite").write_text("damaged")
    status, _, err = cli("report", "study")
    assert status == 1 and "failed: base, seed 2" in err


def test_a_run_plays_its_own_game_unless_another_is_named(cli, own):
    def games(*arguments):
        status, out, err = cli("compare", *arguments, "--json")
        assert (status, err) == (0, "")
        return [(score["games"], score["total"]) for score in json.loads(out)["scores"]]

    expected = [(116, own.summary[role]["total"]) for role in ("champion", "baseline")]
    assert games("run", "entropy") == games("run/champion.json", "entropy") == expected
    assert games("run", "--lists=original")[0][0] == 2315
    assert len(cli("tree", "run").out.split()) == len(evolve.tree(own)) == 116
    assert "116 words left" in cli("hint", "--solver=run").out
    assert evolve.hint(solver=own).remaining == evolve.compare(own).scores[0].games == 116
    assert evolve.diff("entropy", own).totals[1] == own.summary["champion"]["total"]


def test_runs_of_different_games_need_one_to_be_named(own):
    with pytest.raises(evolve.EvolveError, match="evolved on different games"):
        evolve.compare(own, evolve.run(**CODES))


def test_an_edited_champion_is_never_played_as_the_run_s(own):
    edited = own.champion.model_copy(update={"genes": own.champion.genes | {"commit_turn": 1}})
    edited.save("run/champion.json")
    assert evolve.compare("run").scores[0].total == own.summary["champion"]["total"]
    assert evolve.Genome.load("run") == own.champion
    with pytest.raises(evolve.EvolveError, match="not the champion in the run's store"):
        evolve.compare("run/champion.json")


def test_an_edited_experiment_changes_no_game(own):
    file = Path("run/experiment.toml")
    file.write_text(file.read_text().replace("hard = true", "hard = false"))
    assert evolve.compare("run").scores[0].total == own.summary["champion"]["total"]


@pytest.mark.parametrize("name", ["answers.json", "guesses.json"])
def test_an_edited_list_is_refused(own, name):
    file = Path("run", name)
    file.write_text(json.dumps(json.loads(file.read_text())[:50]))
    for use in (evolve.compare, evolve.report, evolve.resume, lambda run: evolve.Run(run).game):
        with pytest.raises(evolve.EvolveError, match="word lists differ"):
            use("run")


def test_no_report_leaves_nothing_outdated():
    evolve.report(evolve.run(out="run", **CODES), format="svg", all_figures=True)
    Path("run/results.csv").write_text("the user's")
    Path("run/figures/mine.png").write_text("the user's")
    evolve.resume("run", report=False)
    assert Path("run/report.html").exists()
    evolve.resume("run", generations=3, report=False)
    assert list(Path("run").glob("*.[ch][st][vm]*")) == [Path("run/results.csv")]
    assert [file.name for file in Path("run/figures").iterdir()] == ["mine.png"]


def test_nor_does_it_for_a_study():
    settings = {"lists": "mastermind-4x3", "population": 6}
    plan = {"seeds": 2, "evaluations": 12, "settings": settings, "grid": {"tournament": [1, 2]}}
    evolve.study(plan, out="study", workers=1)
    shutil.rmtree("study/arms/1-tournament-1/seed-2")
    evolve.resume("study", workers=1, report=False)
    left = [file.name for file in Path("study").glob("**/*.*") if "arms" not in file.parts]
    assert set(left) - {".lock"} == {"study.json"}


@pytest.mark.parametrize(
    ("settings", "idle"),
    [
        ({}, ["common_word_bias"]),
        ({"lists": "bulls-and-cows"}, ["unique_letters", "common_word_bias"]),
        ({"lists": "nyt", "language": "cy"}, ["common_word_bias"]),
        ({"games": [{}, {"lists": "nyt", "turns": 10}], "turns": 10}, []),
    ],
)
def test_genes_that_can_do_nothing_are_known(settings, idle):
    assert evolve.run("classic", **CODES | settings).idle_genes == idle


@pytest.mark.parametrize(
    ("settings", "gene"),
    [
        ({"lists": "mini-nerdle", "consistent": True}, "commit_turn"),
        ({"lists": "mini-nerdle", "turns": 2}, "answer_bias"),
        ({"lists": "mini-nerdle", "consistent": True, "family": "partition"}, "later_win_bonus"),
        ({"lists": "mastermind-4x3", "family": "curve"}, "later_rise_to_all"),
        ({"lists": "bulls-and-cows", "family": "overlap"}, "second_copy_split_seeking_at_all"),
    ],
)
def test_an_idle_gene_may_have_either_end_of_its_range(settings, gene):
    run = evolve.run("classic", **CODES | settings)
    assert gene in run.idle_genes
    ends = [dict(run.genes[end][run.idle_genes]) for end in ("low", "high")]
    fitness = evolve.fitness(**settings)([run.champion.genes | genes for genes in ends])
    assert fitness[0] == fitness[1] == run.champion.provenance["fitness"]


def test_idle_genes_change_no_score():
    settings = {"lists": "mastermind-4x3", "family": "phased", "opener": "1123", "turns": 3}
    run = evolve.run(**CODES | settings)
    assert {"opener_rise_to_2", "later_rise_to_2", "second_common_word_bias"} < {*run.idle_genes}
    changed = run.champion.genes | dict.fromkeys(run.idle_genes, 0.5)
    assert evolve.fitness(**settings)([changed])[0] == run.champion.provenance["fitness"]
    assert "opener" not in str(
        [axes.get_title("left") for axes in evolve.figures(run)["genes"].axes]
    )


def test_an_idle_gene_is_not_shown_as_found(cli):
    out = cli("run", "--out=run", "--lists=mastermind-4x3", "--set=generations=3").out
    assert "split_seeking" in out and "common_word_bias" not in out
    assert "<td>common_word_bias" not in Path("run/report.html").read_text()
    assert "could do nothing in its games" in Path("run/report.html").read_text()


def test_shares_add_up_alike_on_every_python():
    """Before 3.12, `sum` made these 0.9999999999999999."""
    games = [{"share": share} for share in (0.7, 0.2, 0.1)]
    problem = evolve.run(games=games, **CODES).assembly()
    assert [task.share for task in problem.objective.tasks] == [0.7, 0.2, 0.1]


def test_the_version(cli):
    assert cli("--version") == (0, f"wordle-evolve {evolve.__version__}\n", "")


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("weights", "# word,year\ncrane,1999\nslate,2021"),
        ("history", "remaining words\nspoon\nwidow"),
        ("history", "date,word,kind\n2025-09-30,spoon,answer\n2025-10-01,widow,guess"),
    ],
)
def test_a_file_that_says_it_holds_something_else_is_refused(role, text):
    Path("file.csv").write_text(text)
    with pytest.raises(evolve.EvolveError, match=r"--column|used"):
        evolve.load_game(**{role: "file.csv"})
