"""Commands that overlap. simcord takes one at a time, so these call the commands directly."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

from evolve.bot.client import Bot
from evolve.bot.replies import Replier, Reply

SLOW_COMMANDS = 6  # which is how many threads asyncio has on a machine with two cores


class Interaction:
    """Looks up an address before each message to Discord, as aiohttp may."""

    def __init__(self):
        self.response = SimpleNamespace(defer=self.defer)
        self.text = None

    async def defer(self, ephemeral, thinking):
        await asyncio.get_running_loop().getaddrinfo("127.0.0.1", 0)

    async def edit_original_response(self, content):
        await asyncio.get_running_loop().getaddrinfo("127.0.0.1", 0)
        self.text = content


async def ask(bot, name, **options):
    group = bot.tree.get_command("wordle")
    interaction = Interaction()
    await group.get_command(name).callback(group, interaction, **options)
    return interaction.text


def test_six_slow_commands_do_not_delay_a_seventh(monkeypatch):
    async def scenario():
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(SLOW_COMMANDS))
        started = asyncio.Semaphore(0)
        release = threading.Event()

        def solve_slowly(replier, word, solver):
            loop.call_soon_threadsafe(started.release)
            release.wait()
            return Reply("slow")

        monkeypatch.setattr(Replier, "solve", solve_slowly)
        monkeypatch.setattr(Replier, "daily", lambda replier: Reply("quick"))
        async with Bot(Path("games.sqlite")) as bot:
            slow = asyncio.gather(*(ask(bot, "solve", word="crane") for _ in range(SLOW_COMMANDS)))
            try:
                async with asyncio.timeout(30):  # only ends a test that would otherwise hang
                    for _ in range(SLOW_COMMANDS):
                        await started.acquire()
                    assert await ask(bot, "daily") == "quick"
            finally:
                release.set()
            assert await slow == ["slow"] * SLOW_COMMANDS

    asyncio.run(scenario())
