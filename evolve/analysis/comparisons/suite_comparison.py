"""Solvers side by side on many lists, each paired list by list with entropy and with `search`."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from evolve.analysis.comparisons.bootstrap import interval_over_lists
from evolve.analysis.comparisons.rows import Row, estimate_columns, single_values
from evolve.arrays import Floats
from evolve.games.rules import Rules
from evolve.games.score import Score
from evolve.runs.solvers.scores import SolverScore

if TYPE_CHECKING:
    import pandas as pd

    from evolve.analysis.figures.style import Figure


@dataclass(frozen=True, repr=False)
class SuiteComparison:
    """For each solver, for entropy and for `search`, a score on each list."""

    by_solver: list[list[SolverScore]]
    entropy: list[SolverScore]
    search: list[SolverScore]

    @cached_property
    def rows(self) -> list[Row]:
        """Each solver's figures. Differences are in guesses a list."""
        return list(map(self._figures_of, self.by_solver))

    def _figures_of(self, scores: list[SolverScore]) -> Row:
        totals = _totals(scores)
        entropy = _totals(self.entropy)
        search = _totals(self.search)
        games = sum(score.games for score in scores)
        ends = np.sum([score.ends for score in scores], axis=0)
        of_all_lists = Score(self.rules, ends, whole=games, games=games)
        # `closed` is how far a solver has come from entropy, at 0, towards search, at 1.
        gain = float((entropy - totals).sum())
        gain_of_search = float((entropy - search).sum())
        return {
            "solver": scores[0].solver,
            "lists": len(scores),
            "games": games,
            "total": sum(score.total for score in scores),
            "mean": float(of_all_lists.mean),
            "losses": sum(score.losses for score in scores),
            "totals": [score.total for score in scores],
            "openers": [score.opener for score in scores],
            "versus_search": _paired(totals - search),
            "versus_entropy": _paired(totals - entropy),
            "closed": gain / gain_of_search if gain_of_search > 0 else None,
        }

    @property
    def rules(self) -> Rules:
        """The rules of every list's game."""
        return self.entropy[0].rules

    @property
    def references(self) -> Row:
        """What the scores are set against: two solvers' totals on each list."""
        return {
            "entropy": [score.total for score in self.entropy],
            "search": [score.total for score in self.search],
        }

    def table(self) -> "pd.DataFrame":
        """Return one flat row a solver."""
        import pandas as pd

        return pd.DataFrame(map(_table_row, self.rows))

    def by_list(self) -> "pd.DataFrame":
        """Return a row for each solver and list, beside entropy's and `search`'s totals there."""
        import pandas as pd

        rows = []
        for scores in self.by_solver:
            for place, score in enumerate(scores):
                row: Row = {"solver": score.solver, "list": place + 1}
                row |= {key: getattr(score, key) for key in ("games", "opener", "total", "losses")}
                row |= {"entropy": self.entropy[place].total, "search": self.search[place].total}
                rows.append(row)
        return pd.DataFrame(rows)

    def figure(self) -> "Figure":
        """Return each solver's distance from `search` on each list."""
        from evolve.analysis.figures.score_figures import distances

        return distances(self.rows, _totals(self.search))

    def _repr_html_(self) -> str:
        from evolve.analysis.fragments import fragment

        lead = (
            "Differences are in guesses a list, with 95% intervals over lists. "
            f"{self.rules.loss_sentence}"
        )
        return fragment(lead, {f"{len(self.search)} test lists": self.table()})

    def __repr__(self) -> str:
        gaps = (f"{row['solver']} {row['versus_search']['mean']:+.1f}" for row in self.rows)
        return f"SuiteComparison({len(self.search)} lists, guesses over search: {', '.join(gaps)})"


def _totals(scores: list[SolverScore]) -> Floats:
    return np.array([score.total for score in scores], np.float64)


def _paired(differences: Floats) -> Row:
    """Return the mean difference with its interval, and how many lists each side won."""
    return {
        "mean": float(differences.mean()),
        "interval": interval_over_lists(differences),
        "lists_better": int((differences < 0).sum()),
        "lists_worse": int((differences > 0).sum()),
    }


def _table_row(row: Row) -> Row:
    return {
        **single_values(row),
        **estimate_columns(row["versus_search"], "versus_search", prefix="search"),
        **estimate_columns(row["versus_entropy"], "versus_entropy", prefix="entropy"),
        "lists_ahead_of_entropy": row["versus_entropy"]["lists_better"],
    }
