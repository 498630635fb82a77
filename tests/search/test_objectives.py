from pathlib import Path

import numpy as np
import pytest

import evolve
from evolve.workflows.one_run import continue_run
from tests import oracle
from tests.helpers import assert_same_run

CLASSIC = evolve.Genome.load("classic")
POOR = dict.fromkeys(CLASSIC.genes, -1.0) | {"commit_threshold": 1, "commit_turn": 6}


@pytest.fixture
def lists(small):
    return {key: small[key] for key in ("answers", "guesses")}


def safety_first(measures):
    return measures.worst + measures["hard_mean"] / 10


def test_several_games_weigh_by_their_shares(lists):
    other = evolve.load_game().answers[5::40]
    tables = [{"share": 3}, {"name": "other", "answers": other, "hard": True}]
    frame = evolve.fitness(games=tables, **lists).frame([CLASSIC, POOR])
    first = evolve.fitness(**lists).frame([CLASSIC, POOR])
    second = evolve.fitness(**lists | {"answers": other}, hard=True).frame([CLASSIC, POOR])
    for name in ("fitness", "mean", "human_solve_rate", "probe_share"):
        assert np.allclose(frame[name], 0.75 * first[name] + 0.25 * second[name])
    assert frame.other_mean.equals(second["mean"]) and frame.game_1_worst.equals(first.worst)
    assert frame.worst_mean.equals(np.maximum(first["mean"], second["mean"]))


def test_the_frame_describes_the_games_of_chosen_targets(lists):
    fitness = evolve.fitness(**lists)
    targets = fitness.game.guesses[::40]
    row = fitness.frame([POOR], targets).iloc[0]
    paths = evolve.tree(fitness.genome(POOR), game=fitness.game, targets=targets).values()
    costs = list(map(oracle.cost, paths))
    assert row.fitness == row["mean"] == pytest.approx(np.mean(costs))
    assert (row.worst, row.losses, row.opener) == (8, costs.count(8), next(iter(paths))[0])
    assert row.won_in_4 == costs.count(4) / len(costs)


def test_probes_against_the_boss_are_expectations(lists):
    ordinary, boss = (evolve.fitness(boss=b, **lists).frame([POOR]) for b in (None, 1))
    assert 0 < ordinary.probe_share[0] == pytest.approx(boss.probe_share[0])


def test_fitness_honours_ranges_frozen_genes_and_samples(lists):
    plain = evolve.fitness(**lists)
    narrow = evolve.fitness(ranges={"split_seeking": [5, 6]}, **lists)
    assert [(g.low, g.high) for g in narrow.genes if g.name == "split_seeking"] == [(5, 6)]
    assert narrow([POOR]) == plain([POOR])
    frozen = evolve.fitness(frozen={"unique_letters": 1}, knockout=["split_seeking"], **lists)
    pinned = POOR | {"unique_letters": 1, "split_seeking": 0}
    assert frozen([list(POOR.values())]) == plain([pinned]) != plain([POOR])
    twins = [evolve.fitness(sample=20, **lists) for _ in range(2)]
    calls = [[float(fitness([POOR])[0]) for _ in range(4)] for fitness in twins]
    assert calls[0] == calls[1] and len(set(calls[0])) == 4


def test_a_huge_setting_means_what_a_large_one_does(lists):
    huge, large = ([*list(CLASSIC.genes.values())[:6], value, 6] for value in (1e305, 1e5))
    assert len(set(evolve.fitness(**lists)([huge, large]))) == 1


def test_an_objective_of_one_s_own_is_the_fitness(small):
    run = evolve.run(
        games=[{}, {"name": "hard", "hard": True}], objective=safety_first, report=False, **small
    )
    measures = run.measures()
    assert measures.fitness.equals(measures.worst + measures.hard_mean / 10)
    assert run.champion.provenance["fitness"] == measures.fitness.min()


@pytest.mark.parametrize(
    ("objective", "message"),
    [(lambda m: m.wurst, "did you mean 'worst'"), (lambda m: m.human_mean, "one finite number")],
)
def test_a_faulty_objective_shows_before_the_folder_is_made(small, objective, message):
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.run(objective=objective, human_share=0, out="run", **small)
    assert not Path("run").exists()


def test_validation_chooses_the_champion_and_steers_nothing(small, finished):
    other = evolve.load_game("original", answers=evolve.load_game().answers[7::30])
    run = evolve.run("classic", validation=[other], report=False, **small)
    agents = run.agents()
    assert agents.equals(finished.agents())
    leaders = agents.loc[agents.groupby("generation").fitness.idxmin()]
    finalists = agents[agents.agent.isin(leaders.agent) | (agents.generation == 4)]
    scores = evolve.fitness(game=other, human_share=0)(finalists[run.genes.index])
    assert run.champion.provenance["validation"] == scores.min()
    assert run.summary["validation"]["validation_1"]["champion"]["mean"] == scores.min()
    assert run.champion.genes != finished.champion.genes


def test_validation_words_are_neither_training_words_nor_the_test(lists):
    assembly = evolve.fitness(holdout=0.25, validation_share=0.2, **lists)._assembly
    (validation,), training = assembly.curriculum.validation, assembly.curriculum.training
    parts = [task.targets.words for task in (*training, validation)]
    parts.append(assembly.curriculum.held_out)
    assert validation.targets.games == 17 and sum(map(len, parts)) == len(set().union(*parts))
    assert not set(assembly.curriculum.held_out) & set(validation.lexicon.game.answers)


def test_everything_together_resumes_exactly_from_a_moved_folder(small):
    other = evolve.load_game(answers=evolve.load_game().answers[::50], hard=True)
    settings = small | {
        "games": [{"share": 2}, {"game": other, "name": "hard"}],
        "validation": [{"answers": other.answers[:20]}],
        "objective": safety_first,
        "start_from": [CLASSIC, "start.json"],
        "report": False,
    }
    evolve.Genome(family="classic", genes=POOR).save("start.json")
    whole = evolve.run("classic", **settings)
    evolve.run("classic", **settings | {"generations": 2}).folder.rename("moved")
    Path("start.json").unlink()
    resumed = continue_run(Path("moved"), {"generations": 5}, report=False)
    assert_same_run(resumed, whole)
    assert resumed.measures().equals(whole.measures())
