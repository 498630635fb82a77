"""One self-contained HTML page of tables and figures."""

import base64
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import jinja2
import numpy as np
import pandas as pd

from evolve.analysis.figures.style import Figure, save
from evolve.files import write_atomically
from evolve.processes import side_by_side

REPORT_FILE = "report.html"
FIGURES_FOLDER = "figures"


class Drawing(NamedTuple):
    """A figure that is yet to be drawn, if there is anything to draw, and a sentence on it."""

    draw: Callable[[], Figure | None]
    caption: str


def write_page(
    folder: Path,
    *,
    title: str,
    lead: str,
    tables: Mapping[str, pd.DataFrame],
    figures: Mapping[str, Drawing],
    listings: Mapping[str, str],
    kind: str = "png",
    threads: int | None = None,
) -> Path:
    """Write each figure as a PNG and as a file of that `kind`, and a page that holds them all."""

    def write(name: str) -> str | None:
        if (figure := figures[name].draw()) is None:
            return None
        if kind != "png":
            save(figure, folder / FIGURES_FOLDER / f"{name}.{kind}")
        return base64.b64encode(save(figure, folder / FIGURES_FOLDER / f"{name}.png")).decode()

    drawn = side_by_side([partial(write, name) for name in figures], threads)
    images = {name: image for name, image in zip(figures, drawn, strict=True) if image}
    body = fragment(lead, tables, images, {name: figures[name].caption for name in images})
    page = _template("page.html").render(title=title, body=body, listings=listings)
    write_atomically(folder / REPORT_FILE, page)
    return folder / REPORT_FILE


class Gallery(dict[str, Figure]):
    """Figures by name, all of which a notebook shows."""

    @classmethod
    def of(cls, drawings: Mapping[str, Drawing]) -> "Gallery":
        """Draw them."""
        return cls({name: figure for name, each in drawings.items() if (figure := each.draw())})

    def _repr_html_(self) -> str:
        images = {n: base64.b64encode(f._repr_png_()).decode() for n, f in self.items()}
        return fragment("", {}, images)


def fragment(
    lead: str,
    tables: Mapping[str, pd.DataFrame],
    images: Mapping[str, str],
    captions: Mapping[str, str] = {},
) -> str:
    """Return a sentence, tables and images as HTML, for a page or a notebook."""
    cells = {
        caption: (table.columns, [map(cell_text, row) for row in table.itertuples(index=False)])
        for caption, table in tables.items()
    }
    return _template("fragment.html").render(
        lead=lead, tables=cells, images=images, captions=captions
    )


def notice_table(notices: list[str]) -> dict[str, pd.DataFrame]:
    """Return a page's table of notices, if there are any."""
    return {"Notices": pd.DataFrame({"notice": notices})} if notices else {}


def _template(name: str) -> jinja2.Template:
    template: jinja2.Template = jinja2.Template(
        Path(__file__).with_name(name).read_text("utf-8"), autoescape=True
    )
    return template


def cell_text(value: object) -> str:
    """Return a value as a table shows it."""
    if isinstance(value, float) and 0 < abs(value) < 0.001:
        return (
            np.format_float_positional(value, 2, fractional=False, trim="-")
            if abs(value) > 1e-7
            else f"{value:.1e}"
        )
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:,.4f}".rstrip("0").rstrip(".")
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)
