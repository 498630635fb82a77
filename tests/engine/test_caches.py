import ast
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import evolve
from evolve.engine import compiling

USE_A_KERNEL = """
import evolve
from evolve.engine.lexicon import lexicon_of
words = lexicon_of(evolve.load_game(answers=["cigar", "rebut"]))
print(len(words.patterns_of("crane", words.answers[:1])))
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


def test_compiled_code_reads_no_constant_from_a_file_that_its_key_leaves_out():
    """Such a constant would be compiled in, and outlive an edit to it."""
    package = Path(evolve.__file__).parent
    covered = {file for pattern in compiling._SOURCES for file in package.glob(pattern)}
    names = {".".join(file.relative_to(package.parent).with_suffix("").parts) for file in covered}
    for file in package.rglob("*.py"):
        tree = ast.parse(file.read_text("utf-8"))
        compiled = [
            node
            for node in ast.walk(tree)
            if isinstance(node, ast.FunctionDef)
            and {"inner", "kernel"} & set(map(ast.unparse, node.decorator_list))
        ]
        assert file in covered or not compiled, file
        from_outside = {
            alias.name
            for node in tree.body
            if isinstance(node, ast.ImportFrom) and node.module.startswith("evolve")
            for alias in node.names
            if not {node.module, f"{node.module}.{alias.name}"} & names
            and node.module != "evolve.arrays"
        }
        used = {getattr(node, "id", None) for each in compiled for node in ast.walk(each)}
        assert not used & from_outside, file
