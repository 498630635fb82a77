"""Routes for starting, steering and watching runs."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from evolve.agents.catalog import FAMILIES
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.reports.run_report import run_drawings
from evolve.games.rules import WORDLE
from evolve.lab import new_runs, requests, run_views, side_by_side, wording
from evolve.lab.catalog import Catalog
from evolve.lab.drawing import figure_response
from evolve.lab.run_status import rules_view, status_of
from evolve.lab.supervisor import Supervisor
from evolve.runs.folders.run_folder import slug
from evolve.search.algorithms import ALGORITHMS
from evolve.workflows.one_run import create_run

ArenaWord = Annotated[str | None, Query(max_length=40)]
Number = Annotated[int, Query(ge=0, le=10**9)]
Overlaid = Annotated[list[str], Query(max_length=requests.MAX_OVERLAID)]


def run_routes(catalog: Catalog, supervisor: Supervisor) -> APIRouter:
    """Return the routes of the Lab and Runs views."""
    router = APIRouter()

    @router.get("/catalog")
    def listing() -> dict[str, Any]:
        solvers = [*catalog.solvers()]
        return {
            "experiments": {name: new_runs.settings_of(name) for name in wording.EXPERIMENTS},
            "families": [*FAMILIES],
            "algorithms": [*ALGORITHMS],
            "lists": [*wording.LISTS],
            "unsuited": {lists: new_runs.unsuited_to(lists) for lists in wording.LISTS},
            "runs": [*catalog.runs()],
            "studies": [*catalog.studies()],
            "solvers": solvers,
            "has_room": supervisor.has_room,
            "rules": rules_view(WORDLE),  # of Play, Assistant and Compare
            "descriptions": {
                "experiment": wording.EXPERIMENTS,
                "solver": {name: wording.SOLVERS.get(name, wording.OF_A_RUN) for name in solvers},
                "family": wording.FAMILIES,
                "algorithm": {name: kind.description for name, kind in ALGORITHMS.items()},
                "lists": wording.LISTS,
            },
        }

    @router.get("/runs")
    def rows() -> dict[str, Any]:
        runs = catalog.runs().items()
        return {"runs": [side_by_side.row_of(name, folder, supervisor) for name, folder in runs]}

    @router.get("/overlay")
    @requests.refusable
    def overlay(run: Overlaid) -> dict[str, Any]:
        return side_by_side.overlay({name: catalog.run(name) for name in run})

    @router.post("/runs")
    def start(wanted: requests.NewRun) -> dict[str, Any]:
        with supervisor.lock:
            supervisor.check_room()
            assembly, notices = new_runs.wanted_assembly(wanted)
            folder = create_run(assembly, notices, None, parent=catalog.home)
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
        return status_of(folder, supervisor.activity(folder), since)

    @router.get("/runs/{name}/generations/{number}")
    def generation(name: str, number: int, word: ArenaWord = None) -> dict[str, Any]:
        return run_views.generation(Run(catalog.run(name)), number, word)

    @router.get("/runs/{name}/agents/{agent}")
    @requests.refusable
    def one_agent(name: str, agent: int, latest: Number, word: ArenaWord = None) -> dict[str, Any]:
        return run_views.one_agent(Run(catalog.run(name)), agent, latest, word)

    @router.get("/runs/{name}/figures/{figure}")
    def figure(name: str, figure: str) -> Response:
        return figure_response(run_drawings(Run(catalog.run(name))), figure)

    @router.get("/runs/{name}/champion")
    @requests.refusable
    def champion_texts(name: str) -> dict[str, Any]:
        shown = Run(catalog.run(name)).champion_shown
        return {"texts": {key: text for key, text in shown.items() if isinstance(text, str)}}

    @router.get("/runs/{name}/champion.json")
    def champion(name: str) -> Response:
        text = Run(catalog.run(name)).champion.to_json()
        # Browsers take the second name, which may have any letters.
        named = f"filename*=UTF-8''{quote(slug(name))}-champion.json"
        headers = {"Content-Disposition": f'attachment; filename="champion.json"; {named}'}
        return Response(text, media_type="application/json", headers=headers)

    return router
