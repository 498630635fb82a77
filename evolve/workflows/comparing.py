"""Comparing solvers, and reading their trees."""

from collections.abc import Iterable

from evolve.analysis.comparison import Comparison
from evolve.errors import EvolveError
from evolve.solvers.lookup import SolverLike, find_solver
from evolve.solvers.scores import Score, optimal_total, play
from evolve.wordle.game import Game, load_game
from evolve.wordle.targets import chosen_targets


def compare(
    *solvers: SolverLike,
    game: Game | None = None,
    targets: str | Iterable[str] = "answers",
    boss: float | None = None,
    opener: str | None = None,
) -> Comparison:
    """Score solvers side by side, each paired with entropy.

    Args:
        *solvers: Names of baselines or champions, runs, genomes, trees, functions, or their files.
        game: From `load_game`; by default the original lists.
        targets: "answers", the "human" benchmark, or any legal words.
        boss: The exponent of a lazy boss to face instead.
        opener: A first guess that every solver must play.

    Example:
        >>> def first_candidate(state):
        ...     return state.candidates[0]
        >>> evolve.compare("most-parts", first_candidate).table()["total"].tolist()
        [7949, 10112]
    """
    if not solvers:
        raise EvolveError("name at least one of solvers")
    game = game or load_game()
    reference = [] if "entropy" in solvers else ["entropy"]
    played = scores([*solvers, *reference], game, targets, boss, opener)
    entropy = played.pop() if reference else played[solvers.index("entropy")]
    on_answers = boss is None and tuple(entropy.paths) == game.answers
    return Comparison(played, entropy, optimal_total(game) if on_answers else None)


def tree(
    solver: SolverLike,
    *,
    game: Game | None = None,
    targets: str | Iterable[str] = "answers",
    opener: str | None = None,
) -> dict[str, list[str]]:
    """Return the guesses that a solver plays against each target; a loss ends with the target.

    The result is itself a solver.

    Args:
        solver, game, targets, opener: As for `compare`.

    Example:
        >>> evolve.tree("expected-size", targets=["joker"])
        {'joker': ['roate', 'mawks', 'joker']}
    """
    return scores([solver], game or load_game(), targets, None, opener)[0].paths


def scores(
    solvers: Iterable[SolverLike],
    game: Game,
    targets: str | Iterable[str],
    boss: float | None,
    opener: str | None,
) -> list[Score]:
    """Play each solver against the same targets."""
    words = chosen_targets(game, targets)
    if boss is not None and words != game.answers:
        raise EvolveError("the boss hides among the answers, so it takes no other targets")
    found = [find_solver(solver, opener, game) for solver in solvers]
    for solver in found:
        solver.policy(game)  # any mistake shows before the first slow solver plays
    return [play(solver, game, words, boss) for solver in found]
