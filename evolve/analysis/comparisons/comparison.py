"""Solvers side by side on the same targets, each paired word by word with entropy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from evolve.arrays import Ints
from evolve.solvers.scores import SolverScore

if TYPE_CHECKING:  # a plain comparison should start fast, so these load only when used
    import pandas as pd

    from evolve.analysis.figures.style import Figure

RESAMPLES = 10_000
_WORDS_SHOWN = 5
OPTIMUM_IS = "The optimum is the least total of any strategy that never loses."


@dataclass(frozen=True, repr=False)
class Comparison:
    """The `scores` of some solvers, with entropy's on the same targets for reference."""

    scores: list[SolverScore]
    entropy: SolverScore
    entropy_from: Callable[[str], SolverScore]  # with another opener
    optimum: int | None = None  # of strategies that never lose
    hard: bool = False

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """Each score's figures, its gap to the optimal total, and its difference from entropy."""
        return [
            score.as_dict()
            | {
                "gap_to_optimum": self._gap(score),
                "versus_entropy": _paired_difference(score, self.entropy) | self._split(score),
            }
            for score in self.scores
        ]

    @property
    def references(self) -> dict[str, Any]:
        """What the scores are set against."""
        return {"optimum": self.optimum}

    def _split(self, score: SolverScore) -> dict[str, float]:
        """The difference in total: what the opener is worth to entropy, and the rest."""
        aligned = self.entropy_from(score.opener).total
        return {
            "opener": round(aligned - self.entropy.total, 8),
            "after_opener": round(score.total - aligned, 8),
        }

    def _gap(self, score: SolverScore) -> float | None:
        """In hard mode, losing a game can pay, so the optimum does not bound one who does."""
        if self.optimum is None or (self.hard and score.losses):
            return None
        return score.total - self.optimum

    def table(self) -> "pd.DataFrame":
        """Return one flat row a solver."""
        import pandas as pd

        return pd.DataFrame(map(_flatten, self.rows))

    def _repr_html_(self) -> str:
        from evolve.analysis.reports.page import fragment

        columns = ["solver", "opener", "total", "mean", "losses", "worst", "gap_to_optimum"]
        table = self.table()[[*columns, "versus_entropy", "interval_low", "interval_high"]]
        lead = "A loss counts 8. The difference from entropy is in the mean, with a 95% interval."
        lead += f" {OPTIMUM_IS}" * (self.optimum is not None)
        return fragment(
            lead, {f"{self.entropy.games:,} games": table.dropna(axis=1, how="all")}, {}
        )

    def __repr__(self) -> str:
        scores = (f"{s.solver} {s.total:,} (mean {s.mean:.4f})" for s in self.scores)
        return f"Comparison({self.entropy.games:,} games: {', '.join(scores)})"

    def figure(self) -> "Figure":
        """Return the histograms beside the differences from entropy."""
        from evolve.analysis.figures.score_figures import comparison

        return comparison(self.rows)


def mean_interval(costs: Ints) -> list[float]:
    """Return the 95% percentile bootstrap interval of a mean."""
    # Costs take few values, so a resample is a multinomial draw of their counts.
    (values, counts), games = np.unique(costs, return_counts=True), len(costs)
    draws = np.random.default_rng(0).multinomial(games, counts / games, RESAMPLES)
    return list(np.quantile(draws @ values / games, [0.025, 0.975]).tolist())


def _paired_difference(score: SolverScore, entropy: SolverScore) -> dict[str, Any]:
    """The mean difference in cost, with a 95% bootstrap interval over the target words."""
    differences = score.costs - entropy.costs
    mean = score.mean - entropy.mean
    interval = [
        mean,
        mean,
    ]  # by weight or against the boss, a score is an exact expectation, with no sample
    if score.chances is None:
        interval = mean_interval(differences)
    words = list(score.paths)

    def extremes(sign: int) -> dict[str, int]:
        order = np.argsort(-sign * differences, kind="stable")[:_WORDS_SHOWN]
        return {words[at]: int(differences[at]) for at in order if sign * differences[at] > 0}

    return {"mean": mean, "interval": interval, "better_on": extremes(-1), "worse_on": extremes(1)}


def _flatten(row: dict[str, Any]) -> dict[str, Any]:
    paired = row["versus_entropy"]
    return {
        **{key: value for key, value in row.items() if not isinstance(value, list | dict)},
        **{f"won_in_{turn}": count for turn, count in enumerate(row["histogram"], start=1)},
        "versus_entropy": paired["mean"],
        "interval_low": paired["interval"][0],
        "interval_high": paired["interval"][1],
        "opener_difference": paired["opener"],
        "after_opener": paired["after_opener"],
        "better_on": " ".join(paired["better_on"]),
        "worse_on": " ".join(paired["worse_on"]),
    }
