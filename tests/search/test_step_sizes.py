import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import evolve
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run

ES = {
    "mutation": {"function": "deap.tools:mutESLogNormal", "c": 1, "indpb": 0.5},
    "crossover": {"function": "deap.tools:cxESBlend", "alpha": 0.1},
    "mutation_scale": 0.07,
    "report": False,
}


def test_deap_s_evolution_strategies_work_as_they_are_and_resume(small):
    evolve.run(out="part", **small | ES | {"generations": 3})
    whole = evolve.run(**small | ES)
    assert_same_run(continue_run(Path("part"), {"generations": 5}, report=False), whole)
    assert not whole.warnings
    assert set(whole.agents([0])["strategy_split_seeking"]) == {0.07}
    assert whole.agents([4])["strategy_split_seeking"].nunique() > 8


def halve_steps(agent):
    agent.strategy = [step / 2 for step in agent.strategy]
    return ([value + agent.strategy[0] for value in agent],)  # a plain list


def test_step_sizes_are_inherited_even_through_plain_lists(small):
    settings = {"mutation": halve_steps, "crossover_rate": 0, "mutation_scale": 0.08}
    agents = evolve.run("classic", **small, **settings, report=False).agents()
    steps = dict(zip(agents.agent, agents["strategy_answer_bias"], strict=True))
    children = agents.dropna(subset="parent_1")
    assert all(steps[child.agent] == steps[child.parent_1] / 2 for child in children.itertuples())
    assert min(steps.values()) <= 0.02


def test_a_run_that_does_not_use_them_stores_none(finished):
    with closing(sqlite3.connect(finished.folder / "run.sqlite")) as store:
        assert store.execute("SELECT sum(length(step_sizes)) FROM generations").fetchone() == (0,)
    assert finished.agents().filter(like="strategy").empty


def test_step_sizes_of_the_wrong_length_are_refused(small):
    def lose_one(agent):
        agent.strategy = agent.strategy[:1]
        return (agent,)

    with pytest.raises(evolve.EvolveError, match="for each of the agent's 8 values"):
        evolve.run("classic", **small, mutation=lose_one, report=False)
