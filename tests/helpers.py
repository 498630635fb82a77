import time

import pandas as pd

import evolve
from evolve.agents.catalog import FAMILIES
from tests import oracle


def genes_of(family):
    return FAMILIES[family].usual_genes(family)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def generations_in(folder):
    try:
        return evolve.Run(folder).generations
    except evolve.EvolveError:
        return 0


def assert_same_run(ours, theirs):
    pd.testing.assert_frame_equal(ours.agents(), theirs.agents(), check_exact=True)
    pd.testing.assert_frame_equal(ours.history, theirs.history, check_exact=True)
    assert ours.champion == theirs.champion
    assert ours.summary["games_played"] == theirs.summary["games_played"]


def random_formula(dice, depth=4):
    """Return a formula as the oracle takes it."""
    if not depth or dice.random() < 0.15:
        inputs = ["k", "k", "turn", "slot_spread", "letter_spread", "best_member", "twins"]
        return dice.choice([*inputs, 0, 2, round(dice.uniform(-3, 3), 2), 1e8])
    name = dice.choice(list(oracle.FUNCTIONS))
    operands = 2 if name in ("add", "sub", "mul", "div", "min", "max") else 1
    return (name, *(random_formula(dice, depth - 1) for _ in range(operands)))


def spelt(tree):
    if isinstance(tree, tuple):
        return f"{tree[0]}({', '.join(map(spelt, tree[1:]))})"
    return str(tree)
