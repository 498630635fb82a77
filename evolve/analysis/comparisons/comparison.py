"""Solvers side by side on the same targets, each paired word by word with entropy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from evolve.analysis.comparisons.bootstrap import interval_over_games
from evolve.analysis.comparisons.rows import Row, estimate_columns, single_values
from evolve.arrays import Ints
from evolve.runs.solvers.scores import SolverScore

if TYPE_CHECKING:  # a plain comparison should start fast, so these load only when used
    import pandas as pd

    from evolve.analysis.figures.style import Figure

_WORDS_SHOWN = 5
OPTIMUM_IS = "The optimum is the least total of any strategy that never loses."


@dataclass(frozen=True, repr=False)
class Comparison:
    """The `scores` of some solvers, with entropy's on the same targets for reference."""

    scores: list[SolverScore]
    entropy: SolverScore
    entropy_from: Callable[[str], SolverScore]  # with another opener
    optimum: int | None = None  # of strategies that never lose

    @cached_property
    def rows(self) -> list[Row]:
        """Each score's figures, its gap to the optimal total, and its difference from entropy."""
        rows = []
        for score in self.scores:
            paired = _paired_difference(score, self.entropy) | self._split_at_opener(score)
            gap = self._gap_to_optimum(score)
            rows.append(score.as_dict() | {"gap_to_optimum": gap, "versus_entropy": paired})
        return rows

    @property
    def references(self) -> Row:
        """What the scores are set against."""
        return {"optimum": self.optimum}

    def _split_at_opener(self, score: SolverScore) -> dict[str, float]:
        """Split the difference in total in two, by letting entropy start with the same opener."""
        from_same_opener = self.entropy_from(score.opener).total
        return {
            "opener": round(from_same_opener - self.entropy.total, 8),
            "after_opener": round(score.total - from_same_opener, 8),
        }

    def _gap_to_optimum(self, score: SolverScore) -> float | None:
        """In hard mode, losing a game can pay, so the optimum does not bound one who does."""
        if self.optimum is None or (score.rules.hard and score.losses):
            return None
        return score.total - self.optimum

    def table(self) -> "pd.DataFrame":
        """Return one flat row a solver."""
        import pandas as pd

        return pd.DataFrame(map(_table_row, self.rows))

    def _repr_html_(self) -> str:
        from evolve.analysis.fragments import fragment

        columns = ["solver", "opener", "total", "mean", "losses", "worst", "gap_to_optimum"]
        table = self.table()[[*columns, "versus_entropy", "interval_low", "interval_high"]]
        lead = (
            f"{self.entropy.rules.loss_sentence} "
            "The difference from entropy is in the mean, with a 95% interval."
        )
        if self.optimum is not None:
            lead += f" {OPTIMUM_IS}"
        return fragment(lead, {f"{self.entropy.games:,} games": table.dropna(axis=1, how="all")})

    def __repr__(self) -> str:
        scores = (f"{s.solver} {s.total:,} (mean {s.mean:.4f})" for s in self.scores)
        return f"Comparison({self.entropy.games:,} games: {', '.join(scores)})"

    def figure(self) -> "Figure":
        """Return the histograms beside the differences from entropy."""
        from evolve.analysis.figures.score_figures import comparison

        return comparison(self.rows)


def _paired_difference(score: SolverScore, entropy: SolverScore) -> Row:
    """The mean difference in cost, with a 95% bootstrap interval over the target words."""
    differences = score.costs - entropy.costs
    mean = score.mean - entropy.mean
    # By weight or against the boss, a score is an exact expectation, so there is no sampling error.
    is_exact = score.chances is not None
    words = list(score.paths)
    return {
        "mean": mean,
        "interval": [mean, mean] if is_exact else interval_over_games(differences),
        "better_on": _most_different(words, differences, sign=-1),
        "worse_on": _most_different(words, differences, sign=1),
    }


def _most_different(words: list[str], differences: Ints, sign: int) -> dict[str, int]:
    """Return the few words with the largest differences of one sign."""
    sizes = sign * differences
    largest = np.argsort(-sizes, kind="stable")[:_WORDS_SHOWN]
    return {words[place]: int(differences[place]) for place in largest if sizes[place] > 0}


def _table_row(row: Row) -> Row:
    paired = row["versus_entropy"]
    return {
        **single_values(row),
        **{f"won_in_{turn}": count for turn, count in enumerate(row["histogram"], start=1)},
        **estimate_columns(paired, "versus_entropy", prefix="interval"),
        "opener_difference": paired["opener"],
        "after_opener": paired["after_opener"],
        "better_on": " ".join(paired["better_on"]),
        "worse_on": " ".join(paired["worse_on"]),
    }
