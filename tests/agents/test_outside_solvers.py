import json
from pathlib import Path

import pytest

import evolve
from tests import oracle

WORDS = ["batch", "catch", "hatch", "mound", "pound"]


@pytest.fixture
def game(small):
    return evolve.load_game(answers=small["answers"], guesses=small["guesses"])


def dawdler(state):
    """Wastes turn 3, even on a single candidate."""
    return state.guesses[-1] if state.turn == 3 else state.candidates[len(state.rows) % 2 - 1]


def played_slowly(game, target):
    clues = []
    while len(clues) < 6 and not (clues and clues[-1][0] == target):
        legal = [w for w in game.guesses if not game.hard or oracle.legal_in_hard_mode(w, clues)]
        left = oracle.Player(game, None).candidates(clues)
        guess = legal[-1] if len(clues) == 2 else left[len(clues) % 2 - 1]
        clues.append((guess, oracle.feedback(guess, target)))
    return [guess for guess, _ in clues] + [target] * (clues[-1][0] != target)


@pytest.mark.parametrize("hard", [False, True])
def test_a_function_is_played_as_given_on_and_off_the_list(small, hard):
    game = evolve.load_game(answers=small["answers"], guesses=small["guesses"], hard=hard)
    targets = [*game.answers[::3], *game.guesses[::60]]
    tree = evolve.tree(dawdler, game=game, targets=targets)
    assert tree == {word: played_slowly(game, word) for word in targets}
    assert evolve.tree(tree, game=game, targets=targets) == tree


def test_a_function_sees_its_rows_once_in_each_position():
    seen, game = [], evolve.load_game(answers=WORDS)

    def first(state):
        seen.append((state.turn, [tuple(row) for row in state.rows], state.candidates))
        return state.candidates[0].upper()

    evolve.tree(first, game=game, opener="mound", targets=["catch", "pound"])
    assert sorted(seen) == [
        (2, [("mound", "BBBBB")], ["batch", "catch", "hatch"]),
        (2, [("mound", "BGGGG")], ["pound"]),
        (3, [("mound", "BBBBB"), ("batch", "BGGGG")], ["catch", "hatch"]),
    ]
    assert evolve.hint("hatch=BGGGG", solver=first, game=game).suggestions[0].word == "batch"
    assert seen[-1] == (2, [("hatch", "BGGGG")], ["batch", "catch"])


def test_a_tree_faces_the_boss_as_its_solver_does(game):
    tree = evolve.tree("frequency", game=game)
    ours, theirs = evolve.compare(tree, "frequency", game=game, boss=2).scores
    assert ours.mean == pytest.approx(theirs.mean)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_printed_tree_scores_as_its_solver_losses_included(cli, options):
    Path("tree").write_text(cli("tree", "classic", *options).out, "utf-16", newline="\r\n")
    ours, theirs = json.loads(cli("compare", "tree", "classic", "--json").out)["scores"]
    assert ours | {"solver": "classic"} == theirs and ours["losses"] == 8


@pytest.mark.parametrize("command", ["hint --solver", "solve mount", "review crane mount --solver"])
def test_commands_take_a_function_by_its_file(cli, command):
    Path("mine.py").write_text("def last(state):\n    return state.candidates[-1]")
    status, out, _ = cli(*command.split(), "mine.py:last")
    assert status == 0 and "ZONAL" in out


TREE = "batch\nbatch,catch\nbatch,catch,hatch\nbatch,mound\nbatch,mound,pound"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("batch,catch,hatch\n", "", "after batch=BGGGG catch=BGGGG: the tree has no game for 'hat"),
        ("catch,hatch", "hatch", "line 3: after batch=BGGGG: it plays 'hatch', but line 2 plays"),
        ("mound,pound", "mound,qqqqq,pound", "line 5: after .* mound=BGGGG: the guess 'qqqqq'"),
        ("mound,pound", "mound,pound,pound", "goes on after it is won"),
        (TREE, "\n".join(WORDS), "looks like a word list"),
    ],
)
def test_a_faulty_tree_is_refused_at_its_position(old, new, message):
    Path("tree.txt").write_text(TREE.replace(old, new))
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.compare("tree.txt", game=evolve.load_game(answers=WORDS))


@pytest.mark.parametrize(
    ("later", "message"),
    [
        (lambda: "mound", "after batch=BGGGG: the guess 'mound' breaks hard mode"),
        (lambda: None, "after batch=BGGGG: it gave None"),
        (lambda: 1 / 0, r"(?s)after batch=BGGGG: .*ZeroDivisionError.*line \d+: .*1 / 0"),
    ],
)
def test_a_faulty_function_is_refused_at_its_position(later, message):
    game = evolve.load_game(answers=WORDS, hard=True)
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.tree(lambda s: later() if s.rows else "batch", game=game, targets=["catch"])
