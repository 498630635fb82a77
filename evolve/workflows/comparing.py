"""Comparing solvers, and reading their trees."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import cache

from evolve.analysis.comparisons.comparison import Comparison
from evolve.analysis.comparisons.difference import Difference, difference_between
from evolve.analysis.comparisons.suite_comparison import SuiteComparison
from evolve.errors import EvolveError
from evolve.games import suites
from evolve.games.game import Game
from evolve.games.loading import load_game
from evolve.games.rules import WORDLE
from evolve.games.targets import chosen_targets
from evolve.processes import available_threads
from evolve.progress import Progress, Watcher, notebook_progress
from evolve.runs.solvers.lookup import Solver, SolverLike, find_solver, own_game, solvers_to_score
from evolve.runs.solvers.scores import SolverScore, optimal_total, play

_MOST_SEARCHES = 8  # at once


def compare(
    *solvers: SolverLike,
    game: Game | None = None,
    targets: str | Iterable[str] = "answers",
    boss: float | None = None,
    opener: str | None = None,
    loss_penalty: float | None = None,
    suite: int | None = None,
) -> Comparison | SuiteComparison:
    """Score solvers side by side, each paired with entropy.

    Args:
        *solvers: Names of baselines or champions, runs, genomes, trees, functions, or their files.
            A name or a path that ends in "@N" looks ahead with its N best guesses.
        game: From `load_game`; by default that of any run among them, or the original lists.
        targets: "answers", the "human" benchmark, any legal words, or {word: weight}.
        boss: The exponent of a lazy boss to face instead.
        opener: A first guess that every solver must play. With "@N", each plays out its N best.
        loss_penalty: What a solver that looks ahead counts for a loss. Scores count the usual.
        suite: Play that many test lists instead, paired by list and beside `search`.

    Example:
        >>> def first_candidate(state):
        ...     return state.candidates[0]
        >>> evolve.compare("most-parts", first_candidate).table()["total"].tolist()
        [7949, 10112]
    """
    with notebook_progress("Comparing") if suite else nullcontext() as watch:
        return compare_watched(
            solvers,
            game or (load_game() if suite else own_game(*solvers)),
            targets=targets,
            boss=boss,
            opener=opener,
            loss_penalty=loss_penalty,
            suite=suite,
            watch=watch,
        )


def compare_watched(
    solvers: Sequence[SolverLike],
    game: Game,
    *,
    targets: str | Iterable[str],
    boss: float | None,
    opener: str | None,
    loss_penalty: float | None,
    suite: int | None,
    watch: Watcher | None,
) -> Comparison | SuiteComparison:
    """Compare, telling `watch` of each list of a suite."""
    if not solvers:
        raise EvolveError("name at least one of solvers")
    if suite is not None:
        if targets != "answers" or boss is not None:
            raise EvolveError("a suite is played on its answers, so it takes no targets or boss")
        found = solvers_to_score(solvers, opener, None, loss_penalty)
        return _compare_on_suite(found, suite, game, opener, watch)
    named = list(solvers) if "entropy" in solvers else [*solvers, "entropy"]
    played = scores(solvers_to_score(named, opener, game, loss_penalty), game, targets, boss)
    entropy = played[named.index("entropy")]
    on_answers = boss is None and entropy.targets == chosen_targets(game, "answers")
    optimum = optimal_total(game) if on_answers else None

    @cache
    def entropy_from(opener: str) -> SolverScore:
        if opener == entropy.opener:
            return entropy
        return play(find_solver("entropy", opener), game, entropy.targets, boss)

    return Comparison(played[: len(solvers)], entropy, entropy_from, optimum)


def _compare_on_suite(
    found: Sequence[Solver], count: int, game: Game, opener: str | None, watch: Watcher | None
) -> SuiteComparison:
    """Play the first `count` test lists by the rules of `game`.

    `search` is much the slowest, so it plays ahead on other threads, a list to each.
    """
    if type(count) is not int or not 1 <= count <= suites.MAX_LISTS:
        raise EvolveError(f"suite must be 1 to {suites.MAX_LISTS} lists, not {count!r}")
    if replace(game, rules=WORDLE) != load_game():
        raise EvolveError(
            "a suite has its own lists, so of a game's options it takes only the rules: "
            "hard, feedback, turns and consistent"
        )
    lists = suites.suite(suites.TEST_SERIES, count, game.rules)
    for solver in found:
        solver.policy(lists[0])  # any mistake shows before the searches start
    search = find_solver("search", opener)
    entropy = find_solver("entropy", opener)
    by_solver: list[list[SolverScore]] = [[] for _ in found]
    of_entropy = []
    of_search = []
    with ThreadPoolExecutor(min(available_threads(), _MOST_SEARCHES)) as pool:
        try:
            searches = [pool.submit(play, search, test_list, threads=1) for test_list in lists]
            for test_list, searched in zip(lists, searches, strict=True):
                for solver, own_scores in zip(found, by_solver, strict=True):
                    is_search = solver == search
                    own_scores.append(searched.result() if is_search else play(solver, test_list))
                of_entropy.append(play(entropy, test_list))
                of_search.append(searched.result())
                if watch:
                    watch(Progress(len(of_search), count, "lists"))
        finally:
            pool.shutdown(cancel_futures=True)
    return SuiteComparison(by_solver, of_entropy, of_search)


def diff(
    first: SolverLike,
    second: SolverLike,
    *,
    game: Game | None = None,
    targets: str | Iterable[str] = "answers",
    boss: float | None = None,
    opener: str | None = None,
    loss_penalty: float | None = None,
) -> Difference:
    """Split the difference between two solvers' totals among the positions where they part.

    Args:
        first, second: Any solvers. Against "search", the result is the first one's regret.
        game, targets, boss, opener, loss_penalty: As for `compare`.

    Example:
        >>> found = evolve.diff("phased", "entropy")
        >>> found.difference, found.opener_difference, sum(at.difference for at in found.positions)
        (-97, -74, -23)
    """
    game = game or own_game(first, second)
    solver, rival = solvers_to_score([first, second], opener, game, loss_penalty)
    ours, theirs = scores([solver, rival], game, targets, boss)
    return explain(ours, theirs, rival, game, boss)


def explain(
    ours: SolverScore, theirs: SolverScore, rival: Solver, game: Game, boss: float | None = None
) -> Difference:
    """Split the difference between two scores, of which the second is the `rival`'s."""
    aligned = theirs
    if ours.opener != theirs.opener and rival.policy(game).obeys_forced_moves:
        aligned = play(replace(rival, opener=ours.opener), game, ours.targets, boss)
    return difference_between(ours, theirs, aligned, game)


def tree(
    solver: SolverLike,
    *,
    game: Game | None = None,
    targets: str | Iterable[str] = "answers",
    opener: str | None = None,
    loss_penalty: float | None = None,
) -> dict[str, list[str]]:
    """Return the guesses that a solver plays against each target; a loss ends with the target.

    The result is itself a solver.

    Args:
        solver, game, targets, opener, loss_penalty: As for `compare`.

    Example:
        >>> evolve.tree("expected-size", targets=["joker"])
        {'joker': ['roate', 'mawks', 'joker']}
    """
    game = game or own_game(solver)
    return scores([find_solver(solver, opener, game, loss_penalty)], game, targets, None)[0].paths


def scores(
    solvers: Sequence[Solver], game: Game, targets: str | Iterable[str], boss: float | None
) -> list[SolverScore]:
    """Play each solver against the same targets."""
    chosen = chosen_targets(game, targets)
    if boss is not None and chosen != chosen_targets(game, "answers"):
        raise EvolveError("the boss hides among the answers, so it takes no other targets")
    for solver in solvers:
        solver.policy(game)  # any mistake shows before the first slow solver plays
    return [play(solver, game, chosen, boss) for solver in solvers]
