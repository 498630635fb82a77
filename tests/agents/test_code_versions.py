"""A run plays and resumes with the code that made it, and no other."""

import functools
import random
import shutil
import subprocess
import sys
import threading
from argparse import Namespace
from collections import deque
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from pathlib import Path
from types import ModuleType, SimpleNamespace

import pytest

import evolve
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run

FEATURE = "SLOT = {}\n\ndef letter(view):\n    return view.guesses[:, SLOT] * 100.0\n"


@pytest.fixture
def tiny(small):
    return small | {"population": 4, "generations": 1, "human_share": 0, "report": False}


def run_from(folder, slot, tiny):
    Path(folder).mkdir()
    Path(folder, "mine.py").write_text(FEATURE.format(slot) + f"# {Path.cwd()}")
    Path(folder, "e.toml").write_text('features = ["mine:letter"]')
    return evolve.run(f"{folder}/e.toml", out=f"{folder}/run", **tiny)


def plays_as_it_did(run, solver=None):
    (score,) = evolve.compare(solver or run, game=run.game).scores
    return score.as_dict() | {"solver": "champion"} == run.summary["champion"]


def test_namesakes_keep_their_own_code(tiny):
    first, second = run_from("a", 0, tiny), run_from("b", 4, tiny)
    assert first.summary["champion"] != second.summary["champion"]
    for run in (first, second):
        assert all(plays_as_it_did(run, s) for s in (run, run.champion, str(run.folder)))


@pytest.mark.parametrize("file", [None, "mine.py"])
def test_redefining_a_function_or_what_it_reads_changes_no_older_champion(tiny, monkeypatch, file):
    module, runs = ModuleType("mine" if file else "__main__"), []
    monkeypatch.setitem(sys.modules, module.__name__, module)
    if file:
        module.__file__ = str(Path(file).absolute())
        Path(file).write_text(FEATURE.format(0))
    for cell in (FEATURE.format(0), "SLOT = 4", FEATURE.format(2).replace("100", "-100")):
        exec(cell, vars(module))
        runs.append(evolve.run(features=[module.letter], **tiny))
    assert len({run.summary["champion"]["opener"] for run in runs}) == 3
    assert all(map(plays_as_it_did, runs))
    exec(FEATURE.format(0), vars(module))
    longer = evolve.run(features=[module.letter], **tiny | {"generations": 2})
    module.SLOT = 3
    assert_same_run(continue_run(runs[0].folder, {"generations": 2}, report=False), longer)


def test_resume_refuses_edited_code_without_running_it(tiny):
    run = run_from("a", 0, tiny)
    with (run.folder / "code" / "mine.py").open("a") as file:
        file.write("\nopen('ran', 'w')")
    with pytest.raises(evolve.EvolveError, match=r"'mine:letter'.* has changed"):
        evolve.resume(run, generations=2)
    assert not Path("ran").exists() and evolve.Run(run).experiment.generations == 1


@pytest.mark.slow
def test_in_a_new_process_a_plugin_is_matched_by_its_contents(tiny, spawn):
    first, _ = run_from("a", 0, tiny), run_from("b", 4, tiny)
    command = ["compare", "a/run", "--answers=a/run/answers.json", "--guesses=a/run/guesses.json"]
    out, err = spawn(*command, "--plugin=a/run", "--plugin=b/mine.py").communicate()
    assert err == "" and first.summary["champion"]["opener"].upper() in out
    assert "differs from the code" in spawn(*command, "--plugin=b/mine.py").communicate()[1]


def test_a_module_that_reads_other_data_is_another_version(tiny):
    Path("mine.py").write_text(FEATURE.format("int(open('slot').read())"))
    runs = []
    for slot in "04":
        Path("slot").write_text(slot)
        runs.append(evolve.run(features=["mine:letter"], **tiny))
    assert runs[0].summary["champion"] != runs[1].summary["champion"]
    assert all(map(plays_as_it_did, runs))
    assert plays_as_it_did(evolve.resume(runs[0], generations=2, report=False))


def test_a_module_that_would_not_import_from_its_copy_is_refused(tiny):
    Path("mine.py").write_text(FEATURE.format("len(open(__file__ + '.txt').read())"))
    Path("mine.py.txt").write_text("x")
    with pytest.raises(evolve.EvolveError, match=r"copies only \.py files"):
        evolve.run(features=["mine:letter"], out="run", **tiny)
    assert not Path("run").exists()


def test_a_fitness_function_keeps_its_code_and_says_what_a_genome_loses(small, caplog):
    slots = [0]

    def letter(view):
        return view.guesses[:, slots[0]]

    lists = {key: small[key] for key in ("answers", "guesses")}
    first = evolve.fitness(family=letter, **lists)
    slots[0] = 4
    second = evolve.fitness(family=letter, **lists)
    genome = first.genome([1])
    (score,) = evolve.compare(genome, game=first.game).scores
    assert first.frame([genome])["mean"][0] == score.mean and not caplog.text
    assert second.frame([genome])["mean"][0] != score.mean
    assert "another version" in caplog.text


@dataclass(slots=True)
class Slotted:
    slot: int


# Each holds a number in a kind of value that its type alone does not tell from another.
HOLDERS = {
    "namespace": (lambda n: SimpleNamespace(slot=n), lambda held: held.slot),
    "argparse": (lambda n: Namespace(slot=n), lambda held: held.slot),
    "path": (lambda n: Path(str(n)), lambda held: int(held.name)),
    "fraction": (Fraction, int),
    "date": (lambda n: date(2000 + n, 1, 1), lambda held: held.year - 2000),
    "deque": (lambda n: deque([n]), lambda held: held[0]),
    "slots": (Slotted, lambda held: held.slot),
    "cached": (lambda n: functools.cache(lambda: n), lambda held: held()),
}


def feature_of(holder, slot):
    wrap, read = HOLDERS[holder]
    held = wrap(slot)

    def letter(view):
        return view.guesses[:, read(held)] * 100.0

    return letter


def mutation_of(settings):
    def step(agent):
        agent[random.randrange(len(agent))] += random.gauss(0, settings.sigma)
        return (agent,)

    return step


@pytest.mark.parametrize("holder", HOLDERS)
def test_look_alike_features_each_play_for_their_own_run(tiny, holder, caplog):
    runs = [evolve.run(features=[feature_of(holder, slot)], **tiny) for slot in (0, 4)]
    assert runs[0].summary["champion"] != runs[1].summary["champion"]
    for run in runs:
        run.champion.save("saved.json")
        shutil.copy(run.folder / "champion.json", "copied.json")
        for solver in (run, run.champion, str(run.folder), "saved.json"):
            assert plays_as_it_did(run, solver)
    with pytest.raises(evolve.EvolveError, match=r"several functions.*name='letter'"):
        plays_as_it_did(run, "copied.json")
    evolve.load_plugin(feature_of(holder, 4), name="letter")
    assert plays_as_it_did(run, "copied.json")
    assert not caplog.text


def test_look_alike_operators_each_breed_their_own_arm(small):
    settings = {key: small[key] for key in ("answers", "guesses", "population")}
    sigmas = {"fine": 0.001, "coarse": 0.5}
    arms = {arm: {"mutation": mutation_of(SimpleNamespace(sigma=s))} for arm, s in sigmas.items()}
    study = evolve.study(
        {"seeds": 1, "evaluations": 40, "settings": settings, "arms": arms}, report=False
    )
    assert not study.runs["fine", 1].agents().equals(study.runs["coarse", 1].agents())
    for arm, own in arms.items():
        alone = evolve.run("classic", evaluations=40, report=False, **settings, **own)
        assert_same_run(study.runs[arm, 1], alone)


def test_a_run_resumes_with_the_values_that_its_operator_had(small):
    settings = SimpleNamespace(sigma=0.001)
    small = small | {"mutation": mutation_of(settings), "report": False}
    whole, part = evolve.run(**small), evolve.run(**small | {"generations": 3})
    settings.sigma = 0.5
    assert_same_run(continue_run(part.folder, {"generations": 5}, report=False), whole)


def test_a_copy_of_a_class_leaves_the_class_alone(small):
    class Fixed(evolve.Algorithm):
        value = 0.25

        def ask(self, state, previous):
            return [evolve.Agent([self.value] * self.dimensions) for _ in range(2)]

        def tell(self, state, agents):
            pass

    run = evolve.run("classic", algorithm=Fixed, report=False, **small | {"generations": 1})
    Fixed.value = 0.75
    resumed = continue_run(run.folder, {"generations": 2}, report=False)
    assert set(resumed.agents().split_seeking) == {1.25} and Fixed.value == 0.75


def test_what_cannot_be_copied_is_used_as_it_is_with_a_notice(tiny):
    lock = threading.Lock()

    def locked(view):
        with lock:
            return view.guesses[:, 0]

    run = evolve.run(features=[locked], **tiny)
    assert "'locked' reads something that cannot be copied" in run.warnings[0]
    assert plays_as_it_did(run)
    with pytest.raises(evolve.EvolveError, match="cannot be sent to a worker"):
        evolve.study({"seeds": 1, "settings": {"features": [locked]}}, out="study")
    assert not Path("study").exists()


def test_an_operator_that_remembers_its_calls_resumes_exactly(small):
    calls = []

    def counting(agent):
        calls.append(None)
        agent[0] = 1 / len(calls)
        return (agent,)

    short = evolve.run(mutation=counting, report=False, **small | {"generations": 2})
    calls.clear()
    run = evolve.run(mutation=counting, report=False, **small)
    evolve.resume(short, generations=4, report=False)
    assert_same_run(evolve.resume(short, generations=5, report=False), run)
    assert "remembers its calls" in run.warnings[0]


SCRIPT = """
import random, types, evolve

def make(settings):
    def step(agent):
        agent[random.randrange(len(agent))] += random.gauss(0, settings.sigma)
        return (agent,)
    return step

def letter(view):
    return view.guesses[:, SLOT] * 100.0

SLOT = 0
fine, coarse = (make(types.SimpleNamespace(sigma=sigma)) for sigma in (0.001, 0.5))
game = evolve.load_game(answers=evolve.load_game().answers[::30])
small = dict(game=game, population=8, human_share=0)
"""


def in_a_new_process(*lines):
    done = subprocess.run(
        [sys.executable, "-c", "\n".join(lines)], capture_output=True, text=True, check=False
    )
    return done.stderr


@pytest.mark.slow
def test_a_new_process_checks_what_is_defined_again_by_what_it_does():
    start = "evolve.run(mutation=coarse, features=[letter], report=False, **small, "
    made = [f'{start}generations=3, out="run")', f'{start}generations=5, out="whole")']
    assert in_a_new_process(SCRIPT, *made) == ""
    resume = 'evolve.resume("run", generations=5, report=False)'
    assert "evolve.load_plugin, with name='step'" in in_a_new_process(SCRIPT, resume)
    resume = f"evolve.load_plugin(coarse); {resume}"
    assert "'__main__:step', or a" in in_a_new_process(SCRIPT.replace("0.5", "0.6"), resume)
    assert "'__main__:letter', or a" in in_a_new_process(SCRIPT, "SLOT = 4", resume)
    assert in_a_new_process(SCRIPT, resume) == ""
    assert_same_run(evolve.Run("run"), evolve.Run("whole"))

    shutil.copy("run/champion.json", "alone.json")
    for solver in ("run", "alone.json"):
        play = f'evolve.load_plugin(letter); evolve.compare("{solver}", game=game)'
        assert in_a_new_process(SCRIPT, play) == ""
        assert "differs from the code" in in_a_new_process(SCRIPT, "SLOT = 4", play)


@pytest.mark.slow
def test_a_new_process_never_gives_an_arm_another_s_look_alike():
    arms = '{"coarse": {"mutation": coarse}, "fine": {"mutation": fine}}'
    plan = f'{{"seeds": 2, "evaluations": 24, "settings": small, "arms": {arms}}}'
    assert in_a_new_process(SCRIPT, f'evolve.study({plan}, out="study", report=False)') == ""
    whole = evolve.Study("study").results
    for run in ("1-coarse/seed-2", "2-fine/seed-1", "2-fine/seed-2"):
        shutil.rmtree(f"study/arms/{run}")
    resume = 'evolve.resume("study", report=False)'
    both = "evolve.load_plugin(coarse); evolve.load_plugin(fine)"
    assert "several functions here are named" in in_a_new_process(SCRIPT, both, resume)
    first = "evolve.load_plugin(coarse)"
    assert "name='step#2'" in in_a_new_process(SCRIPT, first, resume)
    assert "has changed" in in_a_new_process(SCRIPT, "evolve.load_plugin(fine)", resume)
    assert in_a_new_process(SCRIPT, first, 'evolve.load_plugin(fine, name="step#2")', resume) == ""
    assert evolve.Study("study").results.equals(whole)


@pytest.mark.slow
def test_look_alikes_that_no_stored_generation_tells_apart_are_refused():
    objectives = "low, high = ((lambda p: lambda m: m.mean + p * (m.mean > 7))(p) for p in (0, 5))"
    start = 'evolve.run(objective=high, out="run", generations=2, report=False, **small)'
    assert in_a_new_process(SCRIPT, objectives, start) == ""
    resume = 'evolve.resume("run", report=False)'
    both = "evolve.load_plugin(high); evolve.load_plugin(low)"
    assert "several functions here" in in_a_new_process(SCRIPT, objectives, both, resume)
    assert in_a_new_process(SCRIPT, objectives, "evolve.load_plugin(high)", resume) == ""


@pytest.mark.slow
def test_a_module_s_function_that_no_generation_has_called_must_be_handed_over():
    Path("mine.py").write_text("def keep(agent):\n    return (agent,)\n")
    start = 'evolve.run(mutation=mine.keep, out="run", generations=1, report=False, **small)'
    assert in_a_new_process(SCRIPT, "import mine", start) == ""
    resume = 'evolve.resume("run", generations=2, report=False)'
    assert "Hand it over first" in in_a_new_process(SCRIPT, 'evolve.load_plugin("run")', resume)
    assert in_a_new_process(SCRIPT, "import mine; evolve.load_plugin(mine.keep)", resume) == ""
