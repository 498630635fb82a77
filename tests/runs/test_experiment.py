from pathlib import Path

import pytest

import evolve
from evolve.runs.settings.sources import load_experiment, parse_assignments


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("populaton = 5", "unknown key 'populaton'; did you mean 'population'?"),
        ("population = 0", "population = 0: should be greater than or equal to 1"),
        ("population = true", "population = True"),
        ("mutation_rate = nan", "mutation_rate = nan"),
        ("human_share = 1.5", "human_share = 1.5"),
        ('family = "curv"', "did you mean 'curve'"),
        ('algorithm = "gaa"', "did you mean 'ga'"),
        ('lists = "nty"', "did you mean 'nyt'"),
        ('opener = "qqqqq"', "opener 'qqqqq' is not in the word list"),
        ("boss = -1", "exponent must be 0 to 60"),
        ("boss = 1\nsample = 5", "takes no sample"),
        ("generations = 2\nevaluations = 5", "not both"),
        ("elite_share = 0.6\nimmigrant_share = 0.5", "no room for offspring"),
        ("[ranges]\nsplit_seking = [0, 1]", "did you mean 'split_seeking'"),
        ("[ranges]\nsplit_seeking = [2, 1]", "runs backwards"),
        ("[frozen]\ncommit_turn = 0", "'commit_turn' must be 1 to 20"),
        ('features = ["nowhere:f"]', "cannot import 'nowhere'"),
        ("mutation = 'deap.tools:mutGaussian'", "missing a required argument: 'mu'"),
        ("crossover = {function = 'deap.tools:cxBlend', alfa = 1}", "cxBlend(ind1, ind2, alpha)"),
        ("crossover = {function = 'deap.tools:cxBlend', alpha = 'x'}", "'cxBlend' failed: TypeE"),
        ("mutation = {sigma = 1}", "needs the key function"),
        ("selection = 'deap.tools:selRoulette'", "favours the worst agents"),
        ("algorithm = 'cma-es'\ncma_sigma = 1e-200", "cma_sigma: 1e-200 is too small"),
        ("objective = 'wurst'", "did you mean 'worst'"),
        ("objective = 'probe_share'", "is a behaviour"),
        ("algorithm = 'nsga2'\nobjectives = ['mean', 'los']", "did you mean 'losses'"),
        ("patience = 3\nsample = 5", "lucky sample"),
        ("[[games]]\nshar = 1", "games.1: unknown key 'shar'; did you mean 'share'"),
        ("[[games]]\nshare = 0", "at least one share"),
        ("[[games]]\nname = 'human'", "'human' is taken"),
        ("validation = 0.2", "validation_share"),
        ("start_from = ['entropy']", "'entropy' has no genes"),
        ("start_from = ['curve']", "has no gene like 'opener_rise_to_2'"),
        ("algorithm = 'map-elites'\nsample = 5", "never scores an agent again"),
        ("algorithm = 'map-elites'\ncells = ['mean', 'mean']", "appears twice"),
        ("format = 2\nnovelty = 1", "format 2, newer"),
        ("population = = 3", "line 1"),
        (" \n", "is empty"),
    ],
)
def test_a_mistake_is_named_before_any_work(text, message, cli):
    Path("bad.toml").write_text(text)
    status, out, err = cli("run", "bad.toml", "--out", "run")
    assert (status, out) == (2, "")
    assert message in err
    assert not Path("run").exists()


def test_lists_are_found_beside_the_file_and_windows_text_reads_alike():
    Path("lab").mkdir()
    Path("lab/e.toml").write_text('answers = "words.txt"\nboss = inf\n', "utf-16", newline="\r\n")
    experiment = load_experiment(Path("lab/e.toml"), {})
    assert experiment.answers == str(Path("lab/words.txt").absolute())
    Path("again.toml").write_text(experiment.to_toml())
    assert load_experiment(Path("again.toml"), {}) == experiment


def test_assignments():
    typed = [
        "family=curve",
        "hard=True",
        "opener=false",
        "sample=none",
        "ranges.a=[0,1]",
        "ranges.b=[1,2]",
    ]
    assert parse_assignments(typed) == {
        "family": "curve",
        "hard": True,
        "opener": "false",
        "sample": None,
        "ranges": {"a": [0, 1], "b": [1, 2]},
    }


@pytest.mark.parametrize(
    ("start", "name", "message"),
    [
        (evolve.study, "basic", "is an experiment; run it with: evolve run"),
        (evolve.study, "basik", "unknown study 'basik'; (did you mean 'study-|the shipped ones)"),
        (evolve.run, "study-gene", "unknown experiment 'study-gene'; (?!.*'study-genes')"),
    ],
)
def test_experiments_and_studies_are_not_taken_for_each_other(start, name, message):
    with pytest.raises(evolve.EvolveError, match=message):
        start(name)
