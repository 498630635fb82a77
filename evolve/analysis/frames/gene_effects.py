"""Which of a run's genes matter most to its champion, and what became of them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from evolve.agents.genomes.aspects import meaning_of_gene
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.size_curves import size_curves, without_sizes
from evolve.analysis.run_settings import fitness_is_mean
from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.runs.building.assembly import Assembly

MOST_GENES = 16  # that get a panel and a sentence each
_MOST_GROUPS = 64
_ENDS = ("low", "high")
_SEEN = 0.0005  # the least rise that shows in three decimals
_MOVED = 0.05  # of a gene's range, or of the weights


def single_genes(run: Run) -> list[str]:
    """Return the acting genes that are not points of a curve."""
    names = list(run.acting_genes.index)
    return without_sizes(names, size_curves(run.experiment.family, names))


@lru_cache(maxsize=2)
def shown_genes(run: Run) -> list[str]:
    """Return those of them that matter most or, if the champion cannot be played, the first."""
    names = single_genes(run)
    assembly = _playable(run) if len(names) > MOST_GENES else None
    return _mattering_most(run, assembly, names) if assembly else names[:MOST_GENES]


def _mattering_most(run: Run, assembly: Assembly, names: list[str]) -> list[str]:
    """To play few genomes, move the genes in groups, and split only the groups that matter."""
    groups = [group.tolist() for group in np.array_split(names, min(len(names), _MOST_GROUPS))]
    effects = np.abs(_changes_at_ends(run, assembly, groups)).max(axis=1)
    count = np.clip(np.count_nonzero(effects), 1, MOST_GENES)
    places = sorted(np.argsort(-effects, kind="stable")[:count])
    kept = [name for place in places for name in groups[place]]
    return kept if len(groups) == len(names) else _mattering_most(run, assembly, kept)


def selection_note(run: Run) -> str:
    """Say which genes are shown, if not all are."""
    count = len(single_genes(run))
    if count <= MOST_GENES:
        return ""
    if not _playable(run):
        return f"These are the first {MOST_GENES} of {count:,} genes."
    return f"Of {count:,} genes, these matter most to the champion."


def gene_sentences(run: Run) -> list[str]:
    """Say where each shown gene went in the population, and how much it matters to the champion."""
    free = run.genes.query("low < high").index
    names = [name for name in shown_genes(run) if name in free and name in run.champion.genes]
    if not names:
        return []
    ends = run.agents({0, run.generations - 1}, normalised=True)
    medians = ends.groupby("generation")[names].median()
    moves = [_move(run, name, medians[name].iloc[0], medians[name].iloc[-1]) for name in names]
    assembly = _playable(run)
    if not assembly:
        return [f"{name} {move}." for name, move in zip(names, moves, strict=True)]
    meanings = {gene.name: meaning_of_gene(gene) for gene in assembly.representation.genes}
    changes = _changes_at_ends(run, assembly, [[name] for name in names])
    sentences = []
    for name, move, at_ends in zip(names, moves, changes, strict=True):
        subject = f"{name} ({meanings[name]})" if meanings.get(name) else name
        sentences.append(f"{subject} {move}. {_effect(run, name, at_ends)}")
    return sentences


def _move(run: Run, name: str, first: float, last: float) -> str:
    low, high, phase = run.genes.loc[name].to_numpy(np.float64)
    if np.isnan(phase):  # it is no weight
        start, end, scale = f"{first:.3g}", f"{last:.3g}", high - low
    else:
        start, end, scale = f"{first:z.0%}", f"{last:z.0%} of the weights", 1
    if abs(last - first) < _MOVED * scale:
        return f"began and ended near {end}"
    return f"{'rose' if last > first else 'fell'} from {start} to {end}"


def _effect(run: Run, name: str, at_ends: Floats) -> str:
    rise = at_ends.max()
    if rise < _SEEN:
        return "The champion plays no worse at either end of its range."
    end = _ENDS[at_ends.argmax()]
    place = f"{run.genes[end][name]:g}, the {end} end of its range"
    if fitness_is_mean(run.experiment):
        return f"At {place}, the champion would need {rise:.3f} more guesses a game."
    return f"At {place}, the champion's fitness would be {rise:.3f} worse."


@lru_cache(maxsize=2)
def _playable(run: Run) -> Assembly | None:
    try:
        return run.assembly() if "champion" in run.summary else None
    except EvolveError:  # the figure of sensitivity says why
        return None


def _changes_at_ends(run: Run, assembly: Assembly, groups: Sequence[Sequence[str]]) -> Floats:
    """Return the change in the champion's fitness, by group of genes and end of their ranges."""
    own = run.champion.genes
    ends = [run.genes[end].to_dict() for end in _ENDS]
    variants = [
        own | {name: values[name] for name in group if name in own}
        for group in groups
        for values in ends
    ]
    genomes = [assembly.representation.read(genes) for genes in (own, *variants)]
    fitnesses = assembly.objective.fitnesses(genomes)
    return np.reshape(fitnesses[1:] - fitnesses[0], (len(groups), len(_ENDS)))
