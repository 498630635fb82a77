"""Playing the real days, each with only what was known before it."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date

from evolve.analysis.backtest import Backtest, Record
from evolve.errors import EvolveError
from evolve.files import Source
from evolve.processes import available_threads
from evolve.progress import Progress, Watcher, notebook_progress
from evolve.sheets.dates import parse_dates
from evolve.solvers.lookup import Solver, SolverLike, find_solver
from evolve.solvers.scores import play
from evolve.wordle.game import LIVE, Game
from evolve.wordle.history import FIRST_PUZZLE, History, read_history
from evolve.wordle.live import FEWEST_FITTED_DAYS, fitted_days, knows_past, live_game
from evolve.wordle.loading import history_in_environment
from evolve.wordle.word_files import Reader

Day = tuple[date, str]
Games = list[list[str]]  # the guesses of each
_MOST_DAYS_AT_ONCE = 8

logger = logging.getLogger(__name__)


def backtest(
    *solvers: SolverLike,
    history: Source | None = None,
    start: date | str,
    end: date | str | None = None,
    game: Game | None = None,
    opener: str | None = None,
) -> Backtest:
    """Play each day of a history, knowing only the days before it.

    Args:
        *solvers, opener: As for `compare`.
        history: The daily answers with their dates; by default the game's, or EVOLVE_HISTORY.
        start, end: The first day to play, and the last; by default the history's last.
        game: By default the live game, which is made anew for each day. Any other stays the same.

    Example:
        >>> days = {"2025-10-01": "spoon", "2025-10-02": "widow"}
        >>> evolve.backtest("champion", history=days, start="2025-10-01", game=evolve.load_game())
        Backtest(2 days, 2025-10-01 to 2025-10-02: champion 3.500)
    """
    if not isinstance(game, Game | None):
        raise EvolveError(f"game must come from evolve.load_game, not be {game!r:.40}")
    if history is None and game and game.history and game.history.days:
        history = game.history.as_data()
    known = open_history(history, Reader())
    with notebook_progress("Backtesting") as watch:
        return backtest_watched(solvers, known, start, end, game, opener, watch)


def open_history(source: Source | None, reader: Reader) -> History:
    """Return the history to be played."""
    if (source := history_in_environment() if source is None else source) is None:
        raise EvolveError("a backtest needs a history: the daily answers, with their dates")
    history = read_history(source, reader)
    if not history.days:
        raise EvolveError("a backtest needs dates, and this history has none")
    if history.undated:
        logger.warning(
            "Left out %d answers of the history that have no date.", len(history.undated)
        )
    return History(history.days)


def backtest_watched(
    solvers: Sequence[SolverLike],
    history: History,
    start: date | str,
    end: date | str | None,
    game: Game | None,
    opener: str | None,
    watch: Watcher | None,
) -> Backtest:
    """Backtest, telling `watch` of each day."""
    if not solvers:
        raise EvolveError("name at least one of solvers")
    days, hard = _days_between(history, start, end), bool(game and game.hard)
    fixed = None if game is None or game.lists == LIVE else game
    first = fixed or live_game(history, days[0][0], hard=hard)
    found = [find_solver(solver, opener) for solver in solvers]
    playing = found if "entropy" in solvers else [*found, find_solver("entropy", opener)]
    is_thread_safe = all([solver.policy(first).thread_safe for solver in playing])  # noqa: C419
    _give_notices(days, first, None if fixed else history)

    def play_day(day: Day) -> Games:
        todays = live_game(history, day[0], hard=hard)
        return [_games_of(solver, todays, [day], threads=1)[0] for solver in playing]

    if fixed:
        paths = [_games_of(solver, fixed, days) for solver in playing]
    else:
        paths = list(
            map(list, zip(*_day_by_day(play_day, days, is_thread_safe, watch), strict=True))
        )
    records = [Record(solver.name, own) for solver, own in zip(playing, paths, strict=True)]
    entropy = records[solvers.index("entropy") if "entropy" in solvers else -1]
    return Backtest(days, records[: len(found)], entropy)


def _days_between(history: History, start: date | str, end: date | str | None) -> list[Day]:
    known_from, known_to = history.days[0][0], history.days[-1][0]
    (first,), (last,) = (
        parse_dates([(place, str(day))])
        for place, day in (("the first day", start), ("the last day", end or known_to))
    )
    if not (days := [day for day in history.days if first <= day[0] <= last]):
        raise EvolveError(
            f"no day is from {first} to {last}; the history runs from {known_from} to {known_to}"
        )
    if missing := (last - first).days + 1 - len(days):
        logger.warning(
            "The history lacks %s of the days from %s to %s.", f"{missing:,}", first, last
        )
    return days


def _give_notices(days: list[Day], game: Game, history: History | None) -> None:
    if unknown := [word for _, word in days if word not in game.index]:
        if len(unknown) == len(days):
            raise EvolveError("none of the days' answers is a legal guess in this game")
        logger.warning("Lost for not being legal guesses: %s", " ".join(unknown[:20]))
    if history is None:
        return
    earlier = len(history.before(days[0][0]).days)
    if not knows_past(days[0][0], earlier):
        logger.warning(
            "The history lacks %s of the answers before %s. They count as unused, which makes "
            "every solver much worse; give every day from %s.",
            *(f"{(days[0][0] - FIRST_PUZZLE).days - earlier:,}", days[0][0], FIRST_PUZZLE),
        )
    if len(fitted_days(history.before(days[0][0]))) < FEWEST_FITTED_DAYS:
        logger.warning(
            "Until it has %d days to fit, the model keeps its defaults, which were set in 2026.",
            FEWEST_FITTED_DAYS,
        )


def _games_of(solver: Solver, game: Game, days: list[Day], threads: int | None = None) -> Games:
    words = sorted({word for _, word in days if word in game.index})
    played = play(solver, game, words, threads=threads).paths if words else {}
    return [played.get(word, []) for _, word in days]


def _day_by_day(
    play_day: Callable[[Day], Games],
    days: list[Day],
    at_once: bool,
    watch: Watcher | None,
) -> list[Games]:
    played: list[Games] = []
    with ThreadPoolExecutor(min(available_threads(), _MOST_DAYS_AT_ONCE)) as pool:
        try:
            for paths in pool.map(play_day, days) if at_once else map(play_day, days):
                played.append(paths)
                if watch:
                    watch(Progress(len(played), len(days), "days"))
        finally:
            pool.shutdown(cancel_futures=True)
    return played
