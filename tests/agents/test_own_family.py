"""Genomes that a user defines with `evolve.Family`."""

import random
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import evolve
from evolve.agents.families.buckets import KNOTS
from evolve.engine.lexicon import lexicon_of
from evolve.workflows.one_run import continue_run
from tests import oracle
from tests.helpers import assert_same_run

SOURCE = """
import random
import numpy as np
import evolve

class Net(evolve.Family):
    genes = 25

    def score(self, genome, options):
        share = options["buckets"] / options["candidates"]
        x = np.column_stack([share, options["is_candidate"], options["turn"]])
        return np.tanh(x @ genome[:15].reshape(3, 5) + genome[15:20]) @ genome[20:]

class Rules(evolve.Family):
    def rule(self):
        return [random.choice(["buckets", "pairs", "twins"]), random.uniform(-1, 1)]

    def draw(self):
        return [self.rule() for _ in range(random.randint(1, 3))]

    def mate(self, a, b):
        return a[:1] + b[1:], b[:1] + a[1:]

    def mutate(self, rules):
        random.choice(rules)[1] += random.gauss(0, 0.3)  # in place, and deep
        return (rules,)

    def score(self, rules, options):
        return sum(weight * options[name] for name, weight in rules)

class Table(Rules):
    def draw(self):
        return {"rules": super().draw()}

    def mate(self, a, b):
        return b, a

    def mutate(self, genome):
        super().mutate(genome["rules"])
        return (genome,)

    def score(self, genome, options):
        return super().score(genome["rules"], options)
"""


@pytest.fixture(autouse=True)
def _mine():
    Path("mine.py").write_text(SOURCE)


class Split(evolve.Family):
    genes = {"parts": (0, 1), "win": (0, 2)}  # noqa: RUF012

    def score(self, genome, options):
        return genome["parts"] * options["buckets"] + genome[1] * options["is_candidate"]


@pytest.mark.parametrize("hard", [False, True])
def test_a_family_plays_the_best_finalist_as_the_oracle_does(small, hard):
    game = evolve.load_game(answers=small["answers"], guesses=small["guesses"], hard=hard)
    genome = evolve.fitness(family=Split, game=game).genome({"parts": 0.5, "win": 0.75})

    def score(guess, candidates, turn):
        parts = len({evolve.feedback(guess, word) for word in candidates})
        return 2 * parts + 3 * (guess in candidates)

    player = oracle.Player(game, score, lambda *_: False, game.guesses, None, oracle.finalists)
    assert evolve.tree(genome, game=game) == {word: player.play(word) for word in game.answers}


def test_each_column_is_the_built_in_feature_of_its_name(small):
    seen = {}

    class Spy(evolve.Family):
        genes = 1

        def score(self, genome, options):
            seen.update(options)
            return -np.arange(len(options["turn"]))

    lists = {key: small[key] for key in ("answers", "guesses")}
    fitness = evolve.fitness(family=Spy, **lists)
    lexicon = lexicon_of(fitness.game)
    policy = fitness._assembly.representation.policy(lexicon, [[0.0]])
    answers = list(fitness.game.answers)
    ends = dict(zip([*KNOTS[1:], "all"], [*KNOTS[1:], 151], strict=True))
    ramps = {f"rise_to_{name}": (a, b) for a, (name, b) in zip(KNOTS, ends.items(), strict=True)}
    for row, guess in enumerate(policy.rank(lexicon.root, False).guesses[:40]):
        word, zipf = fitness.game.guesses[guess], lexicon.commonness[guess] / 800
        expected = oracle.bucket_features(word, answers, zipf, ramps, lambda word: 1)
        expected |= {name: expected[name] / (b - a) for name, (a, b) in ramps.items()}
        expected |= oracle.letter_features(word, answers, zipf)
        assert {name: seen[name][row] for name in expected} == pytest.approx(
            {name: float(value) for name, value in expected.items()}
        )


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("Net", {}),
        ("Net", {"algorithm": "cma-es"}),
        ("Net", {"algorithm": "map-elites", "frozen": {"gene_3": 0.5}}),
        ("Rules", {"selection": "lexicase"}),
        ("Rules", {"algorithm": "nsga2", "objectives": ["mean", "worst"]}),
        ("Table", {}),
    ],
)
def test_a_family_resumes_exactly_at_any_threads(small, family, settings):
    settings = small | settings | {"family": f"mine:{family}", "report": False}
    evolve.run(out="part", threads=1, **settings | {"generations": 3})
    whole = evolve.run(**settings)
    assert_same_run(continue_run(Path("part"), {"generations": 5}, report=False), whole)
    assert (
        evolve.compare(whole, game=whole.game).scores[0].total == whole.summary["champion"]["total"]
    )


@pytest.mark.parametrize("family", ["Net", "Table"])
@pytest.mark.slow
def test_a_champion_plays_in_a_new_process_and_a_run_opens_without_its_code(small, family):
    run = evolve.run(**small, family=f"mine:{family}", out="run", report=False)
    Path("mine.py").unlink()
    program = """
import evolve
run = evolve.Run("run")
print(len(run.agents()), sorted(evolve.figures(run)))
evolve.load_plugin(run)
assert evolve.diff(run, "entropy", game=run.game).totals
best, *others = evolve.hint(solver=run, game=run.game).suggestions
assert best.genes["score"] >= others[0].genes["score"] - 1e-9
print(best.word, evolve.compare(run, game=run.game).scores[0].total)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert printed[0].startswith("80 ") and ("'genes'" in printed[0]) == (family == "Net")
    assert printed[1] == "{opener} {total}".format(**run.summary["champion"])


def test_a_mutation_in_place_never_reaches_a_parent(small):
    run = evolve.run(**small, family="mine:Table", crossover_rate=0, report=False)
    assert (run.agents().groupby("agent")["genome"].nunique() == 1).all()
    assert run.champion.genes["genome"].startswith('{"rules"')


@pytest.mark.slow
def test_a_study_takes_a_class_from_the_program(small):
    settings = {key: value for key, value in small.items() if key != "generations"}
    arms = {"mine": {"family": Split}, "rules": {"family": "mine:Rules"}}
    study = evolve.study({"seeds": 1, "evaluations": 30, "settings": settings, "arms": arms})
    assert list(study.results.arm) == ["mine", "rules"] and not study.failures


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ('options["buckets"][:, None]', r"shape \(\d+,\), not \(\d+, 1\)"),
        ('options["buckets"] * np.nan', "finite numbers, not nan"),
        ("1.0", r"not \(\)"),
        ("None", "numbers, not None"),
        ('options["bucket"]', "unknown column 'bucket'"),
        ("genome.sort()", "read-only"),
    ],
)
def test_a_bad_score_names_the_user_s_line(small, result, message):
    head = "import evolve, numpy as np\nclass Bad(evolve.Family):\n    genes = 2\n"
    Path("bad.py").write_text(
        f"{head}    def score(self, genome, options):\n        return {result}\n"
    )
    with pytest.raises(evolve.EvolveError, match=rf"(?s){message}.*bad.py, line 5"):
        evolve.run(**small, family="bad:Bad", out="run")
    assert not Path("run").exists()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"genes": 2, "score": evolve.Family.score}, "needs a method score"),
        ({"genes": None, "draw": random.random}, "or else the methods mate, mutate"),
        ({"mutate": random.random}, "would not be called"),
        ({"genes": 0}, "a count from 1"),
        ({"genes": {"a": 1}}, r"a name and \(low, high\)"),
        ({"genes": {"fitness": (0, 1)}}, "is taken"),
    ],
)
def test_a_family_that_is_not_whole_is_refused(body, message):
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.run(family=type("Odd", (Split,), body))


class Masked(evolve.Family):
    def __init__(self, mask):
        self.genes = 1
        self.mask = mask

    def score(self, genome, options):
        return np.where(options["is_candidate"], options["common_word_bias"], self.mask)


def test_a_huge_mask_leaves_the_other_scores_apart(small):
    lists = {key: small[key] for key in ("answers", "guesses")}
    mild, huge = (evolve.fitness(family=partial(Masked, m), **lists) for m in (-9, -1e30))
    assert mild.cases([[0]]).equals(huge.cases([[0]]))


class Centred(Split):
    def score(self, genome, options):
        return options["sum_of_squares"] - options["sum_of_squares"].mean()


def test_a_score_that_reads_other_rows_is_refused(small):
    with pytest.raises(evolve.EvolveError, match="only on its own row"):
        evolve.run(**small, family=Centred)


def test_data_genomes_go_from_a_frame_back_to_fitness_and_keys_stay_as_they_are(small):
    run = evolve.run("classic", **small, family="mine:Table", report=False)
    fitness = evolve.fitness(family="mine:Table", game=run.game)
    last = run.agents([4])
    assert fitness(last[["genome"]]) == pytest.approx(last.fitness)
    assert fitness([{"rules": [["buckets", np.int64(1)]]}]) < 5
    with pytest.raises(evolve.EvolveError, match="the key 5 is not text"):
        fitness([{5: 1}])
