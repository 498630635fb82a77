"""What the page shows of a stored run."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from evolve.analysis.figures.drift_figures import LABELS, second_measure
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.reports.run_report import run_drawings
from evolve.analysis.run_settings import sentences
from evolve.analysis.run_story import cautions, qualified_verdict
from evolve.errors import EvolveError
from evolve.lab import requests
from evolve.lab.wording import encodable
from evolve.play.arena import arena

_HISTORY_PAGE = 500
_DRAWN_BY_THE_PAGE = ("fitness",)


def progress(run: Run, since: int) -> dict[str, Any]:
    """Return how far a run has come, with its history from generation `since`."""
    figures = {}
    for name, drawing in run_drawings(run).items():
        if name not in _DRAWN_BY_THE_PAGE:
            figures[name] = drawing.caption
    has_champion = "champion" in run.summary
    topics = run.described | {"Seed": str(run.experiment.seed)}
    return {
        "generations": run.generations,
        "history": _records(run.history_between(since, since + _HISTORY_PAGE)),
        "references": run.references,
        "marks": _marks(run),
        "summary": run.summary | {"out": encodable(str(run.folder))},
        "champion": run.champion.provenance if has_champion else None,
        "outcome": " ".join(qualified_verdict(run)) if has_champion else None,
        "settings": dict(zip(topics, sentences(topics, *topics), strict=True)),
        "steps": run.steps,
        "fates": run.fates,
        "has_parents": "lineage" in run.extra_figures,
        "cautions": " ".join(cautions(run)),
        "figures": figures,
    }


def _marks(run: Run) -> dict[str, Any]:
    """Return only those references against which the run's agents can fairly be drawn."""
    where = ", on all words" if run.varying_targets else ""
    unknown = {"fitness": None} if run.entropy_fitness is None else {}
    entropies = [each | unknown | {"label": name + where} for name, each in run.entropies.items()]
    # An agent can beat the optimum on a lucky sample, so it is no bound there.
    optimum = None if run.varying_targets else run.references["optimum"]
    return {"entropies": entropies, "optimum": optimum}


def generation(run: Run, number: int, word: str | None) -> dict[str, Any]:
    """Return the fittest agents of a generation, in order, with their games on one word."""
    measures = run.measures([number])
    best = measures.sort_values("fitness", kind="stable").head(requests.MAX_POPULATION)
    return _agents(run, number, measures, list(best.index), word)


def one_agent(run: Run, agent: int, latest: int, word: str | None) -> dict[str, Any]:
    """Return the same of one agent alone, as it last stood in or before generation `latest`."""
    last = min(latest, run.generations - 1)
    for number in range(last, -1, -1):
        (stored,) = run.read([number])
        ids = [each.id for each in stored.agents]
        if agent in ids:
            return _agents(run, number, run.measures([number]), [ids.index(agent)], word)
    raise EvolveError(f"agent {agent} is in no generation up to {latest}")


def _agents(
    run: Run, number: int, measures: pd.DataFrame, places: Sequence[int], word: str | None
) -> dict[str, Any]:
    """Describe the agents at some places in generation `number`, which has these `measures`."""
    genes = list(run.acting_genes.index)
    agents = run.agents([number]).iloc[list(places)]
    normalised = run.agents([number], normalised=True).loc[agents.index, genes]
    further = measures.filter(["opener", *LABELS]).drop(columns=agents.columns, errors="ignore")
    axis = second_measure(measures)
    return {
        "number": number,
        "population": len(measures),
        "agents": _records(agents.drop(columns=run.genes.index).join(further)),
        "axis": {"measure": axis, "label": LABELS[axis]},
        "gene_names": genes,
        "genes": agents[genes].to_numpy().tolist(),
        "normalised": normalised.to_numpy().round(4).tolist(),
        "turns": run.rules.turns,
        "arena": _arena(run, number, places, word),
    }


@requests.refusable
def _arena(run: Run, number: int, places: Sequence[int], word: str | None) -> dict[str, Any]:
    played = arena(run, number, places, word)
    letters = {}  # for words that the page could not split into tiles by itself
    for rows in played.boards:
        for guess, _ in rows:
            if not guess.isascii():
                letters[guess] = run.script.letters(guess)
    return played._asdict() | {"letters": letters, "feedback": run.rules.feedback}


def _records(frame: pd.DataFrame) -> Any:
    return json.loads(frame.to_json(orient="records"))  # NaN becomes null
