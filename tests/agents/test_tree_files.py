import gzip
from pathlib import Path

import pytest

import evolve

GAME = evolve.load_game(answers=["batch", "catch", "hatch", "mound", "pound"])
SELBY = """\
batch BBBBB1 mound BGGGG2 pound GGGGG3
                   GGGGG2
      BGGGG1 catch BGGGG2 hatch GGGGG3
                   GGGGG2
      GGGGG1
"""
SPELT_OUT = """\
batch BBBBB1 mound BGGGG2 pound GGGGG3
batch BBBBB1 mound GGGGG2
batch BGGGG1 catch BGGGG2 hatch GGGGG3
batch BGGGG1 catch GGGGG2
batch GGGGG1
"""


def total(content, name="tree.txt"):
    Path(name).write_text(content, "utf-8")
    return evolve.compare(name, game=GAME).scores[0].total


@pytest.mark.parametrize(
    "content", [SELBY, SPELT_OUT, SELBY.upper(), SELBY.replace("  ", ""), f"# Mine\n\n{SELBY}"]
)
def test_selby_s_format_is_a_solver(content):
    assert total(content) == 11


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("BBBBB1", "BBBBY1", "line 1: at the start: 'batch' gets BBBBB from 'pound', not BBBBY"),
        ("batch BBBBB1", "BBBBB1", "line 1: no guess leads to BBBBB1"),
        ("pound GGGGG3", "pound GGGGG4", "line 1: no guess leads to GGGGG4"),
        (" hatch GGGGG3", "", "line 3: a game must end with all tiles green"),
        ("hatch GGGGG3", "hatch", "line 3: 'hatch' needs its tiles and its turn"),
        ("      GGGGG1\n", "", "no game for 'batch'"),
    ],
)
def test_a_fault_in_selby_s_format_is_refused_with_its_line(old, new, message):
    with pytest.raises(evolve.EvolveError, match=message):
        total(SELBY.replace(old, new))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tree.json", '{"guess": "batch", "map": {"BBBBB": {"guess": "mound"}}}'),
        ("tree.json", '{"batch": {"00000": {"mound": {}}}}'),
        ("tree.json", '{"tree": {"word": "batch", "children": []}}'),
        ("tree.json", '["batch", {"BBBBB": ["mound", {}]}]'),
        ("tree.js", 'const tree = {guess: "batch", next: {}};'),
        ("tree.js", '{guess: "batch", next: {}}'),
        ("tree.js", 'export default [\n"batch",\n[]\n]'),
        ("tree.csv", "batch,BBBBB,mound,GGGGG"),
    ],
)
def test_another_solver_s_tree_is_told_the_formats(name, content):
    with pytest.raises(evolve.EvolveError, match=r"a game on each line.*JSON.*Selby's"):
        total(content, name)


def test_an_answer_may_have_the_name_of_a_genome_s_key():
    Path("tree.json").write_text('{"genes": ["genes"], "stone": ["genes", "stone"]}')
    game = evolve.load_game(answers=["genes", "stone"])
    assert evolve.compare("tree.json", game=game).scores[0].total == 3


def test_a_gzipped_tree_is_unpacked_and_a_damaged_one_is_refused(tmp_path):
    game = evolve.load_game("mastermind-3x3")
    games = evolve.tree("entropy", game=game)
    packed = gzip.compress("\n".join(map(",".join, games.values())).encode())
    file = tmp_path / "tree.txt.gz"
    file.write_bytes(packed)
    assert evolve.tree(file, game=game) == games
    for damaged in (packed[:-20], b"plain text", packed[:12] + bytes(40)):
        file.write_bytes(damaged)
        with pytest.raises(evolve.EvolveError, match="cannot unpack"):
            evolve.tree(file, game=game)
