"""Solvers on real days, each paired day by day with entropy."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from evolve.analysis.comparisons.comparison import mean_interval
from evolve.arrays import Ints
from evolve.wordle.feedback import LOSS_COST, MAX_TURNS, game_cost

if TYPE_CHECKING:
    import pandas as pd

    from evolve.analysis.figures.style import Figure


class Record(NamedTuple):
    """A solver's guesses on each day. A lost game is six guesses, then the answer."""

    solver: str
    paths: list[list[str]]

    @property
    def costs(self) -> Ints:
        """What each day cost. A word that is no legal guess has no game, and is lost."""
        return np.array([game_cost(len(path)) if path else LOSS_COST for path in self.paths])


@dataclass(frozen=True, repr=False)
class Backtest:
    """The `records` of some solvers, with entropy's on the same days for reference."""

    days: list[tuple[date, str]]
    records: list[Record]
    entropy: Record

    @cached_property
    def scores(self) -> list[dict[str, Any]]:
        """Each solver's figures, with 95% intervals over days."""
        return list(map(self._score, self.records))

    def _score(self, record: Record) -> dict[str, Any]:
        costs = record.costs
        differences = costs - self.entropy.costs
        lost = [word for (_, word), cost in zip(self.days, costs, strict=True) if cost == LOSS_COST]
        return {
            "solver": record.solver,
            "games": len(costs),
            "total": int(costs.sum()),
            "mean": float(costs.mean()),
            "interval": mean_interval(costs),
            "losses": len(lost),
            "solve_rate": 1 - len(lost) / len(costs),
            "lost_words": lost,
            "histogram": [int((costs == turn).sum()) for turn in range(1, MAX_TURNS + 1)],
            "versus_entropy": {
                "mean": float(differences.mean()),
                "interval": mean_interval(differences),
            },
            "days": self._days(record),
        }

    def _days(self, record: Record) -> list[dict[str, Any]]:
        games = zip(self.days, record.costs.tolist(), record.paths, strict=True)
        return [
            {"date": day.isoformat(), "word": word, "cost": cost, "guesses": path[:MAX_TURNS]}
            for (day, word), cost, path in games
        ]

    def table(self) -> "pd.DataFrame":
        """Return one flat row a solver."""
        import pandas as pd

        return pd.DataFrame(map(_flatten, self.scores))

    def by_day(self) -> "pd.DataFrame":
        """Return a row for each solver and day."""
        import pandas as pd

        return pd.DataFrame(
            {"solver": score["solver"], **day, "guesses": " ".join(day["guesses"])}
            for score in self.scores
            for day in score["days"]
        )

    def figure(self) -> "Figure":
        """Return each solver's recent mean, and its running difference from entropy."""
        from evolve.analysis.figures.score_figures import over_time

        costs = [(record.solver, record.costs) for record in self.records]
        return over_time([day for day, _ in self.days], costs, self.entropy.costs)

    @property
    def title(self) -> str:
        """Which days were played."""
        dates = [day for day, _ in self.days]
        count = "1 day" if len(dates) == 1 else f"{len(dates):,} days"
        return f"{count}, {dates[0]} to {dates[-1]}"

    def _repr_html_(self) -> str:
        from evolve.analysis.reports.page import fragment

        lead = "Guesses a game, with 95% intervals over days. A loss counts 8."
        return fragment(lead, {self.title: self.table()}, {})

    def __repr__(self) -> str:
        means = (f"{score['solver']} {score['mean']:.3f}" for score in self.scores)
        return f"Backtest({self.title}: {', '.join(means)})"


def _flatten(score: dict[str, Any]) -> dict[str, Any]:
    paired = score["versus_entropy"]
    mean_low, mean_high = score["interval"]
    entropy_low, entropy_high = paired["interval"]
    return {
        **{key: score[key] for key in ("solver", "games", "total", "losses", "mean")},
        "mean_low": mean_low,
        "mean_high": mean_high,
        "versus_entropy": paired["mean"],
        "entropy_low": entropy_low,
        "entropy_high": entropy_high,
    }
