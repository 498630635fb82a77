"""Turning a solver's figures, which are nested as in JSON, into the flat row of a table."""

import math
from typing import Any

Row = dict[str, Any]


def single_values(row: Row) -> Row:
    """Return the entries that fit in a cell as they are."""
    return {key: value for key, value in row.items() if not isinstance(value, list | dict)}


def estimate_columns(estimate: Row, name: str, prefix: str) -> Row:
    """Return a `mean` under that name, and its `interval` as PREFIX_low and PREFIX_high."""
    low, high = estimate["interval"] or (math.nan, math.nan)
    return {name: estimate["mean"], f"{prefix}_low": low, f"{prefix}_high": high}
