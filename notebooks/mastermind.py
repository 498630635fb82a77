"""Rules that evolved on six small sizes of Mastermind, on sizes that they never saw."""

import pandas as pd
from studies import experiment, study

import evolve

# Each with the opener that entropy finds with @4.
UNSEEN = {"mastermind-5x7": "11223", "mastermind-6x5": "112233", "mastermind-4x9": "1234"}
BREADTHS = (1, 2, 3, 4, 6, 12, 24)


def value_on_unseen_sizes() -> pd.DataFrame:
    """Every champion of study-value, with the opener that it plays out, and entropy from that."""
    runs = study("value").runs
    seeds = pd.DataFrame(list(runs), columns=["arm", "seed"])
    rows = []
    for lists in (*UNSEEN, "mastermind-5x8"):
        champions = [run.champion for run in runs.values()]
        table = evolve.compare(*champions, game=evolve.load_game(lists)).table()
        table = table[["opener", "total"]].assign(entropy=table.total - table.after_opener)
        rows.append(seeds.assign(lists=lists).join(table))
    return pd.concat(rows, ignore_index=True)


def middle_of_the_ranges() -> pd.DataFrame:
    """The one genome that takes no search at all, in the two experiments on `clues`."""
    rows = []
    for name in ("champion-mastermind", "champion-mastermind-4x7"):
        fitness = evolve.fitness(experiment(name))
        middle = fitness.genome([(gene.low + gene.high) / 2 for gene in fitness.genes])
        (score,) = evolve.compare(middle, game=fitness.game).scores
        rows.append({"lists": fitness.game.lists, "total": score.total})
    return pd.DataFrame(rows)


def guides() -> pd.DataFrame:
    """Each guide looking ahead with each breadth, all from the same opener."""
    guides = {("entropy", 0): "entropy", ("split score", 0): "search"}
    guides |= {key: run.folder for key, run in study("guides").runs.items()}
    rows = []
    for lists, opener in UNSEEN.items():
        game = evolve.load_game(lists)
        for breadth in BREADTHS:
            for (guide, seed), solver in guides.items():
                (score,) = evolve.compare(f"{solver}@{breadth}", game=game, opener=opener).scores
                rows.append((lists, guide, seed, breadth, score.total, score.positions_opened))
    return pd.DataFrame(rows, columns=["lists", "arm", "seed", "breadth", "total", "positions"])
