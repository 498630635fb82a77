"""The methods paragraph says what a run did."""

import subprocess
import sys
from pathlib import Path

import pytest

import evolve
from evolve.analysis.reports import methods as of_reports
from evolve.analysis.run_settings import PHRASES
from evolve.runs.settings.experiment import Experiment
from evolve.search.algorithms import ALGORITHMS

TINY = {"lists": "mini-nerdle", "population": 20, "generations": 2, "human_share": 0}
CODE = """
import evolve

class Host(evolve.Algorithm):
    class Settings(evolve.Algorithm.Settings):
        words: int = 5

    def ask(self, state, previous):
        return self.random_agents(4)

    def tell(self, state, agents):
        pass

    def choose_targets(self, state):
        return self.run_context.answers[: self.settings.words]

    def describe_generation(self):
        return [f"A host picked {self.settings.words} words."]

class Heir(Host):
    pass

class Wrong(Host):
    def describe_generation(self):
        return 3
"""


def run_methods(done):
    return " ".join(of_reports.run_methods(done))


def run(**settings):
    return evolve.run("classic", report=False, **TINY | settings)


def test_the_steps_come_in_order_and_match_what_was_bred():
    done = run(elite_share=0.2, immigrant_share=0.1, seed=7)
    assert sorted(done.agents([1]).origin.value_counts()) == [2, 4, 14]
    methods = run_methods(done)
    steps = [
        "Budget: 2 generations.",
        "the best 10 of 20 survived",
        "tournaments of 3",
        "4 unchanged elites, 14 offspring of those parents and 2 random immigrants",
        "uniform crossover",
        "Gaussian step",
        f"deap {done.versions['deap']}",
        "Seed: 7.",
    ]
    assert sorted(steps, key=methods.index) == steps


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({"selection": "lexicase", "sample": 9}, "all survived", "tournament"),
        ({"crossover_rate": 0, "mutation_rate": 0}, "no crossover", "Gaussian"),
        ({"crossover": {"function": "deap.tools:cxBlend", "alpha": 1}}, "(alpha = 1)", "uniform"),
        ({"objective": "solve_rate"}, "the objective solve_rate, negated", "guesses a game"),
        ({"objective": "worst"}, "Fitness: the objective worst.", "held out"),
        ({"algorithm": "cma-es"}, "from the best 10", "offspring"),
        ({"algorithm": "no-selection"}, "by lot", "ranked"),
        ({"validation_share": 0.2, "patience": 5}, "held out to validate", "fittest"),
        ({"boss": float("inf")}, "against the meanest boss", "lazy"),
        ({"boss": 0}, "lazy boss (exponent 0)", "meanest"),
        ({"target_fitness": 0}, "until a fitness of 0", "seconds"),
        ({"opener": "@1", "look_ahead": 1}, "Game: the mini-nerdle lists.", "Play"),
        ({"games": [{"hard": True, "share": 2}, {}]}, "hard mode, share 2; and the", "answers"),
    ],
)
def test_the_words_follow_the_settings(settings, said, unsaid):
    methods = run_methods(run(**settings))
    assert said in methods and unsaid not in methods


def test_every_key_of_an_experiment_has_words():
    unsaid = {"format", "name", "seed", "length", "column", "alphabet"}
    unsaid.add("sample")  # which is one kind of `varying_targets`
    unsaid |= {"turns", "feedback", "hard", "consistent"}  # which are its `modes`
    assert Experiment.model_fields.keys() - unsaid <= {k for keys in PHRASES.values() for k in keys}


def test_every_built_in_algorithm_has_words():
    for kind in ALGORITHMS.values():
        assert kind(kind.Settings(), 3).describe_generation()


@pytest.mark.slow
def test_a_user_s_words_are_kept_and_need_no_import():
    Path("worded.py").write_text(CODE)
    assert "A host picked" not in run_methods(run(algorithm="worded:Heir"))
    with pytest.raises(evolve.EvolveError, match="must return a list of sentences"):
        run(algorithm="worded:Wrong")
    run(algorithm="worded:Host", out="out")
    for copy in Path().rglob("worded.py"):
        copy.write_text("raise SystemExit(1)")
    script = "import evolve, evolve.analysis.reports.methods as m\n"
    script += "print(m.run_methods(evolve.Run('out')))"
    methods = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "A host picked 5 words." in methods and "words that its algorithm chose" in methods
