"""A run, a study and a hint, in which anything deprecated that our own code uses is an error."""

import warnings

warnings.filterwarnings("error", category=DeprecationWarning, module=r"evolve(\.|$)")
warnings.filterwarnings("error", category=FutureWarning, module=r"evolve(\.|$)")

import evolve  # noqa: E402
from evolve.cli.main import main  # noqa: E402

run = evolve.run(population=10, generations=2)  # a study's workers have filters of their own
assert evolve.resume(run, generations=3).finished
assert evolve.study("smoke-study").finished
assert evolve.compare("entropy").scores[0].total == 8020
evolve.backtest("live", history={"4 October 2025": "relay"}, start="2025-10-04").figure()
main(["hint", "crane=BBYBG", "--lists", "live"])
