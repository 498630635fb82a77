"""One self-contained HTML page of tables and figures."""

import base64
from collections.abc import Mapping
from pathlib import Path

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from evolve.analysis.style import save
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
    template = Path(__file__).with_name("page.html").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True).render(
        title=title,
        lead=lead,
        tables={
            caption: (table.columns, [map(cell_text, row) for row in table.itertuples(index=False)])
            for caption, table in tables.items()
        },
        images=images,
        listings=listings,
    )
    write_atomically(folder / REPORT_FILE, page)
    return folder / REPORT_FILE


def cell_text(value: object) -> str:
    """Return a value as a table shows it."""
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:,.4f}".rstrip("0").rstrip(".")
    return f"{value:,}" if isinstance(value, int) else str(value)
