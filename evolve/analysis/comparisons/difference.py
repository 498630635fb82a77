"""Why one solver beats another: the positions in which they part, and what each is worth."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from evolve.games.feedback import Clue
from evolve.games.game import Game
from evolve.runs.solvers.scores import SolverScore

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Parting:
    """The first position on some games' way in which two solvers play different words."""

    rows: list[Clue]
    candidates: list[str]  # the targets that lead here
    guesses: list[str]  # the first solver's, and the second's
    difference: float  # the first's total over those targets, less the second's


@dataclass(frozen=True, repr=False)
class Difference:
    """The first solver's total less the second's is `opener_difference` plus all `positions`."""

    solvers: list[str]
    totals: list[float]
    openers: list[str]
    opener_difference: float  # the second made to play the first's opener, less the second
    positions: list[Parting]  # the largest first

    @property
    def difference(self) -> float:
        """The first's total less the second's; below zero, the first is better."""
        return round(self.totals[0] - self.totals[1], 8)

    def as_dict(self) -> dict[str, Any]:
        """Return it all, ready for JSON."""
        return {"difference": self.difference} | asdict(self)

    def table(self) -> "pd.DataFrame":
        """Return a row for each position."""
        import pandas as pd

        rows = []
        for parting in self.positions:
            after = " ".join(f"{guess}={tiles}" for guess, tiles in parting.rows)
            rows.append((after, len(parting.candidates), *parting.guesses, parting.difference))
        return pd.DataFrame(rows, columns=["after", "words", "first", "second", "difference"])

    def __repr__(self) -> str:
        return (
            f"Difference({' less '.join(self.solvers)}: {self.difference:+g}, of which "
            f"{self.opener_difference:+g} is the opener, "
            f"and the rest in {len(self.positions)} positions)"
        )


def difference_between(
    first: SolverScore, second: SolverScore, aligned: SolverScore, game: Game
) -> Difference:
    """Split the difference between two scores.

    `aligned` is the second solver's score from the first's opener. Without it, two solvers with
    different openers would part at the start of every game, which explains nothing. For a solver
    that cannot be given an opener, it is just `second`.
    """
    partings = _partings(first, aligned, game)
    return Difference(
        solvers=[first.solver, second.solver],
        totals=[first.total, second.total],
        openers=[first.opener, second.opener],
        opener_difference=round(aligned.total - second.total, 8),
        positions=sorted(partings, key=lambda parting: -abs(parting.difference)),
    )


def _partings(first: SolverScore, second: SolverScore, game: Game) -> Iterator[Parting]:
    """Group the games by where they part: the rows so far, and the two guesses that follow."""
    groups: dict[tuple[tuple[Clue, ...], str, str], dict[str, float]] = {}
    differences = (first.shares - second.shares).tolist()
    for target, difference in zip(first.paths, differences, strict=True):
        ours = first.paths[target][: game.rules.turns]
        theirs = second.paths[target]
        for turn, (our_guess, their_guess) in enumerate(zip(ours, theirs, strict=False)):
            if our_guess != their_guess:
                rows = tuple(game.clue(guess, target) for guess in ours[:turn])
                group = groups.setdefault((rows, our_guess, their_guess), {})
                group[target] = difference
                break
    for (rows, *guesses), by_target in groups.items():
        yield Parting(list(rows), list(by_target), guesses, round(sum(by_target.values()), 8))
