"""Tables as files."""

from pathlib import Path

import pandas as pd

from evolve.files import write_atomically

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def save_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write a CSV in which no user's text can become a spreadsheet formula."""
    safe = frame.rename(columns=_as_text)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(_as_text)
    write_atomically(path, safe.to_csv(index=False, lineterminator="\n"))


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
