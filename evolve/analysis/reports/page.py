"""One self-contained HTML page of tables and figures."""

import base64
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from evolve.analysis.figures.charts import Drawing
from evolve.analysis.figures.style import Figure, save
from evolve.analysis.fragments import Tables, fill_template, fragment
from evolve.analysis.reports.files import FIGURES_FOLDER, REPORT_FILE
from evolve.files import write_atomically
from evolve.processes import side_by_side


def write_page(
    folder: Path,
    *,
    title: str,
    lead: str,
    tables: Tables,
    figures: Mapping[str, Drawing],
    methods: Sequence[str],
    listings: Mapping[str, str],
    kind: str = "png",
    threads: int | None = None,
) -> Path:
    """Write each figure as a PNG and as a file of that `kind`, and a page that holds them all.

    The page has the `lead` paragraph, the tables, the figures, the paragraphs of `methods`, and
    last the `listings`: plain texts by heading.
    """
    jobs = [
        partial(_write_figure, drawing, folder / FIGURES_FOLDER, name, kind)
        for name, drawing in figures.items()
    ]
    pngs = side_by_side(jobs, threads)
    images = {name: _base64(png) for name, png in zip(figures, pngs, strict=True) if png}
    captions = {name: figures[name].caption for name in images}
    body = fragment(lead, tables, images, captions)
    template = Path(__file__).with_name("page.html")
    page = fill_template(template, title=title, body=body, methods=methods, listings=listings)
    write_atomically(folder / REPORT_FILE, page)
    return folder / REPORT_FILE


def _write_figure(drawing: Drawing, folder: Path, name: str, kind: str) -> bytes | None:
    """Draw and save a figure, and return its PNG, unless there is nothing to draw."""
    figure = drawing.draw()
    if figure is None:
        return None
    if kind != "png":
        save(figure, folder / f"{name}.{kind}")
    return save(figure, folder / f"{name}.png")


class Gallery(dict[str, Figure]):
    """Figures by name, all of which a notebook shows."""

    @classmethod
    def of(cls, drawings: Mapping[str, Drawing]) -> "Gallery":
        """Draw each, and leave out those that have nothing to show."""
        figures = {name: drawing.draw() for name, drawing in drawings.items()}
        return cls({name: figure for name, figure in figures.items() if figure is not None})

    def _repr_html_(self) -> str:
        images = {name: _base64(figure._repr_png_()) for name, figure in self.items()}
        return fragment("", {}, images)


def _base64(png: bytes) -> str:
    return base64.b64encode(png).decode()
