"""A short use of every family and workflow. Anything deprecated that our code uses is an error."""

import warnings
from unittest import mock

warnings.filterwarnings("error", category=DeprecationWarning, module=r"evolve(\.|$)")
warnings.filterwarnings("error", category=FutureWarning, module=r"evolve(\.|$)")

from deap import gp  # noqa: E402

import evolve  # noqa: E402
from evolve.agents.catalog import FAMILIES  # noqa: E402
from evolve.cli.main import main  # noqa: E402

# These runs are in this process, since a study's workers have filters of their own.
run = evolve.run(population=10, generations=2)
assert evolve.resume(run, generations=3).finished

with mock.patch.object(gp, "mutInsert", wraps=gp.mutInsert) as insert:
    for family in FAMILIES:
        run = evolve.run(family=family, population=10, generations=4, mutation_rate=1, report=False)
        assert run.finished
assert insert.called, "no formula was given gp.mutInsert, which some releases of DEAP break"

assert evolve.study("smoke-study").finished
assert evolve.compare("entropy").scores[0].total == 8020
evolve.backtest("live", history={"30 September 2025": "geese"}, start="2025-09-30").figure()
main(["hint", "crane=BBYBG", "--lists", "live"])
