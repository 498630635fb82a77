"""Any text at all gives a result or an EvolveError."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evolve
from evolve.games.history_files import read_history
from evolve.games.notation import parse_clues, parse_feedback
from evolve.games.word_files import Reader
from evolve.runs.solvers.lookup import find_solver

GAME = evolve.load_game(answers=["plant", "stone", "crane"])
MASTERMIND = evolve.load_game("mastermind-4x4")
PIECES = [
    *(
        "plant",
        "stone",
        "crane",
        "word",
        "date",
        "total",
        "false",
        "λόγος",
        "ㅎㅏㄴㅡㄹ",
        "e\u0301",
        "İ",
    ),
    *(
        "\n",
        "\n",
        "\n",
        ",",
        ",",
        ";",
        "\t",
        " ",
        " ",
        ":",
        "=",
        "#",
        "|",
        '"',
        "'",
        "\0",
        "\u00a0",
    ),
    *(
        "[",
        "]",
        "{",
        "}",
        "(",
        ")",
        "null",
        "const a = ",
        "//",
        "```",
        "sep=",
        '"tree"',
        '"results"',
    ),
    *("0", "1", "2", "90", "-", "+", ".", "e999", "e-999", "%", "1,000", "9" * 70, "²", "٣", "NaN"),
    *(
        "2025-01-02",
        "01/02/2025",
        "31.12.25",
        "0000-00-00",
        "9999-12-31",
        "March 4, 2025",
        "marx 1 22",
    ),
    *("k", "twins", "log", "min", "*", "**", "/", "GGGGG", "BYB", "🟩", "3/6"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=25).map("".join)


def formula(path):
    genome = evolve.Genome(family="formula", genes={"formula": path.read_text("utf-8")})
    evolve.tree(genome, game=GAME)


PARSERS = {
    "list": lambda path: evolve.load_game(answers=path),
    "column": lambda path: evolve.load_game(
        answers=path, column="2", length=5, ignore_accents=True
    ),
    "weights": lambda path: evolve.load_game(weights=path, guesses=["crane"]),
    "history": lambda path: read_history(path, Reader()),
    "tree": lambda path: find_solver(path).policy(GAME),
    "formula": formula,
    "tiles": lambda path: parse_clues(path.read_text("utf-8"), GAME),
    "pegs": lambda path: parse_feedback(path.read_text("utf-8"), MASTERMIND),
    "length": lambda path: evolve.load_game(answers=path, length=5),
}


@pytest.mark.parametrize("examples", [60, pytest.param(1500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("parser", PARSERS)
def test_a_parser_takes_anything(parser, examples):
    @settings(max_examples=examples)
    @given(texts, st.sampled_from([".txt", ".csv", ".json"]))
    def parse(text, suffix):
        (path := Path(f"input{suffix}")).write_text(text, "utf-8")
        with suppress(evolve.EvolveError):
            PARSERS[parser](path)

    parse()


@pytest.mark.parametrize(
    ("name", "text"), [("a.toml", "seed\u00a0= 1"), ("a.json", '{"family":\u00a0"classic"}')]
)
def test_a_pasted_space_is_named(name, text):
    Path(name).write_text(text, "utf-8")
    with pytest.raises(evolve.EvolveError, match="line 1 has a no-break space"):
        (evolve.fitness if name == "a.toml" else evolve.Genome.load)(name)


@pytest.mark.parametrize("mark", "\"'([#1 ")
def test_a_long_run_of_one_mark_is_refused_at_once(mark):
    Path("words.txt").write_text(mark * 200_000 + "a")
    with pytest.raises(evolve.EvolveError):
        evolve.load_game(answers="words.txt")


def test_a_markdown_fence_is_no_part_of_a_file():
    Path("a.json").write_text(f"```json\n{evolve.Genome.load('classic').to_json()}```\n")
    assert evolve.Genome.load("a.json") == evolve.Genome.load("classic")
