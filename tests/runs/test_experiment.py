from pathlib import Path

import pytest

from evolve.runs.experiment import load_experiment, parse_assignments


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("populaton = 5", "unknown key 'populaton'; did you mean 'population'?"),
        ("population = 0", "population = 0: should be greater than or equal to 2"),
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
        ("[frozen]\ncommit_turn = 0", "'commit_turn' must be 1 to 6"),
        ('features = ["nowhere:f"]', "cannot import 'nowhere'"),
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
