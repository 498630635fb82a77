"""The loops that read a person's replies."""

from itertools import zip_longest

from rich.text import Text

from evolve.cli import puzzle_output
from evolve.cli.output import console
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.games.rules import COUNTS, TILES
from evolve.play.assistant import Assistant
from evolve.play.hint_text import percent
from evolve.play.hints import Hint
from evolve.play.race import Race

_QUIT = ("q", ":q", "quit")
_HOW_TO_TYPE = {
    TILES: "G green, Y yellow, B grey, as in BBYBG",
    COUNTS: "how many are in place and how many elsewhere, as in 2,1",
}
_ASSIST_HELP = """\
Play the proposed word, then type its {feedback}: {how}.
Or type another word and its {feedback}, ! if your game refuses the word, undo, or q to quit.
"""


def assist_until_done(assistant: Assistant) -> None:
    """Propose words until the puzzle is solved or the person leaves."""
    screen = console()
    feedback = assistant.game.rules.feedback
    screen.print(_ASSIST_HELP.format(feedback=feedback, how=_HOW_TO_TYPE[feedback]))
    shown = None
    while True:
        hint = assistant.hint
        if hint is not shown:  # after a mistyped reply, the position is still on the screen
            _print_proposal(assistant.game, hint)
            shown = hint
        if not hint.suggestions:
            return
        reply = _ask(f"{len(hint.clues) + 1}> ")
        if reply is None or reply.lower() in _QUIT:
            return
        try:
            assistant.hear(reply)
        except EvolveError as error:
            screen.print(str(error))


def _print_proposal(game: Game, hint: Hint) -> None:
    puzzle_output.print_position(game, hint)
    if not hint.suggestions:
        return
    best, *others = (game.script.capitals(suggestion.word) for suggestion in hint.suggestions)
    proposal = f"Try {best}"
    if others:
        proposal += f" (or {', '.join(others)})"
    console().print(proposal, style="bold")
    if hint.suggestions[0].lose_chance is not None:
        chances = [percent(suggestion.lose_chance) for suggestion in hint.suggestions]
        console().print(f"Chance of losing, in that order: {', '.join(chances)}")


def race_until_done(race: Race) -> None:
    """Take guesses until the race ends. Leaving early gives it up."""
    screen = console()
    view = race.view()
    screen.print(f"You against {view['solver']}: {view['title']}. Type a guess, or q to give up.")
    puzzle_output.print_legend(race.game)
    if view["commitment"]:
        screen.print(f"SHA-256 of the boss's seed: {view['commitment']}", soft_wrap=True)
    try:
        while not race.over:
            race = _take_turn(race)
    finally:  # even after Ctrl-C, the boss must show its seed
        _print_ending(race.give_up())


def _take_turn(race: Race) -> Race:
    reply = _ask(f"{len(race.guesses) + 1}> ")
    if reply is None:
        return race.give_up()
    if reply.lower() in _QUIT and reply.lower() not in race.game.index:  # QUIT may be a guess
        return race.give_up()
    try:
        race = race.guess(reply)
    except EvolveError as error:
        console().print(str(error))
        return race
    if not race.over:
        _print_boards(race)
    return race


def _print_boards(race: Race) -> None:
    view = race.view()
    yours = [puzzle_output.row(race.game, **row) for row in view["rows"]]
    theirs = [puzzle_output.row(race.game, **row) for row in view["solver_rows"]]
    width = len(theirs[0]) + 4
    console().print(f"{'you':<{width}}{view['solver']}", style="bold")
    for left, right in zip_longest(yours, theirs, fillvalue=Text()):
        console().print(left + " " * (width - len(left)) + right)


def _print_ending(race: Race) -> None:
    screen = console()
    view = race.view()
    _print_boards(race)
    screen.print(f"\n{view['verdict']}\n\n{view['share']}")
    if view["seed"]:
        screen.print(f"\nThe boss's seed was {view['seed']}")
        screen.print(f"To verify, repeat your guesses in: {view['replay']}", soft_wrap=True)


def _ask(prompt: str) -> str | None:
    """Return the next line that is not blank, or None at the end of input."""
    reply = ""
    while not reply:
        try:
            reply = input(prompt).strip()
        except EOFError:
            print()
            return None
    return reply
