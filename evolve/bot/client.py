"""The `/wordle` commands, and the client that registers them."""

import asyncio
import logging
import os
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import discord
from discord import Interaction, app_commands

from evolve.bot import messages
from evolve.bot.replies import Replier, Reply
from evolve.errors import EvolveError
from evolve.play.saved_races import Games
from evolve.runs.solvers.lookup import solver_names

TOKEN_HELP = (
    "Create an application at https://discord.com/developers/applications, press Reset Token on "
    "its Bot page, and put the token in the environment variable DISCORD_TOKEN."
)
COMMANDS_AT_ONCE = 32
_MAX_CHOICES = 25
_SOLVERS = [app_commands.Choice(name=name, value=name) for name in solver_names()[:_MAX_CHOICES]]

Word = app_commands.Range[str, 1, 40]

logger = logging.getLogger(__name__)


class Wordle(app_commands.Group):
    """Play Wordle against evolved solvers."""

    def __init__(self, replier: Replier, threads: Executor) -> None:
        super().__init__()
        self._replier = replier
        self._threads = threads

    @app_commands.command()
    @app_commands.describe(opponent="Whom to race", mode="Which word", hard="Play in hard mode")
    @app_commands.choices(opponent=_SOLVERS)
    async def play(
        self,
        interaction: Interaction,
        opponent: str = "champion",
        mode: Literal["random", "daily", "boss"] = "random",
        hard: bool = False,
    ) -> None:
        """Race a solver on a random or daily word, or against the lazy boss."""
        user = interaction.user.id
        await self._answer(interaction, lambda: self._replier.play(user, opponent, mode, hard))

    @app_commands.command()
    @app_commands.describe(word="Five letters")
    async def guess(self, interaction: Interaction, word: Word) -> None:
        """Make a guess in your game."""
        user = interaction.user.id
        await self._answer(interaction, lambda: self._replier.guess(user, word))

    @app_commands.command()
    async def giveup(self, interaction: Interaction) -> None:
        """End your game and see the word."""
        await self._answer(interaction, lambda: self._replier.give_up(interaction.user.id))

    @app_commands.command()
    @app_commands.describe(
        rows="Such as crane=BBYBG moist=BYBBB",
        solver="Whose advice",
        lists="live is the New York Times's daily game",
    )
    @app_commands.choices(solver=_SOLVERS)
    async def hint(
        self,
        interaction: Interaction,
        rows: app_commands.Range[str, 1, 200] | None = None,
        solver: str | None = None,
        lists: Literal["live", "original", "nyt"] | None = None,
    ) -> None:
        """Get the best next guesses for any puzzle, or for your game here."""
        user = interaction.user.id
        await self._answer(interaction, lambda: self._replier.hint(user, rows, solver, lists))

    @app_commands.command()
    @app_commands.describe(word="Any legal word", solver="One solver in place of the usual three")
    @app_commands.choices(solver=_SOLVERS)
    async def solve(self, interaction: Interaction, word: Word, solver: str | None = None) -> None:
        """Watch solvers find a word."""
        await self._answer(interaction, lambda: self._replier.solve(word, solver))

    @app_commands.command()
    @app_commands.describe(first="A solver", second="Another")
    @app_commands.choices(first=_SOLVERS, second=_SOLVERS)
    async def compare(
        self, interaction: Interaction, first: str = "champion", second: str = "entropy"
    ) -> None:
        """Compare two solvers over every answer."""
        await self._answer(interaction, lambda: self._replier.compare(first, second), private=False)

    @app_commands.command()
    async def daily(self, interaction: Interaction) -> None:
        """See how many guesses the solvers need today, with no spoilers."""
        await self._answer(interaction, self._replier.daily, private=False)

    async def _answer(
        self, interaction: Interaction, work: Callable[[], Reply], private: bool = True
    ) -> None:
        """Defer at once, since Discord waits only three seconds, and work off the event loop."""
        await interaction.response.defer(ephemeral=private, thinking=True)
        try:
            reply = await asyncio.get_running_loop().run_in_executor(self._threads, work)
        except EvolveError as error:
            reply = Reply(messages.refusal(str(error)))
        except Exception:  # the user is owed an answer, whatever went wrong
            logger.exception("a command failed")
            reply = Reply("Something went wrong; the bot's log has the details.")
        await interaction.edit_original_response(content=reply.text)
        if reply.announcement:
            await interaction.followup.send(f"{interaction.user.mention}\n{reply.announcement}")


class Bot(discord.Client):
    """Needs no privileged intent, and can mention no one."""

    def __init__(self, games: Path) -> None:
        intents = discord.Intents(guilds=True)
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none())
        # Not asyncio's own pool: aiohttp looks up Discord's address there, and must never wait.
        self._threads = ThreadPoolExecutor(COMMANDS_AT_ONCE, thread_name_prefix="command")
        self.tree = app_commands.CommandTree(self)
        self.tree.add_command(Wordle(Replier(Games(games)), self._threads))

    async def setup_hook(self) -> None:
        """Register the commands with Discord."""
        await self.tree.sync()

    async def close(self) -> None:
        """Disconnect, and drop the commands that have not begun."""
        await super().close()
        self._threads.shutdown(wait=False, cancel_futures=True)


def serve(games: Path) -> None:
    """Run the bot until interrupted."""
    token = os.environ.get("DISCORD_TOKEN", "").strip()
    if not token:
        raise EvolveError(f"the bot needs a token. {TOKEN_HELP}")
    try:
        Bot(games).run(token)
    except discord.LoginFailure as error:
        raise EvolveError(f"Discord refused the token. {TOKEN_HELP}") from error
