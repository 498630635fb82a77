"""The commands `assist` and `play`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from evolve.cli import options
from evolve.errors import EvolveError

if TYPE_CHECKING:
    from evolve.games.game import Game


@options.takes_game
def assist(
    game: "Game",
    solver: options.Adviser = None,
    green_digit: options.GreenDigit = None,
    opener: options.Opener = None,
    loss_penalty: options.LossPenalty = None,
) -> None:
    """Get help with a real puzzle, turn by turn."""
    from evolve.cli.prompts import assist_until_done
    from evolve.play.assistant import Assistant
    from evolve.play.hints import default_adviser
    from evolve.runs.solvers.lookup import find_solver

    adviser = find_solver(solver or default_adviser(game), opener, game, loss_penalty)
    assist_until_done(Assistant(adviser, game, green_digit))


@options.takes_game
def play(
    game: "Game",
    context: Context,
    solver: options.Adviser = None,
    word: Annotated[str | None, Option("--word", metavar="WORD", help="Hide this word.")] = None,
    daily: Annotated[bool, Option("--daily", help="Hide today's word, by UTC.")] = False,
    boss: options.Boss = None,
    seed: Annotated[
        str | None, Option(metavar="TEXT", help="Replay the boss of this seed.")
    ] = None,
    same_opener: Annotated[
        bool, Option("--same-opener", help="Make the solver start with your first guess.")
    ] = False,
    opener: options.Opener = None,
    loss_penalty: options.LossPenalty = None,
) -> None:
    """Race a solver on a random, chosen or daily word, or against the lazy boss."""
    from evolve.cli.prompts import race_until_done
    from evolve.play.race import Host, Race
    from evolve.runs.solvers.lookup import champion_for, find_solver

    hosts_asked_for = [word is not None, daily, boss is not None]
    if hosts_asked_for.count(True) > 1:
        raise EvolveError("choose one of --word, --daily and --boss")
    if seed is not None and boss is None:
        raise EvolveError("--seed replays a boss, so it needs --boss")
    if boss is not None:
        host = Host.create("boss", game, exponent=boss, seed=seed)
    elif word is not None:
        host = Host.create("chosen", game, word=word)
    else:
        host = Host.create("daily" if daily else "random", game)
    rival = find_solver(solver or champion_for(game), opener, game, loss_penalty)
    race = Race.start(game, rival, host, same_opener=same_opener)
    to_replay = options.as_typed(context, "boss", "seed")  # the race itself names those two
    race_until_done(replace(race, options=tuple(to_replay)))
