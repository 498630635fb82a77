"""Routes for reading a study. The page shows what its report does."""

from typing import Any

from fastapi import APIRouter, Response

from evolve.analysis.frames.study_frames import Study
from evolve.analysis.reports.study_report import study_drawings
from evolve.analysis.study_overview import study_lead, study_tables
from evolve.analysis.tables import rows_as_text
from evolve.lab.catalog import Catalog, stamp_of
from evolve.lab.drawing import figure_response
from evolve.lab.wording import encodable
from evolve.runs.folders.study_folder import read_plan, slots


def study_routes(catalog: Catalog) -> APIRouter:
    """Return the routes of a study's card."""
    router = APIRouter()

    @router.get("/studies/{name}")
    def overview(name: str) -> dict[str, Any]:
        study = Study(catalog.study(name))
        tables = []
        for caption, table in study_tables(study).items():
            rows = [list(map(encodable, row)) for row in rows_as_text(table)]
            tables.append({"caption": caption, "columns": list(table.columns), "rows": rows})
        return {
            "lead": study_lead(study),
            "tables": tables,
            "figures": {key: drawing.caption for key, drawing in study_drawings(study).items()},
            "runs": list(catalog.runs_of_study(name)),
        }

    @router.get("/studies/{name}/version")
    def version(name: str) -> dict[str, Any]:
        """A value that changes whenever a run finishes, fails or is extended."""
        folder = catalog.study(name)
        every_slot = slots(folder, read_plan(folder))
        stamps = tuple((stamp_of(slot.folder), slot.error_file.exists()) for slot in every_slot)
        return {"version": str(hash(stamps))}

    @router.get("/studies/{name}/figures/{figure}")
    def figure(name: str, figure: str) -> Response:
        return figure_response(study_drawings(Study(catalog.study(name))), figure)

    return router
