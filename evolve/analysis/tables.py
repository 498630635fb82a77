"""Tables as text: in CSV files, and in the cells that people read."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evolve.files import write_atomically

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def save_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write a CSV in which no user's text can become a spreadsheet formula."""
    safe = frame.rename(columns=_never_a_formula)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(_never_a_formula)
    write_atomically(path, safe.to_csv(index=False, lineterminator="\n"))


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def records(frame: pd.DataFrame) -> list[Any]:
    """Return a dictionary for each row, in which a missing value is None, as JSON needs."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def rows_as_text(frame: pd.DataFrame) -> list[list[str]]:
    """Return the text of every cell, a row at a time."""
    return [list(map(cell_text, row)) for row in frame.itertuples(index=False)]


def cell_text(value: object) -> str:
    """Return a value as a table shows it. A missing one is blank."""
    if value is None or value is pd.NA:
        return ""
    if isinstance(value, float):
        return _float_text(value)
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    return str(value)


def _float_text(value: float) -> str:
    """Keep four decimals, or two significant digits of a small number such as a p-value."""
    if np.isnan(value):
        return ""
    if value == 0 or abs(value) >= 0.001:
        return f"{value:,.4f}".rstrip("0").rstrip(".")
    if abs(value) > 1e-7:
        return np.format_float_positional(value, 2, fractional=False, trim="-")
    return f"{value:.1e}"
