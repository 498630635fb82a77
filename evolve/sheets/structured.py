"""Sheets from JSON, and from lists and dictionaries in Python."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from itertools import zip_longest
from typing import Any

from evolve.errors import EvolveError
from evolve.sheets.sheet import WORD_HEADING, Row, Sheet, column_named


def sheet_of_data(data: Any, source: str, role: str, wanted: str | None) -> Sheet:
    """Take words, pairs, records, a mapping, or an object that holds a list of those."""
    if hasattr(data, "columns"):  # a frame of pandas
        has_own_index = data.index.name or data.index.dtype.kind != "i"
        data = (data.reset_index() if has_own_index else data).to_dict("records")
    if hasattr(data, "keys") and not all(isinstance(key, int) for key in data.keys()):  # noqa: SIM118
        inner = {str(k): v for k, v in data.items() if isinstance(v, list | Mapping)}
        if (
            len(inner) > 1
            and role in ("weights", "history")
            and not {wanted, role, "results"} & {*inner}
        ):
            return sheet_of_data(_records(inner), source, role, wanted)
        if inner:
            key = _inner_key(list(inner), source, role, wanted)
            sheet = sheet_of_data(inner[key], source, role, wanted)
            return replace(sheet, wanted=wanted) if key == wanted else sheet
        data = list(data.items())
    if not isinstance(data, Iterable) or isinstance(data, str | bytes):
        raise EvolveError(f"{source} must be a file or a list, not {data!r:.40}")
    items = list(data)
    places = [f"{source}, item {number}" for number in range(1, len(items) + 1)]
    names: list[str] = []
    if items and all(isinstance(item, Mapping) for item in items):
        names = list(dict.fromkeys(key for item in items for key in item))
        items = [[item.get(name) for name in names] for item in items]
    if items and all(isinstance(item, list | tuple) for item in items):
        rows = [Row(at, list(map(_cell, item))) for at, item in zip(places, items, strict=True)]
        names = list(map(str, names))
        has_wanted = wanted and column_named(wanted, names) is not None
        return Sheet(source, rows, names, True, wanted if has_wanted else None)
    for place, item in zip(places, items, strict=True):
        if not isinstance(item, str):
            raise EvolveError(f"{place}: {item!r:.40} is not a word")
    return Sheet(source, [Row(place, [word]) for place, word in zip(places, items, strict=True)])


def _records(parts: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of an object of columns, or of one that has a record for each word or day."""
    if all(isinstance(part, Mapping) for part in parts.values()) and not any(
        map(WORD_HEADING.fullmatch, list(parts)[:5])
    ):
        return [{"": key, **record} for key, record in parts.items()]
    columns = (part.values() if isinstance(part, Mapping) else part for part in parts.values())
    return [dict(zip(parts, row, strict=True)) for row in zip_longest(*columns)]


def _inner_key(keys: list[str], source: str, role: str, wanted: str | None) -> str:
    for key in (wanted, role, "results", keys[0] if len(keys) == 1 else None):
        if key in keys:
            return str(key)
    raise EvolveError(
        f"{source}: which key holds the {role}, {' or '.join(keys[:5])}? Say so with --column"
    )


def _cell(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None or isinstance(value, list | Mapping) else str(value).strip()
