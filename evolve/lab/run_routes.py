"""Routes for starting, steering and watching runs."""

import threading
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from evolve.analysis.figures.style import render
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.reports.run_report import run_drawings
from evolve.errors import DamageError, EvolveError, unknown
from evolve.lab import requests, run_views, wording
from evolve.lab.catalog import Catalog
from evolve.lab.supervisor import Activity, Supervisor
from evolve.representations import FAMILIES
from evolve.runs.folders.run_folder import EXPERIMENT_FILE
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import load_experiment
from evolve.search.algorithms import ALGORITHMS
from evolve.wordle.game import LISTS, LIVE
from evolve.wordle.rules import WORDLE, Rules
from evolve.workflows.one_run import create_run, prepare

ArenaWord = Annotated[str | None, Query(max_length=40)]
Number = Annotated[int, Query(ge=0, le=10**9)]


def run_routes(catalog: Catalog, supervisor: Supervisor) -> APIRouter:
    """Return the routes of the Lab view."""
    router = APIRouter()
    drawing_lock = threading.Lock()  # matplotlib's style is global

    @router.get("/catalog")
    def listing() -> dict[str, Any]:
        solvers = [*catalog.solvers()]
        return {
            "families": [*FAMILIES],
            "algorithms": [*ALGORITHMS],
            "runs": [*catalog.runs()],
            "solvers": solvers,
            "rules": _rules(WORDLE),  # of the games that the page offers
            "descriptions": {
                "solver": {name: wording.SOLVERS.get(name, wording.OF_A_RUN) for name in solvers},
                "family": wording.FAMILIES,
                "algorithm": {name: kind.description for name, kind in ALGORITHMS.items()},
            },
        }

    @router.post("/runs")
    def start(wanted: requests.NewRun) -> dict[str, Any]:
        if wanted.family not in FAMILIES:
            raise EvolveError(unknown("family", wanted.family, FAMILIES))
        if wanted.algorithm not in ALGORITHMS:
            raise EvolveError(unknown("algorithm", wanted.algorithm, ALGORITHMS))
        settings = wanted.model_dump(exclude={"pace"}) | {"name": wanted.family}
        settings["boss"] = None if wanted.boss is None else float(wanted.boss)
        changed = wanted.model_dump(exclude_defaults=True)
        with supervisor.lock:
            supervisor.check_room()
            problem, notices = prepare("classic", settings, None, user_keys=changed)
            folder = create_run(problem, notices, None, parent=catalog.home)
            supervisor.start(folder, wanted.pace)
        return {"name": folder.name, "notices": notices}

    @router.post("/runs/{name}/control")
    def control(name: str, order: requests.Control) -> dict[str, Any]:
        folder = catalog.run(name)
        if order.action in ("resume", "step"):
            supervisor.start(folder, order.pace, one_step=order.action == "step")
        else:
            supervisor.steer(folder, order.pace, stop=order.action == "pause")
        return {}

    @router.get("/runs/{name}")
    def status(name: str, since: Number = 0) -> dict[str, Any]:
        folder = catalog.run(name)
        return _status(folder, supervisor.activity(folder), since)

    @router.get("/runs/{name}/generations/{number}")
    def generation(name: str, number: int, word: ArenaWord = None) -> dict[str, Any]:
        return run_views.generation(Run(catalog.run(name)), number, word)

    @router.get("/runs/{name}/agents/{agent}")
    @requests.refusable
    def one_agent(name: str, agent: int, latest: Number, word: ArenaWord = None) -> dict[str, Any]:
        return run_views.one_agent(Run(catalog.run(name)), agent, latest, word)

    @router.get("/runs/{name}/figures/{figure}")
    def figure(name: str, figure: str) -> Response:
        drawings = run_drawings(Run(catalog.run(name)))
        with drawing_lock:
            drawn = drawings[figure].draw() if figure in drawings else None
            if drawn:
                return Response(render(drawn, "png"), media_type="image/png")
        return Response(status_code=204)

    @router.get("/runs/{name}/champion")
    @requests.refusable
    def champion_texts(name: str) -> dict[str, Any]:
        shown = Run(catalog.run(name)).champion_shown
        return {"texts": {key: text for key, text in shown.items() if isinstance(text, str)}}

    @router.get("/runs/{name}/champion.json")
    def champion(name: str) -> Response:
        text = Run(catalog.run(name)).champion.to_json()
        headers = {"Content-Disposition": 'attachment; filename="champion.json"'}
        return Response(text, media_type="application/json", headers=headers)

    return router


def _status(folder: Path, activity: Activity, since: int) -> dict[str, Any]:
    """Return as much of a run's settings and progress as can be read, and its state."""
    status: dict[str, Any] = {
        # Tells the page when a run has been made again under the same name.
        "identity": str((folder / EXPERIMENT_FILE).stat().st_mtime_ns),
        "state": activity.state or "paused",
        "error": activity.error,
        "generations": 0,
        "history": [],
    }
    experiment = None
    try:
        experiment = load_experiment(folder / EXPERIMENT_FILE, {})
        status |= _settings(experiment)
        run = Run(folder)
        status |= run_views.progress(run, since)
    except EvolveError as unreadable:
        if activity.state:  # a worker is still warming up, and has stored nothing yet
            return status
        if experiment is None or isinstance(unreadable, DamageError):
            return status | {"state": "damaged", "error": str(unreadable)}
        return status | {"error": activity.error or str(unreadable)}
    if run.finished:
        status["state"] = "finished"
    return status


def _rules(rules: Rules) -> dict[str, Any]:
    return {"turns": rules.turns, "loss_sentence": rules.loss_sentence}


def _settings(experiment: Experiment) -> dict[str, Any]:
    """What the page says of a run's settings, and the nearest game that Play offers."""
    lists = experiment.lists or "original"
    is_offered = lists in (*LISTS, LIVE)
    race = {"lists": lists if is_offered else "original", "hard": experiment.hard, "mode": "random"}
    if experiment.boss is not None:
        race |= {"mode": "boss", "exponent": f"{experiment.boss:g}"}
    return {
        "planned": experiment.generations,
        "description": wording.setup(experiment),
        "game": wording.game(experiment),
        "rules": _rules(experiment.rules),
        "sampled": bool(experiment.sample),
        "race": race,
        "own_lists": bool(experiment.answers or experiment.guesses) or not is_offered,
    }
