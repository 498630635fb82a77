"""Playing the real days, each with only what was known before it."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date

from evolve.analysis.comparisons.backtest import Backtest, Record
from evolve.errors import EvolveError
from evolve.files import Source
from evolve.games.game import DAILY, LIVE, Game
from evolve.games.history import Day, History
from evolve.games.history_files import read_history
from evolve.games.live import DAILY_GAMES, FEWEST_FITTED_DAYS, days_not_known, fitted_days, spans
from evolve.games.loading import history_in_environment
from evolve.games.rules import WORDLE
from evolve.games.sheets.dates import parse_dates
from evolve.games.word_files import Reader
from evolve.processes import available_threads
from evolve.progress import Progress, Watcher, notebook_progress
from evolve.runs.solvers.lookup import Solver, SolverLike, solvers_to_score
from evolve.runs.solvers.scores import play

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
    loss_penalty: float | None = None,
) -> Backtest:
    """Play each day of a history, knowing only the days before it.

    Args:
        *solvers, opener, loss_penalty: As for `compare`.
        history: The daily answers with their dates; by default the game's, or EVOLVE_HISTORY.
        start, end: The first day to play, and the last; by default the history's last.
        game: By default the live game. That and the lists "unused" are made anew for each day,
            and any other stays the same.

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
        return backtest_watched(solvers, known, start, end, game, opener, loss_penalty, watch)


def open_history(source: Source | None, reader: Reader) -> History:
    """Return the history to be played."""
    if source is None:
        source = history_in_environment()
    if source is None:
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
    loss_penalty: float | None,
    watch: Watcher | None,
) -> Backtest:
    """Backtest, telling `watch` of each day."""
    if not solvers:
        raise EvolveError("name at least one of solvers")
    if game and game.symbols:
        raise EvolveError("a backtest plays Wordle's real days, whose tiles are ordinary letters")
    days = _days_between(history, start, end)
    rules = game.rules if game else WORDLE
    lists = game.lists if game else LIVE
    is_daily = lists in DAILY
    first_day, _ = days[0]
    first_game = (
        game if game and not is_daily else DAILY_GAMES[str(lists)](history, first_day, rules)
    )
    named = list(solvers) if "entropy" in solvers else [*solvers, "entropy"]
    playing = solvers_to_score(named, opener, None, loss_penalty)
    policies = [solver.policy(first_game) for solver in playing]  # a faulty solver fails here
    _notice_illegal_answers(days, first_game)

    def play_day(day: Day) -> Games:
        today, _ = day
        todays_game = DAILY_GAMES[str(lists)](history, today, rules)
        return [_games_of(solver, todays_game, [day], threads=1)[0] for solver in playing]

    if is_daily:
        _check_past(history, days, fits_a_model=lists == LIVE)
        at_once = all(policy.thread_safe for policy in policies)
        by_day = _day_by_day(play_day, days, at_once, watch)
        by_solver = [list(games) for games in zip(*by_day, strict=True)]
    else:
        by_solver = [_games_of(solver, first_game, days) for solver in playing]
    records = [
        Record(solver.name, games, rules) for solver, games in zip(playing, by_solver, strict=True)
    ]
    return Backtest(days, records[: len(solvers)], entropy=records[named.index("entropy")])


def _days_between(history: History, start: date | str, end: date | str | None) -> list[Day]:
    """Return the days to play, with one answer each."""
    known_from, _ = history.days[0]
    known_to, _ = history.days[-1]
    (first,) = parse_dates([("the first day", str(start))])
    (last,) = parse_dates([("the last day", str(end or known_to))])
    answers: dict[date, str] = {}
    for day, word in history.days:
        if not first <= day <= last:
            continue
        if day in answers:
            logger.warning(
                "%s had two answers: playing %r, which the history has first, and not %r.",
                day,
                answers[day],
                word,
            )
        else:
            answers[day] = word
    if not answers:
        raise EvolveError(
            f"no day is from {first} to {last}; the history runs from {known_from} to {known_to}"
        )
    missing = (last - first).days + 1 - len(answers)
    if missing:
        logger.warning(
            "The history lacks %s of the days from %s to %s.", f"{missing:,}", first, last
        )
    return list(answers.items())


def _notice_illegal_answers(days: list[Day], game: Game) -> None:
    illegal = [word for _, word in days if word not in game.index]
    if len(illegal) == len(days):
        raise EvolveError("none of the days' answers is a legal guess in this game")
    if illegal:
        logger.warning("Lost for not being legal guesses: %s", " ".join(illegal[:20]))


def _check_past(history: History, days: list[Day], *, fits_a_model: bool) -> None:
    """Refuse days before which the history lacks answers, since those would count as unused."""
    first_day, _ = days[0]
    last_day, _ = days[-1]
    if missing := days_not_known(history, first_day, last_day):
        raise EvolveError(
            f"a backtest of {first_day} to {last_day} needs the answers before each day, but the "
            f"history lacks {len(missing):,}: {spans(missing)}. Add those, or choose other days"
        )
    past = history.before(first_day)
    if fits_a_model and len(fitted_days(past)) < FEWEST_FITTED_DAYS:
        logger.warning(
            "Until it has %d days to fit, the model keeps its defaults, which were set in 2026.",
            FEWEST_FITTED_DAYS,
        )


def _games_of(solver: Solver, game: Game, days: list[Day], threads: int | None = None) -> Games:
    """Return a solver's guesses on each day; none, if the answer is no legal guess."""
    words = sorted({word for _, word in days if word in game.index})
    played = play(solver, game, words, threads=threads).paths if words else {}
    return [played.get(word, []) for _, word in days]


def _day_by_day(
    play_day: Callable[[Day], Games],
    days: list[Day],
    at_once: bool,
    watch: Watcher | None,
) -> list[Games]:
    """Play the days, several `at_once` on threads or else one by one, and keep their order."""
    played: list[Games] = []
    with ThreadPoolExecutor(min(available_threads(), _MOST_DAYS_AT_ONCE)) as pool:
        try:
            results = pool.map(play_day, days) if at_once else map(play_day, days)
            for games in results:
                played.append(games)
                if watch:
                    watch(Progress(len(played), len(days), "days"))
        finally:
            pool.shutdown(cancel_futures=True)
    return played
