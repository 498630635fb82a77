"""A user's algorithm has all that ours have: an archive, our operators, and words for fates."""

import json
import random
from pathlib import Path

import pytest

import evolve
from evolve.analysis.figures.catalog import extra_charts
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run


class Collector(evolve.Breeder):
    archive = evolve.Archive(cells=["probe_share"], cell_widths={"probe_share": 0.05}, cell_size=2)
    figures = ()
    fates = {"dead": "is in the archive, or not"}  # noqa: RUF012

    def ask(self, state, previous):
        if not previous:
            return self.random_agents(self.settings.population)
        kept = sorted(self.archive, key=lambda agent: agent.id)
        return self.breed(random.choices(kept, k=self.settings.population), state)

    def tell(self, state, agents):
        pass


def test_any_algorithm_can_declare_an_archive(small):
    settings = small | {"algorithm": Collector, "crossover_rate": 0.5, "report": False}
    whole = evolve.run(**settings)
    everyone = whole.measures().sort_values("fitness", kind="stable")
    best = everyone.groupby((everyone.probe_share * 20 + 1e-9).astype(int)).head(2)
    assert sorted(whole.archive().agent) == sorted(best.agent) and len(Collector.archive) == 0
    assert whole.fates == Collector.fates and not whole.warnings
    part = evolve.run(**settings | {"generations": 4})
    assert_same_run(continue_run(part.folder, {"generations": 5}, report=False), whole)
    with pytest.raises(evolve.EvolveError, match="lucky sample"):
        evolve.run(sample=5, **settings)


class Hoarder(evolve.Algorithm):
    """Uses our names for things of its own, and moves its agents after they have played."""

    figures = ("archive",)

    def __init__(self, settings, dimensions):
        super().__init__(settings, dimensions)
        self.archive = []

    def ask(self, state, previous):
        return [evolve.Agent(agent) for agent in previous] or self.random_agents(4)

    def tell(self, state, agents):
        for agent in agents:
            agent[0] = agent[0] / 3


def test_a_name_alone_declares_nothing_and_moved_agents_are_stored_as_they_are(small):
    whole = evolve.run(algorithm=Hoarder, report=False, **small)
    with pytest.raises(evolve.EvolveError, match=r"keeps no archive.*evolve\.Archive"):
        whole.archive()
    part = evolve.run(algorithm=Hoarder, report=False, **small | {"generations": 2})
    assert_same_run(continue_run(part.folder, {"generations": 5}, report=False), whole)


@pytest.fixture
def run(small):
    def call(algorithm, **settings):
        quick = {"generations": 3, "human_share": 0, "report": False, "out": "out", "threads": 1}
        return evolve.run(algorithm=algorithm, **small | quick | settings)

    return call


def drawn(run):
    return [chart.name for chart in extra_charts(run) if chart.draw(run) is not None]


def test_a_report_draws_the_cells_of_a_declared_archive(run):
    class Drawn(Collector):
        archive = evolve.Archive("probe_share")
        figures = ("lineage", "archive")

    found = run(Drawn, report=True)
    assert found.archive_cells == ["probe_share"]
    assert Path("out/figures/archive.png").is_file()
    assert found.extra_figures == ["lineage", "archive"]


def test_human_targets_are_played_for_the_cells_of_a_class(run):
    class Human(Collector):
        archive = evolve.Archive(["human_mean"])

    assert run(Human).archive()["human_mean_cell"].notna().all()


def test_later_cells_that_need_human_targets_must_say_so(run):
    class Late(Collector):
        def prepare_run(self):
            self.archive = evolve.Archive(["human_mean"])

    class Announced(Late):
        class Settings(evolve.Breeder.Settings):
            def measures_needed(self):
                return ["human_mean"]

    with pytest.raises(evolve.EvolveError, match="measures_needed"):
        run(Late)
    assert not Path("out").exists()
    assert len(run(Announced).archive())


@pytest.mark.parametrize("listed", ["lineage", ("lineage", "archive", "pareto", "islands")])
def test_figures_that_do_not_suit_are_left_out(run, listed):
    class Listing(Hoarder):
        figures = listed

    assert drawn(run(Listing)) == ["lineage"]


def test_an_unknown_figure_is_refused(run):
    class Listing(Hoarder):
        figures = ("linage",)

    with pytest.raises(evolve.EvolveError, match="did you mean 'lineage'"):
        run(Listing)


@pytest.mark.parametrize(("islands", "expected"), [(2, ["pareto", "islands"]), (3, ["pareto"])])
def test_any_algorithm_with_the_keys_gets_their_figures(run, islands, expected):
    class Listing(Hoarder):
        figures = ("pareto", "islands")

    assert drawn(run(Listing, islands=islands, objectives=["mean", "worst"])) == expected


def test_a_breeder_s_settings_must_have_the_breeding_keys(run):
    class Wrong(Collector):
        class Settings(evolve.Algorithm.Settings):
            top: int = 3

    with pytest.raises(evolve.EvolveError, match=r"derive Settings from evolve\.Breeder\.Settings"):
        run(Wrong)


@pytest.mark.parametrize("at_once", [1, 2, 3, 6])
def test_breed_gives_a_child_a_parent_and_decays_once_a_generation(run, at_once):
    class Piecemeal(Collector):
        def ask(self, state, previous):
            if not previous:
                return self.random_agents(6)
            groups = [previous[start : start + at_once] for start in range(0, 6, at_once)]
            return [child for group in groups for child in self.breed(group, state)]

    stored = run(Piecemeal, mutation_scale=0.4, mutation_decay=0.5).read(None)
    assert [len(each.agents) for each in stored] == [6, 6, 6]
    assert [json.loads(each.state).get("mutation_scale") for each in stored] == [None, 0.2, 0.1]


@pytest.mark.parametrize("cell_size", [0, 3])
def test_every_name_for_the_archive_is_the_run_s_own(run, cell_size):
    class Aliased(Collector):
        def __init__(self, settings, dimensions):
            self.pool = self.archive
            super().__init__(settings, dimensions)

        def prepare_run(self):  # without super(), which breeding does not need
            assert self.pool is self.archive
            if cell_size:
                self.pool = self.archive = evolve.Archive(cell_size=cell_size)

        def tell(self, state, agents):
            assert self.pool is self.archive and len(self.pool)

    assert run(Aliased).finished and len(Collector.archive) == 0


def test_an_archive_that_another_run_has_filled_is_refused(run):
    shared = evolve.Archive()

    class Sharing(Collector):
        def prepare_run(self):
            self.archive = shared

    run(Sharing)
    with pytest.raises(evolve.EvolveError, match="a new one for each run"):
        run(Sharing, out="again")
