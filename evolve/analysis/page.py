"""One self-contained HTML page of tables and figures."""

import base64
from collections.abc import Mapping
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from evolve.analysis.style import Figure, save
from evolve.files import write_atomically

REPORT_FILE = "report.html"
FIGURES_FOLDER = "figures"


def write_page(
    folder: Path,
    *,
    title: str,
    lead: str,
    tables: Mapping[str, pd.DataFrame],
    figures: Mapping[str, Figure],
    listings: Mapping[str, str],
) -> Path:
    """Write each figure as a PNG, and a page that holds them all."""
    images = {
        name: base64.b64encode(save(figure, folder / FIGURES_FOLDER / f"{name}.png")).decode()
        for name, figure in figures.items()
    }
    body = fragment(lead, tables, images)
    page = _template("page.html").render(title=title, body=body, listings=listings)
    write_atomically(folder / REPORT_FILE, page)
    return folder / REPORT_FILE


class Gallery(dict[str, Figure]):
    """Figures by name, all of which a notebook shows."""

    def _repr_html_(self) -> str:
        images = {n: base64.b64encode(f._repr_png_()).decode() for n, f in self.items()}
        return fragment("", {}, images)


def fragment(lead: str, tables: Mapping[str, pd.DataFrame], images: Mapping[str, str]) -> str:
    """Return a sentence, tables and images as HTML, for a page or a notebook."""
    cells = {
        caption: (table.columns, [map(cell_text, row) for row in table.itertuples(index=False)])
        for caption, table in tables.items()
    }
    return _template("fragment.html").render(lead=lead, tables=cells, images=images)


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
