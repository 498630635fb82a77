"""Routes for starting, steering and watching runs."""

import json
from typing import Annotated, Any

import pandas as pd
from fastapi import APIRouter, Query, Response

from evolve.analysis.run_frames import Run
from evolve.errors import EvolveError, unknown
from evolve.lab import requests
from evolve.lab.catalog import Catalog
from evolve.lab.supervisor import Supervisor
from evolve.play.arena import arena
from evolve.representations import FAMILIES
from evolve.runs.experiment_sources import load_experiment
from evolve.runs.run_folder import EXPERIMENT_FILE
from evolve.workflows.one_run import create_run, prepare

_HISTORY_PAGE = 500


def run_routes(catalog: Catalog, supervisor: Supervisor) -> APIRouter:
    """Return the routes of the Lab view."""
    router = APIRouter()

    @router.get("/catalog")
    def listing() -> dict[str, list[str]]:
        return {"families": [*FAMILIES], "runs": [*catalog.runs()], "solvers": [*catalog.solvers()]}

    @router.post("/runs")
    def start(wanted: requests.NewRun) -> dict[str, str]:
        if wanted.family not in FAMILIES:
            raise EvolveError(unknown("family", wanted.family, FAMILIES))
        settings = wanted.model_dump(exclude={"pace"}) | {"name": wanted.family}
        settings["boss"] = None if wanted.boss is None else float(wanted.boss)
        with supervisor.lock:
            supervisor.check_room()
            folder = create_run(prepare("classic", settings, None), None, parent=catalog.home)
            supervisor.start(folder, wanted.pace)
        return {"name": folder.name}

    @router.post("/runs/{name}/control")
    def control(name: str, order: requests.Control) -> dict[str, Any]:
        folder = catalog.run(name)
        if order.action in ("resume", "step"):
            supervisor.start(folder, order.pace, one_step=order.action == "step")
        else:
            supervisor.steer(folder, order.pace, stop=order.action == "pause")
        return {}

    @router.get("/runs/{name}")
    def status(name: str, since: Annotated[int, Query(ge=0, le=10**9)] = 0) -> dict[str, Any]:
        folder = catalog.run(name)
        activity, error = supervisor.activity(folder)
        experiment = load_experiment(folder / EXPERIMENT_FILE, {})
        found: dict[str, Any] = {
            "state": activity or "paused",
            "error": error,
            "planned": experiment.generations,
            "description": f"{experiment.family}, {experiment.population} agents, "
            f"seed {experiment.seed}" + ", hard mode" * experiment.hard,
            "generations": 0,
            "history": [],
        }
        try:
            run = Run(folder)
        except EvolveError as unreadable:  # normal while a worker is still warming up
            return found | {"error": error or (None if activity else str(unreadable))}
        return found | {
            "state": "finished" if run.finished else found["state"],
            "generations": run.generations,
            "history": _records(run.history_between(since, since + _HISTORY_PAGE)),
            "references": run.references,
            "summary": run.summary,
        }

    @router.get("/runs/{name}/generations/{number}")
    def generation(
        name: str, number: int, word: Annotated[str | None, Query(max_length=40)] = None
    ) -> dict[str, Any]:
        return _generation(Run(catalog.run(name)), number, word)

    @router.get("/runs/{name}/champion.json")
    def champion(name: str) -> Response:
        text = Run(catalog.run(name)).champion.to_json()
        headers = {"Content-Disposition": 'attachment; filename="champion.json"'}
        return Response(text, media_type="application/json", headers=headers)

    return router


def _generation(run: Run, number: int, word: str | None) -> dict[str, Any]:
    """The fittest agents of a generation, in order, with their games on one word."""
    genes, everyone = list(run.genes.index), run.agents([number])
    agents = everyone.sort_values("fitness", kind="stable").head(requests.MAX_POPULATION)
    normalised = run.agents([number], normalised=True).loc[agents.index, genes]

    @requests.refusable
    def games() -> dict[str, Any]:
        played, boards = arena(run, number, list(agents.index), word)
        return {"word": played, "boards": boards}

    return {
        "number": number,
        "population": len(everyone),
        "agents": _records(agents.drop(columns=genes)),
        "gene_names": genes,
        "genes": agents[genes].to_numpy().tolist(),
        "normalised": normalised.to_numpy().round(4).tolist(),
        "arena": games(),
    }


def _records(frame: pd.DataFrame) -> Any:
    return json.loads(frame.to_json(orient="records"))  # NaN becomes null
