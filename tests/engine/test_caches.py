import ast
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import evolve
from evolve.engine import kernels
from evolve.engine.position_cache import position_cache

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
    with ThreadPoolExecutor() as pool:
        assert any(list(pool.map(lambda _: use_a_kernel(), range(3))))
    assert not use_a_kernel()
    for path in tmp_path.glob("kernels/*/*"):
        data = path.read_bytes()
        path.write_bytes(data[:2000] + bytes(512) + data[2512:])
    assert use_a_kernel()
    assert not use_a_kernel()


@pytest.mark.slow
def test_a_first_run_says_how_far_compiling_has_come(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOLVE_CACHE", str(tmp_path / "cache"))
    script = (
        "import evolve, evolve.engine.compiling as compiling\n"
        "compiling._QUIET_SECONDS = 0\n"
        "evolve.run(generations=1, report=False)"
    )
    command = [sys.executable, "-c", script]
    first = subprocess.run(command, capture_output=True, text=True, check=True)
    assert first.stderr.count("Compiling") == 1 and "Compiled the part" in first.stderr
    second = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Compil" not in second.stderr


@pytest.mark.slow
def test_the_engine_works_where_no_cache_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("EVOLVE_CACHE", str(tmp_path / "file" / "cache"))
    assert use_a_kernel()


@pytest.mark.parametrize("family", ["curve", "contents"])
def test_a_tiny_position_cache_stays_in_bounds_and_changes_no_score(small, monkeypatch, family):
    fitness = evolve.fitness(family=family, **small)
    genomes = np.random.default_rng(1).random((6, len(fitness.genes)))
    position_cache.clear()
    expected, needed = fitness(genomes).tolist(), position_cache.size
    monkeypatch.setattr(position_cache, "limit", needed // 2)
    position_cache.clear()
    assert fitness(genomes).tolist() == fitness(genomes).tolist() == expected
    assert 0 < position_cache.size <= needed // 2
    monkeypatch.undo()
    position_cache.clear()


def test_kernels_import_nothing_that_the_key_of_compiled_code_leaves_out():
    """A constant from elsewhere would be compiled in, and outlive an edit to it."""
    imported = set()
    for source in Path(kernels.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(source.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                imported.add(node.module)
            elif isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
    ours = {name for name in imported if name.startswith("evolve")}
    outside = {name for name in ours if not name.startswith(kernels.__name__)}
    assert outside == {"evolve.arrays", "evolve.engine.positions", "evolve.files"}


def test_the_position_cache_still_finds_its_positions_after_its_table_has_grown(monkeypatch):
    from evolve.engine import position_cache as module

    fitness = evolve.fitness(family="contents", human_share=0)
    genomes = np.random.default_rng(1).random((6, len(fitness.genes)))
    monkeypatch.setattr(module, "_FIRST_SLOTS", 8)
    position_cache.clear()
    expected = fitness(genomes).tolist()
    size = position_cache.size
    assert fitness(genomes).tolist() == expected
    assert position_cache.size == size  # nothing was measured twice
