import copy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import evolve
from evolve.search.measures import Measures
from evolve.search.objective import Objective
from evolve.workflows.one_run import continue_run, prepare
from tests.helpers import assert_same_run


class Climber(evolve.Algorithm):
    def ask(self, state, previous):
        centre = state.get("best", [0.5] * self.dimensions)
        steps = np.random.normal(0, 0.2, (self.settings.population, self.dimensions))
        return [evolve.Agent(row) for row in centre + steps]

    def tell(self, state, agents):
        state["best"] = max(agents, key=lambda agent: agent.fitness)


@pytest.mark.parametrize(
    "settings",
    [
        *({"algorithm": name} for name in ("cma-es", "nsga2", "random", "no-selection", Climber)),
        {"algorithm": "islands", "islands": 2, "migration_interval": 2, "ties": "newer"},
        {"algorithm": "map-elites", "cells": ["probe_share", "worst"]},
        {"algorithm": "map-elites", "cell_size": 3, "focus": [[2, 2]], "mutation_spread": 10},
        {"crossover": "deap.tools:cxTwoPoint", "selection": "deap.tools:selRandom"},
    ],
    ids=str,
)
def test_every_algorithm_resumes_exactly(small, settings, finished):
    evolve.run("classic", out="part", report=False, **small | settings | {"generations": 3})
    whole = evolve.run("classic", report=False, **small | settings)
    assert_same_run(continue_run(Path("part"), {"generations": 5}, report=False), whole)
    assert whole.history.median_fitness.tolist() != finished.history.median_fitness.tolist()


class Cloning(evolve.Algorithm):
    def ask(self, state, previous):
        clones = copy.deepcopy(previous)
        for clone in clones:
            clone[0] = np.random.random()
        return clones or self.random_agents(self.settings.population)

    def tell(self, state, agents):
        pass


def test_a_changed_clone_is_a_child_and_an_evaluation(small):
    run = evolve.run(algorithm=Cloning, report=False, **small)
    assert run.summary["evaluations"] == run.agents().agent.nunique() == 80
    assert run.agents([1]).parent_1.tolist() == list(range(16))


class Bowl(Objective):
    """A fitness whose best point is known: every gene at 0.3."""

    def measure(self, genomes):
        return [Measures(fitness=float(((genome - 0.3) ** 2).sum())) for genome in genomes]


def best_in_a_bowl(name, generations=60):
    settings = {"algorithm": name, "population": 30, "family": "partition", "mutation_decay": 1}
    (assembly, _), generation, best = prepare("classic", settings, 1), None, []
    evolution = replace(assembly.evolution, objective=Bowl(**vars(assembly.objective)))
    for _ in range(generations):
        generation = evolution.after(generation)
        best.append(generation.best_fitness)
    return np.array(best)


def test_selection_finds_the_bottom_of_a_bowl_and_the_controls_do_not():
    assert max(best_in_a_bowl(name).min() for name in ("ga", "cma-es")) < 0.05
    assert min(best_in_a_bowl(name).min() for name in ("random", "no-selection")) > 0.15


def test_cma_es_stores_no_matrix_and_resumes_across_a_restart(small):
    settings = small | {"algorithm": "cma-es", "population": 4, "cma_sigma": 1e-7, "report": False}
    whole = evolve.run(**settings | {"generations": 30})
    means = whole.agents().groupby("generation")["split_seeking"].mean()
    restart = int(means.diff().abs().gt(0.01).idxmax())
    assert 0 < restart < 25
    short = evolve.run(**settings | {"generations": restart + 2})
    assert_same_run(evolve.resume(short, generations=30, report=False), whole)
    assert {generation.state for generation in whole.stream()} == {"{}"}


def test_cma_es_refuses_what_it_cannot_handle(small):
    class Huge(evolve.Family):
        genes = 2001

        def score(self, genome, options):
            return options["buckets"]

    with pytest.raises(evolve.EvolveError, match="at most 2,000 free genes, not 2,001"):
        evolve.run(algorithm="cma-es", family=Huge, **small)
    with pytest.raises(evolve.EvolveError, match="population = 1"):
        evolve.run(algorithm="cma-es", population=1)


def test_cma_es_starts_again_after_it_has_converged():
    best = best_in_a_bowl("cma-es", 400)
    assert best.min() < 1e-9 and best[best.argmin() :].max() > 0.1


def test_nothing_ever_seen_beats_the_pareto_front(small):
    run = evolve.run(
        "classic", algorithm="nsga2", report=False, **small | {"objectives": ["mean", "human_mean"]}
    )
    front, agents = run.pareto_front(), run.agents()
    assert len(front) > 1 and front.human_mean.is_monotonic_decreasing
    for _, point in front.iterrows():
        assert not ((agents["mean"] < point["mean"]) & (agents.human_mean < point.human_mean)).any()
    assert "pareto" in evolve.figures(run)


@pytest.mark.parametrize("algorithm", ["ga", "random"])
def test_a_champion_comes_from_within_the_budget(small, algorithm):
    lists = {key: small[key] for key in ("answers", "guesses")}
    run = evolve.run(algorithm=algorithm, population=40, evaluations=3, report=False, **lists)
    agents = run.agents()
    assert run.summary["evaluations"] == 3
    assert run.champion.provenance["fitness"] == agents.fitness[:3].min() > agents.fitness.min()


def test_held_out_answers_are_neither_candidates_nor_targets_in_training(small):
    fitness = evolve.fitness(holdout=0.25, **small)
    unseen = set(Path(small["answers"]).read_text().split()) - set(fitness.game.answers)
    assert len(unseen) == 29 and not unseen & {*fitness.targets.answers, *fitness.targets.human}
    summary = evolve.run(holdout=0.25, report=False, **small).summary
    assert (summary["holdout"]["champion"]["games"], summary["champion"]["games"]) == (29, 116)


def test_a_knocked_out_gene_is_inert(small):
    agents = evolve.run(
        "classic", knockout=["split_seeking", "commit_turn"], report=False, **small
    ).agents()
    assert (set(agents.split_seeking), set(agents.commit_turn)) == ({0}, {6})


def test_the_lineage_holds_every_ancestor_and_no_one_else(finished):
    lineage = finished.lineage()
    parents = {*lineage.parent_1.dropna(), *lineage.parent_2.dropna()}
    assert sorted(lineage.agent) == sorted({*parents, finished.champion.provenance["agent"]})
    assert "founder" in set(lineage.origin)


def test_the_archive_holds_the_best_agents_of_each_cell(small):
    cells = {"cells": ["opener", "probe_share"], "cell_widths": {"probe_share": 0.1}}
    run = evolve.run(algorithm="map-elites", cell_size=2, report=False, **small | cells)
    everyone = run.measures().sort_values("fitness", kind="stable")
    best = everyone.groupby(["opener", (everyone.probe_share * 10 + 1e-9).astype(int)]).head(2)
    archive = run.archive()
    assert sorted(archive.agent) == sorted(best.agent) and 10 < len(archive) < len(everyone)
    assert archive.iloc[0][run.genes.index].to_dict() == run.champion.genes
    assert "archive" in evolve.figures(run)


def test_focus_breeds_within_the_best_cell_and_no_state_grows_with_the_archive(small):
    settings = {"algorithm": "map-elites", "cell_size": 4, "focus": [[4, 1]]}
    run = evolve.run(report=False, **small | settings)
    before, children = run.measures(range(4)), run.agents([4]).dropna(subset="parent_1")
    parents = before[before.agent.isin([*children.parent_1, *children.parent_2])]
    assert set(parents.opener) == {before.opener[before.fitness.idxmin()]}
    assert max(len(generation.state) for generation in run.read(None)) < 80


def test_islands_meet_only_through_migrants(small):
    settings = {"algorithm": "islands", "islands": 2, "migration_interval": 4}
    agents = evolve.run(report=False, **small | settings).agents()
    agents["island"] = agents.index % 16 // 8
    home = dict(zip(agents.agent, agents.island, strict=True))
    bred = agents[agents.origin.isin(["offspring", "migrant"])]
    moved = bred[bred.parent_1.map(home) != bred.island]
    assert moved[["generation", "origin"]].to_numpy().tolist() == [[4, "migrant"]] * 2
    best_before = agents[agents.generation == 3].groupby("island").fitness.min()
    assert moved.fitness.tolist() == best_before.tolist()[::-1]


@pytest.mark.parametrize(("ties", "pick"), [("older", min), ("newer", max)])
def test_ties_go_to_the_older_agent_or_the_newer(small, ties, pick):
    flat = {"objective": lambda measures: 1, "ties": ties, "report": False}
    last = evolve.run(**small | flat).agents([4])
    assert last[last.fate == "elite"].agent.tolist() == [pick(last.agent)]
