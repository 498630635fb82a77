"""Text, tables and images as a fragment of HTML, for a notebook or for the body of a page."""

from collections.abc import Mapping
from pathlib import Path

import jinja2
import pandas as pd

from evolve.analysis.tables import rows_as_text

Tables = dict[str, pd.DataFrame]  # by caption


def fragment(
    lead: str, tables: Tables, images: Mapping[str, str] = {}, captions: Mapping[str, str] = {}
) -> str:
    """Return an opening paragraph, tables, and images, which are PNGs in base 64, by name."""
    cells = {caption: (table.columns, rows_as_text(table)) for caption, table in tables.items()}
    template = Path(__file__).with_name("fragment.html")
    return fill_template(template, lead=lead, tables=cells, images=images, captions=captions)


def fill_template(path: Path, **values: object) -> str:
    """Return a Jinja template's HTML, with the values escaped."""
    template: jinja2.Template = jinja2.Template(path.read_text("utf-8"), autoescape=True)
    return template.render(**values)


def notice_table(notices: list[str]) -> Tables:
    """Return a table of notices, if there are any."""
    return {"Notices": pd.DataFrame({"notice": notices})} if notices else {}
