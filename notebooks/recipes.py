"""How every table in results/ is computed, through the public API alone.

Notebooks read them with `table`, and `python recompute.py [NAME...]` rewrites them.
"""

import os
import random
import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import benchmark
import mastermind
import pandas as pd
import records
import wordfreq
from studies import RESULTS, study

import evolve

ON_ANSWERS = ["champion", "phased", "curve", "partition", "overlap", "letters", "classic"]
CHAMPIONS = [*ON_ANSWERS, "general", "formula", "hard", "human"]
ONE_STEP = ["most-parts", "entropy", "expected-size", "minimax"]
ON_SUITE = ["general", "formula", "champion", "phased", "overlap", "letters"]
ON_SUITE += ["entropy", "most-parts", "random-finalist"]
ON_UNUSED = ["live", "champion", "most-parts", "entropy"]
ON_TEST_LISTS = ["versus_search", "versus_entropy", "lists_ahead_of_entropy", "closed"]
SCORE = ["solver", "opener", "games", "total", "mean", "losses", "solve_rate"]
# About how many minutes each takes on two cores.
STUDIES = {
    "benchmark": 4,
    "benchmark-best": 4,
    "boss": 1,
    "champions": 2,
    "contents": 5,
    "families": 2,
    "overlap-ideas": 12,
    "formula": 25,
    "general": 6,
    "genes": 1,
    "guides": 10,
    "hard-safe": 2,
    "holdout": 1,
    "idea": 2,
    "knockouts": 2,
    "live": 10,
    "mastermind": 7,
    "mastermind-4x7": 12,
    "mastermind-5x8": 20,
    "network": 3,
    "never-lose": 5,
    "openers": 11,
    "optimum": 35,
    "overlap": 4,
    "pareto": 1,
    "published": 1,
    "random-search": 1,
    "sampling": 1,
    "sizes": 30,
    "value": 8,
}
TESTED = ["published", "knockouts", "families", "sampling", "optimum", "formula", "sizes", "live"]
TESTED += ["overlap-ideas", "network", "genes", "openers", "benchmark"]

NEED_HISTORY = ["backtest", "backtest-unused"]


class Recipe(NamedTuple):
    """How to compute a table, the study that it reads, and about how many more minutes it takes."""

    compute: Callable[[], pd.DataFrame]
    study: str | None = None
    minutes: int = 0


def table(name: str, recompute: bool = False) -> pd.DataFrame:
    """Return a stored table, or compute it afresh without touching the stored one."""
    if name not in RECIPES:
        raise ValueError(f"no table is named {name}; there are: {' '.join(RECIPES)}")
    if not recompute:
        return pd.read_csv(RESULTS / f"{name}.csv")
    compute, needs, minutes = RECIPES[name]
    if name in NEED_HISTORY and not os.environ.get("HISTORY"):
        print(f"{name}: not recomputed. It needs the daily answers, in os.environ['HISTORY'].")
        return table(name)
    minutes += STUDIES.get(needs, 0)
    lasts = f"about {minutes} min" if minutes > 1 else "a minute or less"
    unless = f", less if study-{needs} has been run" if needs else ""
    print(f"{name}: {lasts} on two cores{unless}")
    return compute()


def of_study(name: str, frame: str) -> pd.DataFrame:
    """One of a study's own tables."""
    return getattr(study(name), frame)


def over_runs(
    name: str, arms: list[str], read: Callable[[evolve.Run], pd.DataFrame]
) -> pd.DataFrame:
    """Stack a table from each run of some arms."""
    parts = {key: read(run) for key, run in study(name).runs.items() if key[0] in arms}
    return pd.concat(parts, names=["arm", "seed"]).reset_index(["arm", "seed"])


def scores(*solvers: str, **options: object) -> pd.DataFrame:
    """Plain scores."""
    return evolve.compare(*solvers, **options).table()[SCORE]


def played_out_entropy(**options: object) -> pd.DataFrame:
    """Entropy, choosing its opener as `general` and `formula` do."""
    return scores("entropy", opener="@10", **options).assign(solver="entropy --opener @10")


def stacked(column: str, parts: dict[object, pd.DataFrame]) -> pd.DataFrame:
    """Stack tables under a new first column."""
    return pd.concat(parts, names=[column]).reset_index(column)


def headline() -> pd.DataFrame:
    """Every solver on the answers."""
    solvers = [
        "search",
        *CHAMPIONS,
        *ONE_STEP,
        "frequency",
        "random-finalist",
        "random",
        "random-legal",
    ]
    columns = [*SCORE, "gap_to_optimum", "versus_entropy", "interval_low", "interval_high"]
    table = evolve.compare(*solvers).table()[columns]
    opened = [
        scores("entropy", opener=word).assign(solver=f"entropy from {word}")
        for word in ("SALET", "SLATE", "CRANE")
    ]
    return pd.concat([table, *opened, played_out_entropy()], ignore_index=True)


def random_play() -> pd.DataFrame:
    """The random baselines over twenty seeds."""
    names = ("random", "random-legal", "random-finalist")
    solvers = [f"{name}@{seed}" for name in names for seed in range(1, 21)]
    return scores(*solvers)


def published_drift() -> pd.DataFrame:
    """Four generations of the published algorithm's first seed."""
    run = study("published").runs["published", 1]
    return run.agents([0, 5, 15, 39])[["generation", "mean", "solve_rate"]]


def luckiest_agent(run: evolve.Run) -> pd.DataFrame:
    """The agent with the best sample of any generation: what it showed, and what it is worth."""
    agent = run.agents().sort_values("fitness", kind="stable").iloc[0]
    genes = {name: float(agent[name]) for name in run.genes.index}
    genome = evolve.Genome(family="classic", genes=genes, probe_pool=run.experiment.probe_pool)
    return evolve.compare(genome).table()[["total", "mean", "losses"]].assign(shown=agent["mean"])


def median_genes(run: evolve.Run) -> pd.DataFrame:
    """The population's median normalised genes, in every third generation."""
    agents = run.agents(range(0, run.generations, 3), normalised=True)
    return agents.groupby("generation")[list(run.genes.index)].median().round(3).reset_index()


def fitness_path(run: evolve.Run) -> pd.DataFrame:
    """The best and the median fitness, in every fifth generation."""
    return run.history.loc[::5, ["generation", "best_fitness", "median_fitness"]].round(4)


def champion_genes(run: evolve.Run) -> pd.DataFrame:
    """A run's champion, with its total."""
    return pd.DataFrame([{"total": run.summary["champion"]["total"], **run.champion.genes}])


def moves_of(solver: str) -> Counter[tuple[tuple[str, ...], str]]:
    """Count the answers against which a solver plays each guess after each list of rows."""
    game = evolve.load_game()
    moves = Counter()
    for word, path in evolve.tree(solver, game=game).items():
        rows = ()
        for guess in path[: game.rules.turns]:
            moves[rows, guess] += 1
            rows += (f"{guess}={evolve.feedback(guess, word)}",)
    return moves


def agreement_with_entropy() -> pd.DataFrame:
    """How often a solver plays entropy's move, over its own positions of three words or more."""
    rows = []
    for solver in [*ON_ANSWERS, "most-parts", "expected-size"]:
        for (clues, guess), size in moves_of(solver).items():
            if size >= 3:
                theirs = evolve.hint(*clues, solver="entropy", top=1).suggestions[0].word
                rows.append((solver, "3 to 9" if size < 10 else "10 or more", guess == theirs))
    frame = pd.DataFrame(rows, columns=["solver", "candidates", "agrees"])
    groups = frame.groupby(["solver", "candidates"], sort=False)["agrees"]
    return groups.agg(positions="size", agreement="mean").reset_index()


@cache
def unseen_games() -> dict[str, object]:
    """The built-in lists, and others made from wordfreq, that `general` never trained on."""
    original = evolve.load_game()
    nyt = evolve.load_game("nyt")
    common = [w for w in wordfreq.top_n_list("en", 100_000) if w.isascii() and w.isalpha()]
    others = set(original.guesses) - set(original.answers)
    five = [w for w in common if w in others]
    six = [w for w in common if len(w) == 6]
    # No suite list has a word from beyond the 7,000 most frequent.
    rare = sorted(nyt.guesses, key=lambda word: -wordfreq.zipf_frequency(word, "en"))[7000:]
    spanish = [w for w in wordfreq.top_n_list("es", 200_000) if re.fullmatch("[a-zñ]{5}", w)]
    return {
        "original": original,
        "nyt": nyt,
        "five letters": evolve.load_game("original", answers=five[:2315]),
        **{
            f"rare words {n}": evolve.load_game("nyt", answers=random.Random(n).sample(rare, 2315))
            for n in (1, 2, 3)
        },
        "six letters": evolve.load_game(answers=six[:2315], guesses=six[:12972]),
        "Spanish": evolve.load_game(answers=spanish[:2315], guesses=spanish[:10000], language="es"),
    }


def on_test_lists() -> pd.DataFrame:
    """Shipped solvers on the 30 test lists. In the last rows, entropy plays out its openers too."""
    own_opener = evolve.Genome.load("general").model_copy(update={"opener": None})
    solvers = {name: name for name in ON_SUITE} | {"general --opener @1": own_opener}
    table = evolve.compare(*solvers.values(), suite=30).table().assign(solver=list(solvers))
    alike = evolve.compare("general", "formula", suite=30, opener="@10").table()
    alike["solver"] += ", with @10 for all"
    return pd.concat([table, alike], ignore_index=True)


def seeds_on_test_lists(name: str) -> pd.DataFrame:
    """The champion of every run of a study, on the 30 test lists, opening with its first choice."""
    runs = study(name).runs
    champions = [run.champion.model_copy(update={"opener": None}) for run in runs.values()]
    table = evolve.compare(*champions, suite=30).table()
    seeds = pd.DataFrame(list(runs), columns=["arm", "seed"]).join(table[ON_TEST_LISTS])
    genes = pd.DataFrame(run.champion.genes for run in runs.values())
    return seeds.join(genes) if "formula" in genes else seeds


def ways_to_play_overlap() -> pd.DataFrame:
    """How far behind entropy each champion is on a test list, when both play in one way."""
    runs = study("openers").runs
    table = pd.DataFrame(list(runs), columns=["arm", "seed"])
    for way, opener, breadth in [("first_choice", "@1", 1), ("looking_ahead", "@10", 3)]:
        ours = [run.champion.model_copy(update={"look_ahead": breadth}) for run in runs.values()]
        played = evolve.compare(*ours, f"entropy@{breadth}", suite=30, opener=opener)
        *of_ours, of_entropy = played.table()["versus_entropy"]
        table[way] = [difference - of_entropy for difference in of_ours]
    return table


def formulas_by_hand() -> pd.DataFrame:
    """Entropy's formula among the finalists, and evolution's, with several bonuses for a win."""
    genes = [
        {"formula": formula, "win_bonus": bonus}
        for formula in ("k * log(k)", "k * log(k) / 4", "-sqrt(k)", "twins - sqrt(k)")
        for bonus in (0, 0.5, 1, 1.5, 2)
    ]
    genomes = [evolve.Genome(family="formula", genes=each) for each in genes]
    return pd.DataFrame(genes).join(evolve.compare(*genomes, suite=30).table()[ON_TEST_LISTS])


def rivals_of_live() -> dict[str, object]:
    """Random search's best on validation, and a rule with nothing tuned: win now or next turn."""
    done = study("live")
    control = done.results.query("arm == 'random'").sort_values("validation").iloc[0]
    genes = {
        name: 1.0 if name.endswith(("beyond_1", "win_bonus")) else 0.0
        for name in evolve.Genome.load("live").genes
    }
    return {
        "live": "live",
        "random search": done.runs["random", control.seed].champion,
        "now or next": evolve.Genome(family="odds", genes=genes),
        **{name: name for name in ("most-parts", "entropy", "champion")},
    }


def live_expected() -> pd.DataFrame:
    """Expected costs under the default weights, which have the shares of 2026."""
    solvers = {"search": "search"} | rivals_of_live()
    game = evolve.load_game("live")
    weighted = scores(*solvers.values(), game=game).assign(solver=list(solvers))
    targets = {word: game.weight(word) for word in game.answers}
    struck = scores(*ON_UNUSED, game=evolve.load_game("unused"), targets=targets)
    return stacked("lists", {"live": weighted, "unused": struck})


def hints() -> pd.DataFrame:
    """What comes of following every hint of `safe`, and of the champion that it builds on."""
    listed = set(evolve.load_game("nyt").answers)
    rows = []
    for lists, hard, champion in [
        ("original", False, "champion"),
        ("original", True, "hard-safe"),
        ("live", False, "live"),
        ("live", True, "live"),
    ]:
        game = evolve.load_game(lists, hard=hard)
        targets = {word: game.weight(word) for word in game.guesses if game.weight(word)}
        for score in evolve.compare(champion, "safe", game=game, targets=targets).scores:
            row = {"lists": lists, "hard": hard, "solver": score.solver, "mean": score.mean}
            row["lost_share"] = 1 - score.solve_rate
            row["listed_words_lost"] = len(listed.intersection(score.lost_words))
            rows.append(row)
    return pd.DataFrame(rows)


def real_days(solvers: dict[str, object], lists: str) -> pd.DataFrame:
    """The days of 2025, from the history that HISTORY names."""
    year = {"history": os.environ["HISTORY"], "start": "2025-01-01", "end": "2025-12-31"}
    game = evolve.load_game(lists)
    played = evolve.backtest(*solvers.values(), game=game, **year)
    return played.table().assign(solver=list(solvers))


def backtest() -> pd.DataFrame:
    """With the history, and without it."""
    seeds = {
        f"seed {s}": run.champion
        for (arm, s), run in study("live").runs.items()
        if arm == "evolved"
    }
    fixed = {name: name for name in ("champion", "live", "entropy")}
    parts = {"live": rivals_of_live() | seeds, "original": fixed}
    return stacked("lists", {lists: real_days(solvers, lists) for lists, solvers in parts.items()})


def backtest_unused() -> pd.DataFrame:
    """The strongest simple control: past answers are struck from the list, with no weights."""
    return real_days({name: name for name in ON_UNUSED}, "unused")


def transfer() -> pd.DataFrame:
    """The champions, unchanged, on other lists."""
    solvers = ["search", *CHAMPIONS, "most-parts", "entropy"]
    games = unseen_games() | {"primel": evolve.load_game("primel")}
    parts = {
        name: pd.concat([scores(*solvers, game=game), played_out_entropy(game=game)])
        for name, game in games.items()
    }
    return stacked("lists", parts)


def on_other_lists(run: evolve.Run) -> pd.DataFrame:
    """A run's champion on each of those lists."""
    totals = {
        name: scores(run.champion, game=game).total[0] for name, game in unseen_games().items()
    }
    return pd.DataFrame([totals])


def overlap_from_crane() -> pd.DataFrame:
    """`overlap` and entropy on other lists, both made to open as `overlap` does at home."""
    games = {name: game for name, game in unseen_games().items() if "crane" in game.index}
    parts = {
        name: scores("overlap", "entropy", game=g, opener="crane") for name, g in games.items()
    }
    return stacked("lists", parts)


def boss_by_exponent() -> pd.DataFrame:
    """Exact expected scores against the lazy boss."""
    solvers = ["champion", "classic", *ONE_STEP]
    exponents = [0, 0.4, 0.8, 1, 1.5, 2, 4, float("inf")]
    tables = {exponent: scores(*solvers, boss=exponent) for exponent in exponents}
    return stacked("exponent", tables)


def pareto_front(run: evolve.Run) -> pd.DataFrame:
    """A run's front on its training words, and how the same agents do on the benchmark."""
    front = run.pareto_front()
    genes = front[list(run.genes.index)].to_dict("records")
    genomes = [evolve.Genome(family="classic", genes=row) for row in genes]
    benchmark = [score.solve_rate for score in evolve.compare(*genomes, targets="human").scores]
    return front[["mean", "human_solve_rate"]].assign(benchmark_solve_rate=benchmark)


def holdout_gap(run: evolve.Run) -> pd.DataFrame:
    """The champion and entropy on the held-out answers."""
    held_out = run.summary["holdout"]
    return pd.DataFrame([{role: held_out[role]["mean"] for role in ("champion", "baseline")}])


def _of_study(frame: str, *names: str, called: str | None = None) -> dict[str, Recipe]:
    """Recipes for one table of several studies, with names such as "families-tests"."""
    return {f"{n}-{called or frame}": Recipe(partial(of_study, n, frame), n) for n in names}


def _over_runs(name: str, arms: list[str], read: Callable[[evolve.Run], pd.DataFrame]) -> Recipe:
    return Recipe(partial(over_runs, name, arms, read), name)


def hard_mode() -> pd.DataFrame:
    """The solvers that matter in hard mode."""
    solvers = ["search", "hard-safe", "hard", "champion", *ONE_STEP]
    return scores(*solvers, game=evolve.load_game(hard=True))


RECIPES: dict[str, Recipe] = {
    **_of_study("results", *STUDIES, called="runs"),
    **_of_study("arms", "knockouts", "families"),
    **_of_study("baselines", "openers"),
    **_of_study("tests", *TESTED),
    **_of_study("convergence", "families"),
    **_of_study("ranks", "benchmark"),
    **_of_study("attainment", "families"),
    **{
        f"{name}-seeds": Recipe(partial(seeds_on_test_lists, name), name, 1)
        for name in ("general", "formula", "sizes", "idea", "network")
    },
    "openers-seeds": Recipe(ways_to_play_overlap, "openers", 1),
    "overlap-ideas-transfer": _over_runs("overlap-ideas", ["overlap"], on_other_lists),
    "overlap-ideas-paths": _over_runs("overlap-ideas", ["overlap"], fitness_path),
    "published-drift": Recipe(published_drift, "published"),
    "published-luck": _over_runs("published", ["published"], luckiest_agent),
    "gene-paths": _over_runs("knockouts", ["all genes", "no selection"], median_genes),
    "curves": _over_runs("champions", ["curve"], champion_genes),
    "pareto-fronts": _over_runs("pareto", ["base"], pareto_front),
    "holdout-gap": _over_runs("holdout", ["base"], holdout_gap),
    "hints": Recipe(hints),
    "live-expected": Recipe(live_expected, "live"),
    "backtest": Recipe(backtest, "live", 4),
    "backtest-unused": Recipe(backtest_unused, minutes=2),
    "benchmark-steps": Recipe(benchmark.steps, "benchmark"),
    "benchmark-best": Recipe(benchmark.best, "benchmark", 5),
    "value-unseen": Recipe(mastermind.value_on_unseen_sizes, "value", 5),
    "mastermind-middle": Recipe(mastermind.middle_of_the_ranges),
    "guides": Recipe(mastermind.guides, "guides", 20),
    "records": Recipe(records.table, minutes=75),
    "headline": Recipe(headline),
    "random-play": Recipe(random_play),
    "agreement": Recipe(agreement_with_entropy),
    "transfer": Recipe(transfer),
    "overlap-from-crane": Recipe(overlap_from_crane),
    "test-suite": Recipe(on_test_lists),
    "formulas-by-hand": Recipe(formulas_by_hand),
    "boss-by-exponent": Recipe(boss_by_exponent),
    "hard-mode": Recipe(hard_mode),
    "human-benchmark": Recipe(
        partial(scores, *CHAMPIONS, "most-parts", "entropy", targets="human")
    ),
}
