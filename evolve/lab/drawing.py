"""A figure of a report, drawn for one request."""

import threading
from collections.abc import Mapping

from fastapi import Response

from evolve.analysis.figures.charts import Drawing
from evolve.analysis.figures.style import render

_LOCK = threading.Lock()  # matplotlib's style is global


def figure_response(drawings: Mapping[str, Drawing], name: str) -> Response:
    """Return a PNG, or no content if there is nothing to draw."""
    with _LOCK:
        figure = drawings[name].draw() if name in drawings else None
        if figure is None:
            return Response(status_code=204)
        return Response(render(figure, "png"), media_type="image/png")
