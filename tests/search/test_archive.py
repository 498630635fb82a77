"""A user's algorithm has all that ours have: an archive, our operators, and words for fates."""

import random

import pytest

import evolve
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
    with pytest.raises(evolve.EvolveError, match="keeps no archive"):
        whole.archive()
    part = evolve.run(algorithm=Hoarder, report=False, **small | {"generations": 2})
    assert_same_run(continue_run(part.folder, {"generations": 5}, report=False), whole)
