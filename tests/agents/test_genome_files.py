import json
from pathlib import Path

import pytest

import evolve


@pytest.fixture
def document(finished):
    return json.loads(finished.champion.to_json())


def test_a_genome_is_the_same_solver_as_an_object_a_file_and_a_run(finished, document):
    Path("windows.json").write_text(json.dumps(document, indent=1), "utf-16", newline="\r\n")
    scores = evolve.compare(finished.champion, "windows.json", finished, finished.folder).scores
    assert all(score.paths == scores[0].paths for score in scores)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2, newer"),
        ({"famly": "x"}, "did you mean 'family'"),
        ({"family": "clasic"}, "did you mean 'classic'"),
        ({"genes": {"split_seking": 1}}, "did you mean 'split_seeking'"),
        ({"genes": {"split_seeking": 1}}, "genes are missing: positional_frequency"),
        ({"genes": {"commit_turn": 21}}, "'commit_turn' must be 1 to 20, not 21"),
        ({"genes": {"split_seeking": float("nan")}}, "split_seeking = nan"),
        ({"genes": {"split_seeking": "high"}}, "split_seeking = 'high'"),
    ],
)
def test_mistakes_are_named(document, change, message):
    Path("bad.json").write_text(json.dumps(document | change))
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.Genome.load("bad.json")


def test_a_gene_given_twice_is_refused():
    Path("twice.json").write_text('{"family": "classic", "genes": {"a": 1, "a": 2}}')
    with pytest.raises(evolve.EvolveError, match="'a' appears twice"):
        evolve.Genome.load("twice.json")


def test_a_genome_made_in_python_is_checked_as_a_file_is():
    with pytest.raises(evolve.EvolveError, match="did you mean 'classic'"):
        evolve.Genome(family="clasic", genes={})


def test_a_genome_loads_by_its_shipped_name_or_from_a_run(finished):
    assert evolve.Genome.load("letters").provenance["experiment"] == "champion-letters"
    assert evolve.Genome.load(finished) == finished.champion
    with pytest.raises(evolve.EvolveError, match="did you mean 'letters'"):
        evolve.Genome.load("leters")
