"""The dialogues, through a real terminal."""

import hashlib
import io
import os
import re
import shlex
import signal
import sys
from pathlib import Path

import pexpect
import pytest


@pytest.fixture
def terminal():
    children = []

    def start(*arguments, **environment):
        child = pexpect.spawn(
            sys.executable,
            ["-m", "evolve", *arguments, "--solver=entropy"],
            env=os.environ | {"TERM": "xterm-256color"} | environment,
            encoding="utf-8",
            timeout=120,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        child.logfile_read = io.StringIO()
        children.append(child)
        child.expect_exact("1> ")
        return child

    yield start
    for child in children:
        child.close(force=True)


def say(child, line, reply):
    child.sendline(line)
    child.expect_exact(reply)


def ending(child):
    child.expect(pexpect.EOF)
    child.close()
    assert "Traceback" not in child.logfile_read.getvalue()
    return child.exitstatus, child.logfile_read.getvalue()


def test_assist_survives_mistakes_and_solves(terminal):
    child = terminal("assist")
    say(child, "!", "Try ROATE")
    say(child, "undo", "Try SOARE")
    say(child, "bgbb", "4 tiles, not 5")
    say(child, "GGGGY", "leaves no word")
    say(child, "⬛🟩⬛⬛⬛", "87 words left")
    say(child, "count bgggg", "Try MOUNT")
    say(child, "ggggg", "Solved in 3")
    status, screen = ending(child)
    assert status == 0 and "\x1b[1;30;42m" in screen


@pytest.mark.parametrize(("leave", "status"), [("sendeof", 0), ("sendintr", 130)])
def test_assist_ends_quietly(terminal, leave, status):
    child = terminal("assist")
    getattr(child, leave)()
    assert ending(child)[0] == status


def test_a_race_is_readable_without_colour(terminal):
    child = terminal("play", "--word=mount", NO_COLOR="1", TERM="dumb")
    say(child, "xx", "2 letters, not 5")
    say(child, "crane", "CRANE BBBGB    ????? BGBBB")
    say(child, "mount", "You win")
    status, screen = ending(child)
    assert status == 0 and "\x1b" not in screen and "🟩🟩🟩🟩🟩" in screen


@pytest.mark.parametrize(("leave", "status"), [("sendeof", 0), ("sendintr", 130)])
@pytest.mark.slow
def test_the_boss_gives_up_its_seed_however_the_game_ends(
    terminal, cli, monkeypatch, leave, status
):
    child = terminal("play", "--boss", TERM="dumb")
    say(child, "fuzzy", "2> ")
    getattr(child, leave)()
    ended, screen = ending(child)
    seed = re.search(r"seed was (\w+)", screen)[1]
    assert ended == status and hashlib.sha256(seed.encode()).hexdigest() in screen
    monkeypatch.setattr(sys, "stdin", io.StringIO("fuzzy\n"))
    assert re.search(r"FUZZY [GYB]{5}", screen)[0] in cli("play", "--boss", "--seed", seed).out


def test_the_boss_s_replay_command_has_every_option_of_its_game(cli, monkeypatch):
    def play(*arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("limao\nq\n"))
        return cli(*arguments).out

    Path("my words.txt").write_text("limão\navião\nporta\nlimbo\ncat", "utf-8")
    options = [
        "--answers=my words.txt",
        "--length=5",
        "--ignore-accents",
        "--language=pt",
        "--hard",
    ]
    first = play("play", "--boss", *options, "--solver=entropy", "--opener=porta")
    command = shlex.split(first.partition("repeat your guesses in: ")[2])
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert "hard mode" in first and play(*command[1:]) == first
