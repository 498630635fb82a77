"""The graph only saves work: its size, its contents and the threads change no game."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import evolve
from evolve.engine.graph import shared_graph
from evolve.engine.primitives import CHUNK, USED


class Greedy(evolve.Family):
    genes = 2

    def score(self, genome, options):
        return genome[0] * options["buckets"] + genome[1] * options["twins"]


def shared_ending(view):
    return np.isin(view.guesses[:, -1], view.candidates[:, -1])


def first_letters(bucket):
    return len(np.unique(bucket.letters[:, 0])) / 4


KINDS = {
    **{name: {"family": name} for name in ("classic", "overlap", "curve", "contents", "clues")},
    "formula": {"family": "formula"},
    "a Family": {"family": Greedy},
    "a feature": {"family": "partition", "features": [shared_ending]},
    "a statistic": {"family": "contents", "statistics": [first_letters]},
    "hard, with a boss": {"family": "partition", "hard": True, "boss": 0.8},
    "consistent": {"family": "contents", "consistent": True},
}


def bytes_used():
    return shared_graph._graph.chunks[USED] * CHUNK


@pytest.fixture(autouse=True)
def _give_back_the_usual_graph():
    size = shared_graph.size
    shared_graph.clear()
    yield
    shared_graph.size = size
    shared_graph.clear()


@pytest.mark.parametrize("settings", KINDS.values(), ids=KINDS)
def test_a_run_that_fills_the_graph_many_times_is_the_same_run(small, settings, monkeypatch):
    settings = small | {"population": 20, "generations": 2, "report": False} | settings
    expected = evolve.run(threads=1, **settings).agents()
    shared_graph.size = int(bytes_used()) // 8
    fills = []
    clear = shared_graph.clear
    monkeypatch.setattr(shared_graph, "clear", lambda: fills.append(clear()))
    shared_graph.clear()
    assert evolve.run(threads=3, **settings).agents().equals(expected)
    assert len(fills) > 2
    assert sum(part.nbytes for part in shared_graph._graph) <= shared_graph.size


@pytest.mark.parametrize("family", ["overlap", "partition", "contents", "clues"])
def test_known_positions_are_played_without_adding_to_the_graph(small, family):
    fitness = evolve.fitness(family=family, answers=small["answers"], guesses=small["guesses"])
    genomes = np.random.default_rng(1).random((20, len(fitness.genes)))
    expected = fitness(genomes).tolist()
    used = bytes_used()
    assert fitness(genomes).tolist() == expected
    assert bytes_used() == used > 1000


def test_walks_in_several_threads_share_a_graph_that_keeps_filling(small):
    lists = {key: small[key] for key in ("answers", "guesses")}
    games = [
        evolve.load_game(**lists, **rule) for rule in ({}, {"hard": True}, {"consistent": True})
    ]
    jobs = [(name, game) for name in ("entropy", "champion", "overlap") for game in games]

    def play(job):
        return evolve.tree(job[0], game=job[1], targets=job[1].guesses)

    expected = list(map(play, jobs))
    shared_graph.size = 60_000
    shared_graph.clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(play, jobs)) == expected


def test_the_graph_keeps_no_code_of_a_finished_run_alive(small):
    def statistic(bucket):
        return first_letters(bucket)

    def feature(view):
        return shared_ending(view)

    lists = {key: small[key] for key in ("answers", "guesses")}
    for settings in (
        {"family": "contents", "statistics": [statistic]},
        {"family": "partition", "features": [feature]},
    ):
        fitness = evolve.fitness(**lists, **settings)
        fitness(np.ones((1, len(fitness.genes))))
    functions = [weakref.ref(statistic), weakref.ref(feature)]
    del fitness, settings, statistic, feature
    gc.collect()
    assert [each() for each in functions] == [None, None]
