"""Sheets from JSON, and from lists, dictionaries and frames in Python."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import zip_longest
from typing import Any

from evolve.errors import EvolveError
from evolve.games.sheets.cells import Row, kind_of
from evolve.games.sheets.headings import is_heading, is_heading_of
from evolve.games.sheets.sheet import Sheet, column_named
from evolve.notices import notify

# Keys that do not say that what they hold is something else, as `excluded` would.
_PLAIN_KEYS = ("data", "list", "items", "rows", "records", "puzzles", "games", "history", "used")


def sheet_of_data(data: Any, source: str, role: str, wanted: str | None) -> Sheet:
    """Take words, pairs, records, a mapping, or an object that holds one of those."""
    if hasattr(data, "columns"):  # a frame of pandas
        has_own_index = data.index.name or data.index.dtype.kind != "i"
        data = (data.reset_index() if has_own_index else data).to_dict("records")
    if hasattr(data, "keys"):
        keys = list(data.keys())
        if not all(isinstance(key, int) for key in keys):  # else a series of words
            return _sheet_of_mapping(list(data.items()), source, role, wanted)
    if not isinstance(data, Iterable) or isinstance(data, str | bytes):
        raise EvolveError(f"{source} must be a file or a list, not {data!r:.40}")
    return _sheet_of_items(list(data), source, wanted)


def _sheet_of_mapping(
    pairs: list[tuple[Any, Any]], source: str, role: str, wanted: str | None
) -> Sheet:
    parts = {str(key): value for key, value in pairs if isinstance(value, list | Mapping)}
    if not parts:
        return _sheet_of_items(pairs, source, wanted)
    if all(kind_of(_cell(key)) == "date" for key, _ in pairs) and wanted not in parts:
        return _sheet_of_items(_records_of_days(pairs), source, wanted)
    if others := [str(key) for key, _ in pairs if str(key) not in parts]:
        notify("%s: left out the keys that hold no list: %s", source, ", ".join(others[:5]))
    key = next((key for key in (wanted, role, "results") if key in parts), None)
    if key is None and len(parts) == 1:
        key = next((key for key in parts if key.lower() in _PLAIN_KEYS or is_heading(key)), None)
    if key is not None and key == wanted:
        inner = sheet_of_data(parts[key], source, role, None if key.isdigit() else key)
        return replace(inner, wanted=wanted)
    if key is not None:
        return sheet_of_data(parts[key], source, role, wanted)
    if role in ("weights", "history") and len(parts) > 1:
        return _sheet_of_items(_records(parts), source, wanted)
    choices = " or ".join(list(parts)[:5])
    raise EvolveError(f"{source}: which key holds the {role}, {choices}? Say so with --column")


def _records_of_days(pairs: list[tuple[Any, Any]]) -> list[dict[str, Any]]:
    """Return the rows of an object in which a day has a word, a record, or a list of either."""
    records = []
    for day, value in pairs:
        for entry in value if isinstance(value, list) and value else [value]:
            fields = entry if isinstance(entry, Mapping) else {"word": entry}
            records.append({"": day, **fields})
    return records


def _records(parts: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of an object of columns, or of one that has a record for each word."""
    names_columns = any(is_heading_of("word", key) for key in list(parts)[:5])
    if not names_columns and all(isinstance(part, Mapping) for part in parts.values()):
        return [{"": key, **record} for key, record in parts.items()]
    columns = (part.values() if isinstance(part, Mapping) else part for part in parts.values())
    return [dict(zip(parts, row, strict=True)) for row in zip_longest(*columns)]


def _sheet_of_items(items: Sequence[Any], source: str, wanted: str | None) -> Sheet:
    places = [f"{source}, item {number}" for number in range(1, len(items) + 1)]
    names: Sequence[str] = ()
    if items and all(isinstance(item, Mapping) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        names = [str(key).strip() for key in keys]
        items = [[item.get(key) for key in keys] for item in items]
    if not (items and all(isinstance(item, list | tuple) for item in items)):
        return _sheet_of_words(items, places, source)
    rows = [Row(place, list(map(_cell, item))) for place, item in zip(places, items, strict=True)]
    starts_unlike_the_rest = len(rows) > 1 and rows[1].figures() and not rows[0].figures()
    if not names and starts_unlike_the_rest and any(map(is_heading, rows[0].cells)):
        names = rows.pop(0).cells
    chosen = column_named(wanted, names)
    return Sheet(source, rows, names, True, None if chosen is None else wanted, chosen)


def _sheet_of_words(items: Sequence[Any], places: list[str], source: str) -> Sheet:
    rows = []
    for place, item in zip(places, items, strict=True):
        if not isinstance(item, str) and type(item) is not int:  # 1123 may be a code
            raise EvolveError(f"{place}: {item!r:.40} is not a word")
        rows.append(Row(place, [str(item)]))
    return Sheet(source, rows)


def _cell(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    if value is None or isinstance(value, list | Mapping):
        return ""
    return str(value).strip()
