"""Comparing solvers, and reading their trees."""

from collections.abc import Iterable, Sequence

from evolve.analysis.comparison import Comparison
from evolve.errors import EvolveError, unknown
from evolve.solvers.lookup import SolverLike, find_solver
from evolve.solvers.scores import Score, optimal_total, play
from evolve.wordle.game import Game, load_game
from evolve.wordle.targets import human_benchmark


def compare(
    *solvers: SolverLike,
    game: Game | None = None,
    targets: str | Iterable[str] = "answers",
    boss: float | None = None,
    opener: str | None = None,
) -> Comparison:
    """Score solvers on the `answers`, the `human` benchmark, any legal words, or a boss."""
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
    """Return the guesses that a solver plays against each target; a loss ends with the target."""
    return scores([solver], game or load_game(), targets, None, opener)[0].paths


def scores(
    solvers: Iterable[SolverLike],
    game: Game,
    targets: str | Iterable[str],
    boss: float | None,
    opener: str | None,
) -> list[Score]:
    """Play each solver against the same targets."""
    words = _target_words(game, targets)
    if boss is not None and words != game.answers:
        raise EvolveError("the boss hides among the answers, so it takes no other targets")
    found = [find_solver(solver, opener) for solver in solvers]
    for solver in found:
        solver.policy(game)  # any mistake shows before the first slow solver plays
    return [play(solver, game, words, boss) for solver in found]


def _target_words(game: Game, targets: str | Iterable[str]) -> Sequence[str]:
    if targets == "answers":
        return game.answers
    if targets == "human":
        words = human_benchmark(game)
    elif isinstance(targets, str):
        raise EvolveError(unknown("targets", targets, ("answers", "human")))
    else:
        words = tuple(sorted({game.word(word, "the target") for word in targets}))
    if not words:
        raise EvolveError(
            "there are no targets; human ones are common guesses that are not answers"
        )
    return words
