"""Print a Markdown table of speeds, each beside the NumPy baseline timed just before it."""

import argparse
import compileall
import os
import platform
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from benchmarks.timing import ROOT, Result, command, compiling, job, peer, year_of_backtest

SLOW_SECONDS = 8  # a quicker job shows the median of three tries


class Timing(NamedTuple):
    """A job's result, and the baseline's from just before it, when the machine was as busy."""

    baseline: Result
    result: Result

    @property
    def passes(self) -> float:
        """The job's time, in passes of the baseline over all answers."""
        return self.result["seconds"] / self.baseline["seconds"]


run = partial(job, "run", experiment="classic", human_share=0, threads=2, report=False)
COMMANDS = (
    "run",
    "run --no-report",
    "run overlap",
    "hint crane=BBYBG",
    "hint crane=BBYBG --lists live",
    "compare entropy",
    "compare search --opener salet",
    "compare search@24 --lists mastermind-4x7 --opener 1123",
    "compare entropy --lists mastermind-5x8",
    "compare mastermind-5x8@3 --lists mastermind-5x8",
    "--help",
)
SMALL = {"population": 30, "generations": 3, "human_share": 0.15}
ALONE = "`classic`, answers only"
JOBS: dict[str, Callable[[], Result]] = {
    ALONE: run,
    f"{ALONE}, 10 times the agents": partial(run, population=1200),
    f"{ALONE}, 10 times the generations": partial(run, generations=400),
    "`classic`, human targets too": partial(run, human_share=0.15),
    "The experiment `basic`": partial(run, experiment="basic"),
    "`basic`, 1,200 agents by 40": partial(run, family="basic", population=1200),
    "The experiment `overlap`": partial(run, experiment="overlap"),
    "`partition`, answers only": partial(run, family="partition"),
    "`curve`, answers only": partial(run, family="curve"),
    "`curve`, human targets too": partial(run, family="curve", human_share=0.15),
    "`curve`, answers only, 10 times the agents": partial(run, family="curve", population=1200),
    "`curve`, 14,855 answers, 30 agents by 5": partial(
        run, family="curve", every_word=True, population=30, generations=5
    ),
    "`contents`, answers only, 300 generations": partial(run, family="contents", generations=300),
    "`contents`, answers only, 10 times the agents": partial(
        run, family="contents", population=1200
    ),
    "`formula`, answers only": partial(run, family="formula"),
    "`formula`, answers only, 10 times the agents": partial(run, family="formula", population=1200),
    "`odds`, on the live lists": partial(run, family="odds", lists="live"),
    "The experiment `mastermind`": partial(run, experiment="mastermind"),
    **{
        f"`fitness`, 120 known `{family}` genomes": partial(job, "known", family=family)
        for family in ("partition", "contents")
    },
    "`problem`, 2,000 known rows of `wordle-4`, one at a time": partial(job, "one_by_one"),
    "Entropy, in process": partial(job, "entropy"),
    "Entropy by doddle": peer,
    **{f"`evolve {line}`": partial(command, *line.split()) for line in COMMANDS},
    "`evolve backtest live`, for a year": year_of_backtest,
    "Compiling, at the first `evolve run`": compiling,
}
ON_TWO_CORES = {
    "classic": run,
    "overlap": partial(run, experiment="overlap"),
    "contents": partial(run, family="contents", generations=300),
}
NSGA2 = partial(
    run,
    algorithm="nsga2",
    objectives=["mean", "solve_rate", "worst"],
    generations=5,
)


def main() -> None:
    """Run the jobs whose names hold the given text, or all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="")
    only = parser.parse_args().only
    _fill_caches()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Job | Seconds | Baseline passes | Games a second | Times the baseline | Peak MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, measure in JOBS.items():
        if only in name:
            print(_row(name, _median_timing(measure)), flush=True)
    if only in "threads":
        _print_thread_gains()
    if only in "nsga2":
        growth = NSGA2(population=20_000)["seconds"] / NSGA2(population=2000)["seconds"]
        print(f"\nNSGA-II takes {growth:.1f} times as long with 20,000 agents as with 2,000.")
    if only in "features":
        _print_features()


def _fill_caches() -> None:
    """Compile what the jobs need, so that none is timed doing it."""
    for family in ("classic", "overlap", "curve", "contents", "formula"):
        run(generations=1, population=4, family=family)
    run(generations=1, population=4, experiment="mastermind")
    run(generations=1, population=4, with_vowels=True)
    for line in COMMANDS:
        command(*line.split())
    compileall.compile_dir(ROOT / "evolve", quiet=1)


def _median_timing(measure: Callable[[], Result]) -> Timing:
    first = Timing(job("baseline"), measure())
    if first.result["seconds"] >= SLOW_SECONDS:
        return first
    more = [Timing(job("baseline"), measure()) for _ in range(2)]
    _, median, _ = sorted([first, *more], key=lambda timing: timing.passes)
    return median


def _print_features() -> None:
    """Medians of five, each timed back to back with the run that has no feature."""
    cost = statistics.median(
        run(with_vowels=True, **SMALL)["seconds"] / run(**SMALL)["seconds"] for _ in range(5)
    )
    print(f"With the feature `vowels`, a run takes {cost:.2f} times as long as without.")
    alone = SMALL | {"threads": 1, "report": False}
    shares = []
    for _ in range(5):
        own = job("own", **alone)
        plain = job("run", **alone)
        shares.append((own["seconds"] - plain["seconds"]) / own["inside"])
    print(f"`last_letters` adds {statistics.median(shares):.2f} times the time spent inside it.")


def _print_thread_gains() -> None:
    """Medians of three. Two separate runs at once show how much the machine has to give."""
    print("\n| Family | Gain from two threads | Gain from two processes |")
    print("|---|--:|--:|")
    for family, search in ON_TWO_CORES.items():
        by_threads = []
        by_processes = []
        for _ in range(3):
            alone = search(threads=1)["seconds"]
            by_threads.append(alone / search(threads=2)["seconds"])
            with ThreadPoolExecutor(2) as pool:
                both = [pool.submit(search, threads=1) for _ in range(2)]
            by_processes.append(sum(alone / each.result()["seconds"] for each in both))
        gains = map(statistics.median, (by_threads, by_processes))
        print("| `{}` | {:.2f} | {:.2f} |".format(family, *gains), flush=True)


def _row(name: str, timing: Timing) -> str:
    baseline, result = timing
    cells = [name, _rounded(result["seconds"]), _rounded(timing.passes)]
    if "games" in result:
        rate = result["games"] / result["seconds"]
        baseline_rate = baseline["games"] / baseline["seconds"]
        cells += [_rounded(rate), _rounded(rate / baseline_rate)]
    else:
        cells += ["", ""]
    cells.append(f"{result['megabytes']:,.0f}" if "megabytes" in result else "")
    return f"| {' | '.join(cells)} |"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


main()
