"""Operators, starts, patience, and the settings that an algorithm declares."""

import random
from functools import partial
from pathlib import Path

import pytest
from deap import base, tools

import evolve
from evolve.runs.settings.sources import parse_assignments
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run

GAUSSIAN = {"mu": 0, "sigma": 0.1, "indpb": 0.3}


def run(small, **settings):
    return evolve.run("classic", report=False, **small | settings)


class Stepper(evolve.Algorithm):
    class Settings(evolve.Algorithm.Settings):
        step: float = 0.1

    def ask(self, state, previous):
        values = [self.settings.step] * self.dimensions
        return [evolve.Agent(values) for _ in range(self.settings.population)]

    def tell(self, state, agents):
        pass


def test_a_table_a_partial_and_a_toolbox_entry_are_one_operator(small):
    toolbox = base.Toolbox()
    toolbox.register("mutate", tools.mutGaussian, **GAUSSIAN)
    small = small | {"blend_share": 0}  # so that no value has to be clipped before the mutation
    table = run(small, mutation={"function": "deap.tools:mutGaussian", **GAUSSIAN})
    by_default = run(small, mutation_scale=0.1, mutation_rate=0.3, mutation_decay=1)
    assert table.agents().equals(by_default.agents())
    for operator in (toolbox.mutate, partial(tools.mutGaussian, **GAUSSIAN)):
        part = run(small, mutation=operator, generations=2)
        assert not (part.folder / "code").exists()
        assert part.experiment.mutation.items() >= GAUSSIAN.items()
        assert_same_run(continue_run(part.folder, {"generations": 5}, report=False), table)


def test_trying_an_operator_out_leaves_its_memory_alone(small):
    calls = []

    def counting(agent):
        calls.append(random.random())
        return (agent,)

    run(small, mutation=counting, generations=2, immigrant_share=0, elite_share=0)
    assert len(calls) == 16


@pytest.mark.parametrize(
    ("key", "operator", "message"),
    [
        ("mutation", lambda agent: None, r"return \(agent,\); it returned None"),
        ("mutation", lambda agent: agent, r"return \(agent,\)"),
        ("mutation", lambda agent: (agent[:2],), "not 8 numbers"),
        ("crossover", lambda a, b: a[99], r"IndexError.*\n.*line \d+: .*a\[99\]"),
        ("selection", lambda agents, count: range(count), "a list of the parents"),
        ("selection", partial(tools.selRoulette, fit_attr="fitness"), "favours the worst"),
    ],
)
def test_a_faulty_operator_shows_before_the_folder_is_made(small, key, operator, message):
    with pytest.raises(evolve.EvolveError, match=message):
        run(small, out="run", **{key: operator})
    assert not Path("run").exists()


def test_an_algorithm_s_own_settings_are_checked_stored_and_used(small):
    done = run(small, algorithm=Stepper, step=0.25, generations=1)
    assert set(done.agents().split_seeking) == {1.25} and evolve.Run(done).experiment.step == 0.25
    for settings, message in (({"stepp": 1}, "did you mean 'step'"), ({"step": "x"}, "step = 'x'")):
        with pytest.raises(evolve.EvolveError, match=message):
            run(small, algorithm=Stepper, **settings)


@pytest.mark.parametrize(
    ("assignments", "notice"),
    [
        ("algorithm=random", ""),
        ("algorithm=cma-es tournament=3", "The algorithm cma-es does not use tournament."),
        ("cma_sigma=0.1", "The algorithm ga does not use cma_sigma."),
        (
            "crossover=deap.tools:cxOnePoint blend_share=1",
            "blend_share is not used, because of how cro",
        ),
    ],
)
def test_an_unused_setting_gets_a_notice(assignments, notice, small, caplog):
    run(small, generations=1, **parse_assignments(assignments.split()))
    assert [text[: len(notice) or None] for text in caplog.messages] == [notice] * bool(notice)


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"algorithm": "islands", "islands": 2, "migration_interval": 3}, "migration_interval"),
        ({"algorithm": "map-elites", "focus": [[1, 4], [3, 2]]}, "focus"),
    ],
)
def test_a_setting_that_the_run_ends_before_gets_a_notice(settings, key, small, caplog):
    small = {name: value for name, value in small.items() if name != "generations"}
    short = run(small, generations=3, **settings)
    spent = int(short.history.evaluations.iloc[-1])
    run(small, evaluations=spent, **settings)
    assert caplog.messages == [f"{key} waits for generation 3, but the run ends before it."] * 2
    caplog.clear()
    run(small, generations=4, **settings)
    assert run(small, evaluations=spent + 1, **settings).generations == 4
    assert not caplog.messages


@pytest.mark.parametrize("algorithm", ["ga", "cma-es", "nsga2", Stepper])
def test_starts_are_in_the_first_generation_of_any_algorithm(small, algorithm):
    done = run(small, algorithm=algorithm, family="letters", start_from=["classic"], generations=1)
    first = done.agents().iloc[0][done.genes.index].to_dict()
    assert first == pytest.approx(dict.fromkeys(first, 0) | evolve.Genome.load("classic").genes)


def test_a_start_keeps_its_weights_turn_by_turn_and_says_what_its_range_changes(small, caplog):
    ranges = {"opener_win_bonus": [3, 4]}
    done = run(small, family="phased", start_from="curve", generations=1, ranges=ranges)
    first, curve = done.agents().iloc[0], evolve.Genome.load("curve").genes
    assert first.second_rise_to_3 == first.third_rise_to_3 == curve["later_rise_to_3"]
    assert "opener_win_bonus starts at 3 (the end of its range)" in caplog.text


def test_patience_stops_a_run_for_good_wherever_it_was_paused(small):
    whole = run(small, generations=200, patience=3)
    best = whole.history.best_fitness
    assert whole.finished and best.idxmin() == whole.generations - 4
    part = run(small, generations=whole.generations - 1, patience=3)
    assert_same_run(continue_run(part.folder, {"generations": 300}, report=False), whole)
    assert_same_run(continue_run(part.folder, {"generations": 400}, report=False), whole)
