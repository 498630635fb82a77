"""Algorithms that choose their targets, and runs that stop at a target fitness."""

import random
from pathlib import Path

import numpy as np
import pytest
from pydantic import create_model

import evolve
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run


class Quiz(evolve.Algorithm):
    def ask(self, state, previous):
        if previous:  # which must have the cases of their own generation, even when read back
            assert [agent.cases.tolist() for agent in previous] == state["cases"]
        return self.random_agents(self.settings.population)

    def choose_targets(self, state):
        state["words"] = random.choices(self.run_context.answers, k=3) * 2
        return state["words"]

    def tell(self, state, agents):
        state["cases"] = [agent.cases.tolist() for agent in agents]
        for agent in agents:
            assert agent.cases[:3].tolist() == agent.cases[3:].tolist()
            assert np.mean(agent.cases) == pytest.approx(agent.measures.fitness)


def test_chosen_targets_are_scored_stored_and_resumed(small):
    settings = small | {"algorithm": Quiz, "report": False}
    evolve.run("classic", out="part", **settings | {"generations": 3})
    whole = evolve.run("classic", **settings)
    resumed = continue_run(Path("part"), {"generations": 5}, report=False)
    assert_same_run(resumed, whole)
    targets = resumed.targets(4)
    assert targets == whole.targets(4) != whole.targets(3)
    fitness = evolve.fitness(answers=small["answers"], guesses=small["guesses"])
    last = whole.agents([4])
    assert fitness(last[whole.genes.index], targets) == pytest.approx(last.fitness)


def test_luck_does_not_pick_the_champion(small):
    run = evolve.run(**small, algorithm=Quiz, human_share=0)
    assert run.champion.provenance["fitness"] == pytest.approx(run.summary["champion"]["mean"])
    assert run.champion.provenance["fitness"] > run.history.best_fitness.min()
    assert "words that its algorithm chose" in (run.folder / "report.html").read_text()


class Hoarder(Quiz):
    archive = evolve.Archive()


class Forgetful(Quiz):
    def choose_targets(self, state):
        pass


class Cheat(Quiz):
    def choose_targets(self, state):
        return evolve.load_game().answers


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sample": 10}, "takes no sample"),
        ({"games": [{"hard": True}]}, "takes no ..games"),
        ({"boss": 1}, "takes no boss"),
        ({"patience": 2}, "patience cannot"),
        ({"target_fitness": 3}, "target_fitness cannot"),
        ({"objective": "human_mean"}, "no objective on human"),
        ({"algorithm": Forgetful}, "return a list of words"),
        ({"algorithm": "ga", "objective": "solve_rate", "target_fitness": 1}, "= -1"),
        ({"algorithm": Hoarder}, "lucky"),
        ({"algorithm": Cheat, "holdout": 0.1}, "is held out"),
    ],
)
def test_what_needs_fixed_targets_is_refused(settings, message):
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.run(**{"algorithm": Quiz, "population": 4} | settings)


def test_the_shipped_host_keeps_the_words_that_its_best_agent_loses():
    run = evolve.run("coevolution", population=12, elites=2, generations=3, report=False)
    assert len(run.targets(0)) == 600 <= len(run.targets(2))
    assert len(run.targets(1).keys() & run.targets(2).keys()) >= 300


def test_a_run_stops_for_good_at_its_target_fitness(small, finished):
    best = finished.history.best_fitness
    generation = int(best.idxmin())
    settings = small | {"generations": 50, "target_fitness": best.min(), "report": False}
    run = evolve.run("classic", **settings)
    assert (run.generations, run.summary["stopped_by"]) == (generation + 1, "target_fitness")
    assert evolve.resume(run, generations=60, report=False).generations == generation + 1


@pytest.mark.parametrize("key", ["target_fitness", "alphabet", "revision"])
def test_an_algorithm_cannot_take_a_key_of_the_experiment(small, key):
    class Aiming(evolve.Algorithm):
        Settings = create_model("Settings", __base__=evolve.Algorithm.Settings, **{key: (int, 1)})

        def ask(self, state, previous):
            return self.random_agents(self.settings.population)

        def tell(self, state, agents):
            pass

    with pytest.raises(evolve.EvolveError, match=f"{key!r} needs another name"):
        evolve.run(**small, algorithm=Aiming)
