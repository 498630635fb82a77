"""Runs whose every gene and score is pinned in golden.json.

`python -m tests.golden` pins the cases that have no entry yet. An entry is never rewritten.
"""

import hashlib
import json
import random
import tempfile
from pathlib import Path

import numpy as np

import evolve

PINNED = Path(__file__).with_suffix(".json")
AGENT_COLUMNS = ["generation", "agent", "parent_1", "parent_2", "origin", "fate", "fitness"]
AGENT_COLUMNS += ["mean", "solve_rate", "human_mean", "human_solve_rate"]
SUMMARY_KEYS = ["champion", "baseline", "human", "holdout", "evaluations", "games_played"]


def last_letter(view):
    return view.guesses[:, -1] % 4


def nudge(agent):
    agent[random.randrange(len(agent))] += random.random() - 0.5
    return (agent,)


class Jitter(evolve.Algorithm):
    """Reads the experiment's keys, as an algorithm that declares none may."""

    def ask(self, state, previous):
        centre, step = state.get("best", [0.5] * self.dimensions), self.settings.mutation_scale
        count = self.settings.population - 1
        return [evolve.Agent(x + step * random.random() for x in centre) for _ in range(count)]

    def tell(self, state, agents):
        state["best"] = max(agents, key=lambda agent: agent.fitness)


SMALL_CASES = {
    "default": {},
    "sampled": {"sample": 12, "probe_pool": 200},
    "budget": {"generations": None, "evaluations": 50, "sample": 20},
    "holdout": {"holdout": 0.2, "family": "letters", "loss_penalty": 11.5},
    "boss": {"boss": 0.8, "hard": True, "family": "partition"},
    "meanest boss": {"boss": float("inf"), "human_share": 0},
    "human only": {"human_share": 1, "family": "curve"},
    "frozen": {"frozen": {"answer_bias": 0.1}, "knockout": ["commit_turn"], "family": "classic"},
    "opener": {"opener": "aback", "family": "phased"},
    "nsga2 without duplicates": {"algorithm": "nsga2", "human_share": 0},
    "crossover rate": {"crossover_rate": 0.5},
    "random": {"algorithm": "random"},
    "no-selection": {"algorithm": "no-selection"},
    "operators": {"crossover": "deap.tools:cxTwoPoint", "mutation": nudge},
    "own algorithm": {"algorithm": Jitter},
    "own feature": {"features": [last_letter], "human_share": 0, "generations": 2},
}
SHIPPED = ["classic", "published", "champion-classic", "champion-letters", "champion-partition"]
SHIPPED += ["basic", "champion-curve", "champion-phased", "champion-hard", "champion-human"]
CASES = [*SMALL_CASES, *(f"shipped {name}" for name in SHIPPED)]


def digest(case, folder):
    if case in SMALL_CASES:
        game, settings = evolve.load_game(), {"population": 16, "generations": 5}
        for key, step in (("answers", 20), ("guesses", 9)):
            settings[key] = str(folder / f"{key}.txt")
            Path(settings[key]).write_text("\n".join(getattr(game, key)[::step]))
        run = evolve.run(
            "classic", out=folder / "run", report=False, **settings | SMALL_CASES[case]
        )
    else:
        name = case.removeprefix("shipped ")
        run = evolve.run(name, out=folder / "run", report=False, population=20, generations=3)
    agents = run.agents()[[*AGENT_COLUMNS, *run.genes.index]]
    summary = {key: run.summary.get(key) for key in SUMMARY_KEYS}
    for words in filter(summary.get, ("human", "holdout")):
        summary[words] = {role: summary[words][role] for role in ("champion", "baseline")}
    history = np.round(run.history, 12)
    text = [agents.to_csv(), history.to_csv(), json.dumps([run.champion.genes, summary])]
    return hashlib.sha256("".join(text).encode()).hexdigest()[:20]


if __name__ == "__main__":
    pinned = json.loads(PINNED.read_text()) if PINNED.exists() else {}
    for name in CASES:
        with tempfile.TemporaryDirectory() as scratch:
            pinned[name] = pinned.get(name) or digest(name, Path(scratch))
    PINNED.write_text(json.dumps(pinned, indent=2) + "\n")
