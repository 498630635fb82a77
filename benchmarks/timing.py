"""Ways to time a job, each in fresh processes."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import venv
from datetime import timedelta
from pathlib import Path
from typing import Any

from evolve.games.game import built_in_words
from evolve.games.history import FIRST_PUZZLE
from evolve.games.live import SHIPPED_UNTIL

Result = dict[str, float]

ROOT = Path(__file__).parents[1]
EVOLVE = Path(sys.executable).with_name("evolve")
PEER = ("doddle==1.6.0", "numpy==1.26.4")  # it fails on NumPy 2


def output_of(*command: object, cwd: Path | str = ROOT, **variables: str) -> str:
    """Run a process to its end."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | variables
    words = list(map(str, command))
    return subprocess.check_output(
        words, text=True, cwd=cwd, env=environment, stderr=subprocess.DEVNULL
    )


def job(name: str, **settings: Any) -> Result:
    """Run one of `jobs.py`."""
    text = output_of(sys.executable, "-m", "benchmarks.jobs", name, json.dumps(settings))
    return dict(json.loads(text))


def command(*arguments: object, **variables: str) -> Result:
    """Time a whole `evolve` process."""
    with tempfile.TemporaryDirectory() as scratch:
        started = time.perf_counter()
        output_of(EVOLVE, *arguments, cwd=scratch, **variables)
        return {"seconds": time.perf_counter() - started}


def compiling() -> Result:
    """Time how much longer a machine's first `evolve run` takes than its second."""
    with tempfile.TemporaryDirectory() as cache:
        first = command("run", EVOLVE_CACHE=cache)
        second = command("run", EVOLVE_CACHE=cache)
    return {"seconds": first["seconds"] - second["seconds"]}


def year_of_backtest() -> Result:
    """Time 365 days. The shipped past answers have no dates, so they are given made-up ones."""
    words = list(built_in_words(f"used-{SHIPPED_UNTIL}.txt"))
    random.Random(1).shuffle(words)
    days = [FIRST_PUZZLE + timedelta(number) for number in range(len(words))]
    with tempfile.TemporaryDirectory() as scratch:
        history = Path(scratch, "history.csv")
        history.write_text("\n".join(map("{},{}".format, days, words)))
        return command("backtest", "live", "--history", history, "--from", days[-365])


def peer() -> Result:
    """Install the peer apart from us, and time it."""
    home = ROOT / ".venv-peer"
    if not home.exists():
        venv.create(home, with_pip=True)
    output_of(home / "bin" / "pip", "install", "--quiet", "--disable-pip-version-check", *PEER)
    return dict(json.loads(output_of(home / "bin" / "python", ROOT / "benchmarks" / "peer.py")))
