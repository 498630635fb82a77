"""The API in a real, fresh kernel."""

import shutil
from contextlib import contextmanager

import pytest
from jupyter_client.manager import start_new_kernel

import evolve

pytestmark = pytest.mark.slow

CELL = """
import evolve, random
STEP = 0.3

def nudge(agent):
    agent[random.randrange(len(agent))] += random.gauss(0, STEP)
    return (agent,)

def first_letter(view):
    return view.guesses[:, 0] % 3

class Lazy(evolve.Algorithm):
    class Settings(evolve.Algorithm.Settings):
        spare: int = 1
    def ask(self, state, previous):
        return self.random_agents(self.settings.population - self.settings.spare)
    def tell(self, state, agents):
        pass

game = evolve.load_game(answers=evolve.load_game().answers[::30])
small = {"game": game, "population": 6, "human_share": 0}
"""
STUDY = """
arms = {"own": {"mutation": nudge, "features": [first_letter]}, "lazy": {"algorithm": Lazy}}
evolve.study({"seeds": 2, "evaluations": 12, "settings": small, "arms": arms}, out="study")
"""


@contextmanager
def kernel():
    manager, client = start_new_kernel()

    def execute(source):
        shown = []
        reply = client.execute_interactive(source, output_hook=shown.append, timeout=200)
        assert reply["content"]["status"] == "ok", reply["content"]["evalue"]
        return [message["content"]["data"] for message in shown if "data" in message["content"]]

    try:
        yield execute, client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_results_show_and_settings_complete():
    with kernel() as (execute, client):
        execute(CELL)
        for start, wanted in (("run(mutation_ra", "mutation_rate="), ("fitness(kno", "knockout=")):
            assert wanted in client.complete(f"evolve.{start}", reply=True)["content"]["matches"]
        *_, bar, shown = execute("(run := evolve.run(generations=3, report=False, **small))")
        assert (
            '<progress value="3" max="3">' in bar["text/html"] and "entropy" in shown["text/html"]
        )
        assert "7,949" in execute("evolve.compare('most-parts')")[-1]["text/html"]
        assert "image/png" in execute("evolve.figures(run)['fitness']")[-1]
        assert "image/png" in execute("evolve.compare('most-parts').figure()")[-1]
        assert execute("evolve.figures(run)")[-1]["text/html"].count("<img") == 9


def test_a_study_of_a_cell_s_functions_resumes_once_they_are_defined_again():
    with kernel() as (execute, _):
        assert "Mann-Whitney" in execute(CELL + STUDY)[-1]["text/html"]
    whole = evolve.Study("study").results
    assert len(whole) == 4
    for arm in ("1-own", "2-lazy"):
        shutil.rmtree(f"study/arms/{arm}/seed-2")
    with kernel() as (execute, _):
        with pytest.raises(AssertionError, match="'__main__:nudge', or a value or a package"):
            execute(CELL.replace("0.3", "0.4") + "evolve.resume('study')")
        execute(CELL + "evolve.resume('study')")
    assert evolve.Study("study").results.equals(whole)
