"""Solvers on real days, each paired day by day with entropy."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from evolve.analysis.comparisons.bootstrap import interval_over_games
from evolve.analysis.comparisons.rows import Row, estimate_columns
from evolve.arrays import Ints
from evolve.games.rules import Rules
from evolve.games.score import Score

if TYPE_CHECKING:
    import pandas as pd

    from evolve.analysis.figures.style import Figure


class Record(NamedTuple):
    """A solver's game on each day.

    A lost game's path is its guesses, then the answer. A day whose answer is no legal guess has an
    empty path, and is lost too.
    """

    solver: str
    paths: list[list[str]]
    rules: Rules

    @property
    def costs(self) -> Ints:
        """What each day cost."""
        rules = self.rules
        return np.array([rules.cost(len(path)) if path else rules.loss_cost for path in self.paths])

    @property
    def score(self) -> Score:
        """The score of all days, in which an answer that came twice counts twice."""
        days = len(self.paths)
        endings = np.minimum(self.costs - 1, self.rules.turns)  # a turn from 0; a loss comes last
        counts = np.bincount(endings, minlength=self.rules.turns + 1)
        return Score(self.rules, counts.astype(np.float64), whole=days, games=days)


@dataclass(frozen=True, repr=False)
class Backtest:
    """The `records` of some solvers, with entropy's on the same days for reference."""

    days: list[tuple[date, str]]
    records: list[Record]
    entropy: Record

    @cached_property
    def scores(self) -> list[Row]:
        """Each solver's figures, with 95% intervals over days."""
        return list(map(self._figures_of, self.records))

    @property
    def rules(self) -> Rules:
        """The rules of every day's game."""
        return self.entropy.rules

    def _figures_of(self, record: Record) -> Row:
        score = record.score
        costs = record.costs
        differences = costs - self.entropy.costs
        days = self._days_of(record)
        return {
            "solver": record.solver,
            "games": score.games,
            "total": int(costs.sum()),
            "mean": float(score.mean),
            "interval": interval_over_games(costs),
            "losses": int(score.losses),
            "solve_rate": float(score.solve_rate),
            "lost_words": [day["word"] for day in days if day["cost"] == self.rules.loss_cost],
            "histogram": [int(wins) for wins in score.ends[:-1]],
            "versus_entropy": {
                "mean": float(differences.mean()),
                "interval": interval_over_games(differences),
            },
            "days": days,
        }

    def _days_of(self, record: Record) -> list[Row]:
        turns = self.rules.turns
        games = zip(self.days, record.costs.tolist(), record.paths, strict=True)
        return [
            {"date": day.isoformat(), "word": word, "cost": cost, "guesses": path[:turns]}
            for (day, word), cost, path in games
        ]

    def table(self) -> "pd.DataFrame":
        """Return one flat row a solver."""
        import pandas as pd

        return pd.DataFrame(map(_table_row, self.scores))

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
        from evolve.analysis.fragments import fragment

        lead = f"Guesses a game, with 95% intervals over days. {self.rules.loss_sentence}"
        return fragment(lead, {self.title: self.table()})

    def __repr__(self) -> str:
        means = (f"{score['solver']} {score['mean']:.3f}" for score in self.scores)
        return f"Backtest({self.title}: {', '.join(means)})"


def _table_row(score: Row) -> Row:
    return {
        **{key: score[key] for key in ("solver", "games", "total", "losses")},
        **estimate_columns(score, "mean", prefix="mean"),
        **estimate_columns(score["versus_entropy"], "versus_entropy", prefix="entropy"),
    }
