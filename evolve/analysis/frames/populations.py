"""Who a population is made of over time: its openers, its founders, and where its genes lie."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from evolve.analysis.frames.run_frames import Run
from evolve.arrays import Floats
from evolve.search.agents import DEAD, Agent

OTHERS = "others"
NEWCOMERS = "later newcomers"  # agents that came in after the first generation, with no parents

_MOST_NAMED = 8
_MOST_FOUNDERS = 250  # whose descendants are followed apart
_MOST_GENES_IN_A_LABEL = 3
_LEAST_PART_IN_A_LABEL = 0.15


def opener_shares(run: Run, generations: list[int]) -> pd.DataFrame | None:
    """Return the share of each generation that opens with each word, if the run recorded that."""
    agents = run.measures(generations)
    if "opener" not in agents:
        return None
    shares = pd.crosstab(agents["generation"], agents["opener"], normalize="index")
    shares = shares.rename(columns=run.script.capitals)
    if run.experiment.games:  # the champion's opener is for another game
        return _pool_the_small(shares)
    champions_opener = run.summary.get("champion", {}).get("opener", "")
    return _pool_the_small(shares, always_named=run.script.capitals(champions_opener))


def founder_shares(run: Run, generations: list[int]) -> pd.DataFrame | None:
    """Return each founder's share of each generation's ancestry, if agents have parents.

    The founders are the first generation. A child's ancestry is the mean of its parents': that of
    founders 1 and 2 is half of each, and its own child with founder 1 is three quarters founder 1.
    """
    wanted = set(generations)
    founders = run.read([0])[0].agents
    names, ancestry = _founders_ancestry(founders)
    of_a_newcomer = np.eye(len(names))[names.index(NEWCOMERS)]
    any_has_parents = False
    rows = {}
    for generation in run.stream():
        agents = generation.agents
        for agent in agents:
            if agent.id in ancestry:
                continue
            parents = [ancestry[parent] for parent in agent.parents if parent in ancestry]
            if parents:
                ancestry[agent.id] = np.add.reduce(parents) / len(parents)
                any_has_parents = True
            else:
                ancestry[agent.id] = of_a_newcomer
        if generation.number in wanted:
            rows[generation.number] = np.mean([ancestry[agent.id] for agent in agents], axis=0)
        # Forget those who can have no more children. An archive's agents can, long after.
        if run.has_archive:
            for agent in agents:
                if agent.fate == DEAD:
                    del ancestry[agent.id]
        else:
            ancestry = {agent.id: ancestry[agent.id] for agent in agents}
    if not any_has_parents:
        return None
    return _pool_the_small(pd.DataFrame.from_dict(rows, "index", columns=names))


def _founders_ancestry(founders: list[Agent]) -> tuple[list[str], dict[int | None, Floats]]:
    """Return the names of the lines of descent, and by id each founder's shares: all in one."""
    fittest = sorted(founders, key=lambda agent: agent.measures["fitness"])[:_MOST_FOUNDERS]
    names = [*(f"founder {agent.id}" for agent in fittest), OTHERS, NEWCOMERS]
    all_in_line = np.eye(len(names))
    ancestry = {agent.id: all_in_line[names.index(OTHERS)] for agent in founders}
    for line, agent in enumerate(fittest):
        ancestry[agent.id] = all_in_line[line]
    return names, ancestry


def _pool_the_small(shares: pd.DataFrame, always_named: str = "") -> pd.DataFrame:
    """Keep the few columns with the highest peaks, and add up the rest as `OTHERS`."""
    peaks = shares.max().drop([OTHERS, NEWCOMERS], errors="ignore")
    if always_named in peaks:
        peaks[always_named] = np.inf
    highest = peaks.nlargest(_MOST_NAMED).index
    named = list(shares[highest].mean().sort_values(ascending=False).index)
    if NEWCOMERS in shares:
        named.append(NEWCOMERS)
    kept = shares[named].copy()
    kept[OTHERS] = shares.drop(columns=named).sum(axis=1)
    return kept.loc[:, kept.max() > 0]


class GenePlane(NamedTuple):
    """The two directions in which some agents' genes differ most: their principal components."""

    genes: list[str]
    centre: Floats
    scale: Floats
    directions: Floats
    labels: list[str]

    @classmethod
    def of(cls, run: Run, agents: pd.DataFrame) -> "GenePlane":
        """Return the plane of some agents of a run.

        To be comparable, each gene is measured as a share of its range. A genome without weights
        has no ranges to speak of, so there it is measured by its spread among the agents.
        """
        ranges = run.acting_genes["high"] - run.acting_genes["low"]
        genes = ranges.index[ranges > 0].tolist()
        values = agents[genes].to_numpy(np.float64)
        centre = values.mean(axis=0)
        has_weights = run.genes["phase"].notna().any()
        scale = ranges[genes].to_numpy() if has_weights else np.maximum(values.std(axis=0), 1e-9)
        centred = (values - centre) / scale
        spreads, vectors = np.linalg.eigh(centred.T @ centred)  # the least spread first
        directions = np.zeros((2, len(genes)))
        labels = ["", ""]
        for axis in range(min(2, len(genes))):
            direction = vectors[:, -1 - axis]
            main_genes = np.argsort(-np.abs(direction))[:_MOST_GENES_IN_A_LABEL]
            # Its sign is arbitrary, so let its main gene grow along it.
            directions[axis] = direction * np.sign(direction[main_genes[0]])
            share = max(spreads[-1 - axis], 0) / max(spreads.sum(), 1e-12)
            parts = {genes[gene]: directions[axis, gene] for gene in main_genes}
            labels[axis] = _axis_label(parts, share)
        return cls(genes, centre, scale, directions, labels)

    def project(self, agents: pd.DataFrame) -> Floats:
        """Return the two coordinates of each agent."""
        centred: Floats = (agents[self.genes].to_numpy(np.float64) - self.centre) / self.scale
        return centred @ self.directions.T


def _axis_label(parts: dict[str, float], share: float) -> str:
    """Return a label such as "+0.8 vowels  -0.5 repeats (41% of the spread)"."""
    terms = [
        f"{part:+.1f} {gene.replace('_', ' ')}"
        for gene, part in parts.items()
        if abs(part) > _LEAST_PART_IN_A_LABEL
    ]
    return f"{'  '.join(terms)} ({share:.0%} of the spread)"
