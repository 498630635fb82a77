import time

import pandas as pd

import evolve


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
