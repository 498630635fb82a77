"""Scoring a whole population in one walk."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evolve.arrays import Floats
from evolve.engine.lexicon import lexicon_of
from evolve.engine.policy import Policy
from evolve.engine.walk import available_threads, count_outcomes
from evolve.errors import EvolveError
from evolve.solvers.genes import Family, Gene
from evolve.solvers.lookup import with_opener
from evolve.wordle.feedback import LOSS_COST, MAX_TURNS
from evolve.wordle.game import Game

MEASURES = ("fitness", "mean", "solve_rate", "human_mean", "human_solve_rate")
_BATCH = 1024  # agents in one walk, which bounds its memory


class Targets(NamedTuple):
    """The words that a fitness is measured on."""

    answers: Sequence[str]
    human: Sequence[str] = ()

    @property
    def games(self) -> int:
        """The number of games that one evaluation plays."""
        return len(self.answers) + len(self.human)


class Fitness:
    """The mean cost of genomes, lower being better. Call it on many genomes at once."""

    def __init__(
        self,
        family: Family,
        game: Game,
        targets: Targets,
        *,
        human_share: float = 0,
        loss_penalty: float = LOSS_COST,
        boss: float | None = None,
        opener: str | None = None,
        probe_pool: int | None = None,
        threads: int | None = None,
    ) -> None:
        if threads is not None and not 1 <= threads <= 1024:
            raise EvolveError(f"threads must be 1 to 1024, not {threads}")
        self.family, self.game, self.targets = family, game, targets
        self.human_share, self.loss_penalty, self.boss = human_share, loss_penalty, boss
        self.opener, self.probe_pool = opener, probe_pool
        self.threads = threads or available_threads()
        self._lexicon = lexicon_of(game)
        self._groups = [self._lexicon.ids(words) for words in targets if words]

    @property
    def genes(self) -> tuple[Gene, ...]:
        """The genes in the order of a genome, each with `name`, `low` and `high`."""
        return self.family.genes

    def __call__(self, genomes: Iterable[ArrayLike]) -> Floats:
        """Return a fitness for each genome."""
        rows = [np.asarray(genome, np.float64) for genome in genomes]
        for row in rows:
            if row.shape != (len(self.genes),) or not np.isfinite(row).all():
                raise EvolveError(f"each of genomes must be {len(self.genes)} finite numbers")
        return self.measure(np.array(rows))[:, 0]

    def measure(self, genomes: Floats, targets: Targets | None = None) -> Floats:
        """Return a row of `MEASURES` for each genome, on `targets` or else on the full set."""
        measures = np.empty((len(genomes), len(MEASURES)))
        for start in range(0, len(genomes), _BATCH):
            policy = self.team(genomes[start : start + _BATCH])
            measures[start : start + _BATCH] = self.measure_policy(policy, targets)
        return measures

    def team(self, genomes: Floats) -> Policy:
        """Return the policy that plays as `genomes` do in this fitness."""
        return with_opener(self.family.policy(self._lexicon, genomes, self.probe_pool), self.opener)

    def measure_policy(self, policy: Policy, targets: Targets | None = None) -> Floats:
        """Return a row of `MEASURES` for each of a team's agents."""
        groups = self._groups if targets is None else [self._lexicon.ids(w) for w in targets if w]
        outcomes = count_outcomes(policy, groups, boss=self.boss, threads=self.threads)
        games = np.array([len(group) for group in groups])
        if self.boss is not None:
            games[0] = 1
        won = (outcomes[:, :, :MAX_TURNS] * np.arange(1, MAX_TURNS + 1)).sum(axis=2)
        lost = outcomes[:, :, MAX_TURNS]
        shares = [1 - self.human_share, self.human_share] if len(groups) > 1 else [1.0]
        measures = np.full((policy.agents, len(MEASURES)), np.nan)
        measures[:, 0] = ((won + lost * self.loss_penalty) / games * shares).sum(axis=1)
        measures[:, 1 : 2 * len(groups) : 2] = (won + lost * LOSS_COST) / games
        measures[:, 2 : 2 * len(groups) + 1 : 2] = 1 - lost / games
        return measures
