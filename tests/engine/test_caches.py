import subprocess
import sys

import numpy as np
import pytest

import evolve
from evolve.engine import shortlist_policy

USE_A_KERNEL = """
import evolve
from evolve.engine.lexicon import lexicon_of
words = lexicon_of(evolve.load_game(answers=["cigar", "rebut"]))
print(len(words.legal(words.everything, 0, int(words.encode("c")[0]))))
"""


def use_a_kernel():
    done = subprocess.run([sys.executable, "-c", USE_A_KERNEL], capture_output=True, text=True)
    assert done.stdout == "1\n", done.stderr
    return "Compiling" in done.stderr


@pytest.mark.slow
def test_compiled_code_is_kept_and_rebuilt_when_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOLVE_CACHE", str(tmp_path))
    assert use_a_kernel()
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert use_a_kernel()
    assert not use_a_kernel()


@pytest.mark.slow
def test_the_engine_works_where_no_cache_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("EVOLVE_CACHE", str(tmp_path / "file" / "cache"))
    assert use_a_kernel()


def test_a_tiny_position_cache_stays_in_bounds_and_changes_no_score(small, monkeypatch):
    fitness = evolve.fitness(family="curve", **small)
    genomes = np.random.default_rng(1).random((6, len(fitness.genes)))
    expected = fitness(genomes)
    tiny = shortlist_policy.PositionCache(20_000)
    monkeypatch.setattr(shortlist_policy, "position_cache", tiny)
    assert fitness(genomes).tolist() == fitness(genomes).tolist() == expected.tolist()
    assert 0 < sum(rows.nbytes for rows in tiny.lists.values()) < tiny.size <= 20_000
