"""Solvers side by side on many lists, each paired list by list with entropy and with `search`."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from evolve.analysis.comparisons.comparison import RESAMPLES
from evolve.arrays import Floats
from evolve.solvers.scores import SolverScore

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
    def rows(self) -> list[dict[str, Any]]:
        """Each solver's figures. Differences are in guesses a list."""
        entropy, search = _totals(self.entropy), _totals(self.search)
        rows, way = [], float((entropy - search).sum())
        for scores in self.by_solver:
            totals, games = _totals(scores), sum(score.games for score in scores)
            rows.append(
                {
                    "solver": scores[0].solver,
                    "lists": len(scores),
                    "games": games,
                    "total": sum(score.total for score in scores),
                    "mean": float(totals.sum()) / games,
                    "losses": sum(score.losses for score in scores),
                    "totals": [score.total for score in scores],
                    "openers": [score.opener for score in scores],
                    "versus_search": _paired(totals - search),
                    "versus_entropy": _paired(totals - entropy),
                    "closed": float((entropy - totals).sum()) / way if way > 0 else None,
                }
            )
        return rows

    @property
    def references(self) -> dict[str, Any]:
        """What the scores are set against: two solvers' totals on each list."""
        return {name: [s.total for s in getattr(self, name)] for name in ("entropy", "search")}

    def table(self) -> "pd.DataFrame":
        """Return one flat row a solver."""
        import pandas as pd

        return pd.DataFrame(map(_flatten, self.rows))

    def by_list(self) -> "pd.DataFrame":
        """Return a row for each solver and list, beside entropy's and `search`'s totals there."""
        import pandas as pd

        return pd.DataFrame(
            {"solver": score.solver, "list": number}
            | {key: getattr(score, key) for key in ("games", "opener", "total", "losses")}
            | {"entropy": entropy.total, "search": search.total}
            for scores in self.by_solver
            for number, (score, entropy, search) in enumerate(
                zip(scores, self.entropy, self.search, strict=True), start=1
            )
        )

    def figure(self) -> "Figure":
        """Return each solver's distance from `search` on each list."""
        from evolve.analysis.figures.score_figures import distances

        return distances(self.rows, _totals(self.search))

    def _repr_html_(self) -> str:
        from evolve.analysis.reports.page import fragment

        lead = "Differences are in guesses a list, with 95% intervals over lists. A loss counts 8."
        return fragment(lead, {f"{len(self.search)} test lists": self.table()}, {})

    def __repr__(self) -> str:
        gaps = (f"{row['solver']} {row['versus_search']['mean']:+.1f}" for row in self.rows)
        return f"SuiteComparison({len(self.search)} lists, guesses over search: {', '.join(gaps)})"


def _totals(scores: list[SolverScore]) -> Floats:
    return np.array([score.total for score in scores], np.float64)


def _paired(differences: Floats) -> dict[str, Any]:
    """The mean, its percentile bootstrap interval if there are several lists, and who won each."""
    resamples = np.random.default_rng(0).choice(differences, (RESAMPLES, len(differences)))
    interval = np.quantile(resamples.mean(axis=1), [0.025, 0.975]).tolist()
    return {
        "mean": float(differences.mean()),
        "interval": interval if len(differences) > 1 else None,
        "lists_better": int((differences < 0).sum()),
        "lists_worse": int((differences > 0).sum()),
    }


def _flatten(row: dict[str, Any]) -> dict[str, Any]:
    flat = {key: value for key, value in row.items() if not isinstance(value, list | dict)}
    for other in ("search", "entropy"):
        paired = row[f"versus_{other}"]
        low, high = paired["interval"] or (np.nan, np.nan)
        flat |= {f"versus_{other}": paired["mean"], f"{other}_low": low, f"{other}_high": high}
    return flat | {"lists_ahead_of_entropy": row["versus_entropy"]["lists_better"]}
