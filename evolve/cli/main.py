"""The `evolve` command."""

import atexit
import gc
import io
import logging
import os
import sys
from itertools import zip_longest
from typing import Annotated

import typer

from evolve import __version__
from evolve.cli import (
    backtest_command,
    diff_command,
    interactive_commands,
    puzzle_commands,
    score_commands,
    search_commands,
    server_commands,
)
from evolve.errors import EvolveError

USER_ERROR = 2

app = typer.Typer(
    help="Evolve Wordle strategies, and compare them with entropy and the proven optimum.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"wordle-evolve {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the release.")
    ] = False,
) -> None:
    pass


for command in (
    search_commands.run,
    search_commands.study,
    search_commands.resume,
    search_commands.report,
    search_commands.notebooks,
    score_commands.compare,
    diff_command.diff,
    score_commands.tree,
    backtest_command.backtest,
    puzzle_commands.hint,
    interactive_commands.assist,
    puzzle_commands.solve,
    puzzle_commands.review,
    puzzle_commands.patterns,
    interactive_commands.play,
    server_commands.lab,
    server_commands.bot,
):
    app.command()(command)


class _Notices(logging.Handler):
    """Prints each notice once. It looks up stderr anew, so that a progress bar can make room."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()  # a run reads its files more than once

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if message not in self._said:
            self._said.add(message)
            print(message, file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake gets a short message and exit status 2."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin, and slow ours
    logging.getLogger("evolve").handlers = [_Notices()]
    gc.set_threshold(50_000)  # at the default, collections take a tenth of start-up
    atexit.register(gc.freeze)  # skips the collection at exit, which takes as long
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="replace")
    if arguments is None:
        arguments = sys.argv[1:]
    try:
        app(_with_default_boss(arguments), "evolve")
    except (EvolveError, OSError) as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(USER_ERROR)


def _with_default_boss(arguments: list[str]) -> list[str]:
    """Let --boss stand alone, which Typer cannot express for an option that takes a value."""
    if "--boss" not in arguments:
        return arguments
    from evolve.games.hosts import DEFAULT_EXPONENT

    completed = []
    for word, following in zip_longest(arguments, arguments[1:], fillvalue=""):
        stands_alone = word == "--boss" and not _is_number(following)
        completed.append(f"--boss={DEFAULT_EXPONENT}" if stands_alone else word)
    return completed


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
