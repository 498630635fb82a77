"""Who a population is made of over time: its openers, its founders, and where its genes lie."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from evolve.analysis.frames.run_frames import Run
from evolve.arrays import Floats
from evolve.search.agents import DEAD

OTHERS, NEWCOMERS = "others", "later newcomers"
_MOST_NAMED, _MOST_FOUNDERS, _AXIS_GENES = 8, 250, 3


def opener_shares(run: Run, generations: list[int]) -> pd.DataFrame | None:
    """Return the share of each generation that opens with each word, if the run recorded that."""
    agents = run.measures(generations)
    if "opener" not in agents:
        return None
    shares = pd.crosstab(agents["generation"], agents["opener"], normalize="index")
    champion_s = run.script.capitals(run.summary.get("champion", {}).get("opener", ""))
    return _named_few(shares.rename(columns=run.script.capitals), always=champion_s)


def founder_shares(run: Run, generations: list[int]) -> pd.DataFrame | None:
    """Return each founder's share of each generation's ancestry, if agents have parents."""
    rows, ancestry, names, has_parents = {}, dict[int | None, Floats](), list[str](), False
    wanted, lasts = set(generations), "archive" in run.own_figures
    for stored in run.stream():
        if not names:
            best = sorted(stored.agents, key=lambda agent: agent.measures["fitness"])[
                :_MOST_FOUNDERS
            ]
            names = [*(f"founder {agent.id}" for agent in best), OTHERS, NEWCOMERS]
            pure = np.eye(len(names))
            ancestry = {agent.id: pure[-2] for agent in stored.agents}
            ancestry |= {agent.id: pure[place] for place, agent in enumerate(best)}
        for agent in stored.agents:
            if agent.id not in ancestry:
                parents = [ancestry[parent] for parent in agent.parents if parent in ancestry]
                ancestry[agent.id] = (
                    sum(parents[1:], parents[0]) / len(parents) if parents else pure[-1]
                )
                has_parents |= bool(parents)
        if stored.number in wanted:
            rows[stored.number] = np.mean([ancestry[agent.id] for agent in stored.agents], axis=0)
        if lasts:  # an archive's agents can be parents long after
            for agent in (agent for agent in stored.agents if agent.fate == DEAD):
                del ancestry[agent.id]
        else:
            ancestry = {agent.id: ancestry[agent.id] for agent in stored.agents}
    return _named_few(pd.DataFrame.from_dict(rows, "index", columns=names)) if has_parents else None


def _named_few(shares: pd.DataFrame, always: str = "") -> pd.DataFrame:
    """Keep the columns that were ever largest, and pool the rest."""
    claims = shares.max() + (shares.columns == always)
    peaks = claims.drop([OTHERS, NEWCOMERS], errors="ignore").nlargest(_MOST_NAMED).index
    named = [*shares[peaks].mean().sort_values(ascending=False).index, *{NEWCOMERS} & {*shares}]
    kept = shares[named].assign(**{OTHERS: shares.drop(columns=named).sum(axis=1)})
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
        """Measure each gene as a share of its range or, if it has none to speak of, its spread."""
        genes = run.genes.index[run.genes["high"] > run.genes["low"]].tolist()
        values, ranges = (
            agents[genes].to_numpy(np.float64),
            (run.genes["high"] - run.genes["low"])[genes],
        )
        is_vector = run.genes["phase"].notna().any()
        scale = ranges.to_numpy() if is_vector else np.maximum(values.std(axis=0), 1e-9)
        centred = (values - values.mean(axis=0)) / scale
        sizes, vectors = np.linalg.eigh(centred.T @ centred)
        directions, labels = np.zeros((2, len(genes))), ["", ""]
        for place, (size, vector) in enumerate(zip(sizes[::-1][:2], vectors.T[::-1], strict=False)):
            order = np.argsort(-np.abs(vector))[:_AXIS_GENES]
            directions[place] = vector = vector * np.sign(vector[order[0]])
            parts = (
                f"{vector[g]:+.1f} {genes[g].replace('_', ' ')}"
                for g in order
                if abs(vector[g]) > 0.15
            )
            labels[place] = (
                f"{'  '.join(parts)} ({max(size, 0) / max(sizes.sum(), 1e-12):.0%} of the spread)"
            )
        return cls(genes, values.mean(axis=0), scale, directions, labels)

    def project(self, agents: pd.DataFrame) -> Floats:
        """Return the two coordinates of each agent."""
        centred: Floats = (agents[self.genes].to_numpy(np.float64) - self.centre) / self.scale
        return centred @ self.directions.T
