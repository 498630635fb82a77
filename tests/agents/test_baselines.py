"""Each baseline against figures published or measured elsewhere."""

import statistics

import pytest

import evolve
from tests import oracle
from tests.helpers import wait_for


def score(solver, **options):
    return evolve.compare(solver, **options).scores[0]


def mean_over_wins(result):
    return (result.total - 8 * result.losses) / (result.games - result.losses)


@pytest.mark.parametrize(
    ("name", "opener", "total"),
    [
        ("entropy", "soare", 8020),
        ("most-parts", "trace", 7949),
        ("expected-size", "roate", 8059),
        ("minimax", "arise", 8272),
    ],
)
def test_one_step_baselines(name, opener, total):
    result = score(name)
    assert (result.opener, result.total, result.losses) == (opener, total, 0)


def test_published_traces():
    assert evolve.tree("expected-size", targets=["joker"])["joker"] == ["roate", "mawks", "joker"]
    mount = evolve.tree("frequency", targets=["mount"])["mount"]
    assert mount == ["soare", "would", "young", "count", "mount"]


def test_frequency():
    result = score("frequency")
    assert (round(mean_over_wins(result), 2), round(result.solve_rate, 2)) == (3.89, 0.98)


def test_random_candidates_over_seeds():
    results = evolve.compare(*(f"random@{seed}" for seed in range(1, 11))).scores
    assert len({result.opener for result in results}) == 10
    assert statistics.mean(map(mean_over_wins, results)) == pytest.approx(4.05, abs=0.1)
    assert statistics.mean(r.solve_rate for r in results) == pytest.approx(0.98, abs=0.01)
    assert score("random").paths == results[0].paths


def test_random_legal_does_not_know_the_answers():
    result = score("random-legal")
    played = {guess for path in result.paths.values() for guess in path}
    assert len(played - set(evolve.load_game().answers)) > 500
    assert result.mean == pytest.approx(5, abs=0.3)
    assert score("random-legal", boss=1).mean == pytest.approx(result.mean)


def test_search_finds_the_proven_optimum():
    result = score("search", opener="salet")
    assert (result.total, result.losses) == (7920, 0)


def test_search_keeps_to_hard_mode(small):
    game = evolve.load_game(answers=small["answers"], guesses=small["guesses"], hard=True)
    comparison = evolve.compare("search", game=game)
    assert comparison.scores[0].total <= comparison.entropy.total
    for word, path in comparison.scores[0].paths.items():
        clues = [(guess, oracle.feedback(guess, word)) for guess in path]
        assert all(oracle.legal_in_hard_mode(path[t], clues[:t]) for t in range(len(path)))


def test_a_broader_search_finds_the_optimum_of_the_list_of_2022():
    game = evolve.load_game("nyt")
    assert evolve.compare("search@40", game=game, opener="tarse").scores[0].total == 7883
    with pytest.raises(evolve.EvolveError, match="looking ahead takes 1 to"):
        evolve.compare("search@0")


def test_a_slow_solver_says_how_far_it_has_come(monkeypatch, caplog):
    caplog.handler.filters = []

    def slow(state):
        wait_for(lambda: state.turn == 1 or caplog.text)
        return state.candidates[0]

    monkeypatch.setattr("evolve.progress._FIRST_NOTICE_SECONDS", 0.05)
    evolve.tree(slow, game=evolve.load_game(answers=["plant", "stone"]))
    assert "guesses in 2 games" in caplog.text
