"""The real discord.py command tree, against simcord's offline Discord."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import simcord

import evolve
from evolve.bot.client import Bot
from evolve.bot.replies import Replier
from evolve.games.hosts import daily_word, today


class Server:
    def __init__(self, env):
        guild = env.create_guild()
        self.channel = guild.create_text_channel("general")
        self.members = {name: guild.add_member(env.create_user(name)) for name in ("one", "two")}

    async def ask(self, command, who="one", **options):
        result = await self.members[who].slash(self.channel, f"wordle {command}", **options)
        assert result.acknowledged and len(result.response.content) <= 2000
        return result

    async def text(self, command, who="one", **options):
        result = await self.ask(command, who, **options)
        assert result.response.ephemeral
        return result.response.content


@asynccontextmanager
async def server():
    async with simcord.run(Bot(Path("games.sqlite")), settle_timeout=120) as env:
        yield Server(env)


def offline(test):
    def run():
        asyncio.run(test())

    return run


def word_of_the_day():
    return daily_word(evolve.load_game(), today())


@offline
async def test_a_game_is_private_survives_a_restart_and_ends_with_a_public_grid():
    word = word_of_the_day()
    async with server() as discord:
        await discord.text("play", opponent="entropy", mode="daily")
        board = await discord.text("guess", word="FUZZY" if word != "fuzzy" else "mamma")
        assert "?????" in board and word.upper() not in board and "SOARE" not in board
        assert "no game" in await discord.text("guess", who="two", word="crane")
        assert "not in the word list" in await discord.text("guess", word="qqqqq")
        assert "Finish this game first" in await discord.text("play")
    async with server() as discord:
        assert "left" in await discord.text("hint")
        end = await discord.ask("guess", word=word)
        assert end.response.ephemeral and f"It was {word.upper()}" in end.response.content
        (grid,) = end.followups
        assert not grid.ephemeral and "2/6" in grid.content and "🟩🟩🟩🟩🟩" in grid.content
        assert not re.search("[A-Z]{5}", grid.content)
        assert "no game" in await discord.text("giveup")


@offline
async def test_the_boss_commits_first_and_reveals_last():
    async with server() as discord:
        assert "SHA-256" in await discord.text("play", mode="boss", hard=True)
        assert "--seed" not in await discord.text("guess", word="crane")
        assert "--seed" in await discord.text("giveup")


@offline
async def test_hints_and_traces_are_private_and_public_replies_spoil_nothing():
    async with server() as discord:
        assert "BALSA PALSA" in await discord.text("hint", rows="salsa=⬛🟩🟩🟩🟩")
        live = await discord.text("hint", rows="salet=YGGBB", lists="live")
        assert "PALSY 86" in live and "Past answers are known up to" in live
        assert "ASSET" in await discord.text("hint", rows="sassy YYGBB, fuzzy=bbbbb")
        assert "MAWKS" in await discord.text("solve", word="joker", solver="expected-size")
        assert "random" in await discord.text("solve", word="zills")
        compared = (await discord.ask("compare", first="most-parts")).response
        assert (
            not compared.ephemeral and "7,949" in compared.content and "8,020" in compared.content
        )
        daily = (await discord.ask("daily")).response
        assert not daily.ephemeral and "/6" in daily.content
        assert not re.search("[A-Z]{5}|🟩|🟨", daily.content)


@offline
async def test_users_text_is_neither_mention_nor_markup():
    async with server() as discord:
        for text in ("@everyone", "<@123456789012345678>", "```**bold**", "||x||"):
            for reply in (
                await discord.text("solve", word=text),
                await discord.text("hint", rows=text),
            ):
                assert re.fullmatch(r"```\n[^`]*\n```", reply)
                assert "@everyone" not in reply and "<@123" not in reply


def test_the_commands_keep_to_discord_s_limits():
    bot = Bot(Path("games.sqlite"))
    group = bot.tree.get_command("wordle").to_dict(bot.tree)
    names = [command["name"] for command in group["options"]]
    assert names == ["play", "guess", "giveup", "hint", "solve", "compare", "daily"]
    options = [option for command in group["options"] for option in command["options"]]
    assert 10 < max(len(option.get("choices", [])) for option in options) <= 25
    assert len(json.dumps(group)) < 8000
    assert bot.allowed_mentions.to_dict() == {"parse": []}


def test_a_solver_is_never_a_path(finished):
    with pytest.raises(evolve.EvolveError, match="unknown solver"):
        Replier(None).compare(str(finished.folder))


def test_a_missing_token_says_how_to_get_one(cli, monkeypatch):
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    status, _, err = cli("bot")
    assert status == 2 and "DISCORD_TOKEN" in err and "developers/applications" in err
