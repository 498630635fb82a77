"""The commands `lab` and `bot`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from evolve.errors import require_extra

_GAMES = Path("runs/bot.sqlite")


def lab(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8765,
    runs: Annotated[Path, Option(metavar="DIR", help="Where runs are kept.")] = Path("runs"),
    browser: Annotated[bool, Option(help="Open the page.")] = True,
) -> None:
    """Watch, steer and play against evolution in the browser."""
    require_extra("lab", "fastapi", "uvicorn")
    from evolve.lab.server import serve

    serve(runs, port, open_browser=browser)


def bot(
    games: Annotated[Path, Option(metavar="FILE", help="Where users' games are kept.")] = _GAMES,
) -> None:
    """Run the Discord bot, with the token in DISCORD_TOKEN."""
    require_extra("bot", "discord")
    from evolve.bot.client import serve

    serve(games)
