"""Opening a file, or data from Python, as a sheet."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from evolve.errors import EvolveError
from evolve.files import Source, parse_json, read_text
from evolve.games.sheets.layout import sheet_of_lines
from evolve.games.sheets.lines import content_lines
from evolve.games.sheets.sheet import Sheet
from evolve.games.sheets.source_code import is_source_code, only_list
from evolve.games.sheets.structured import sheet_of_data
from evolve.games.sheets.symbols import Spelling, with_words_marked
from evolve.games.sheets.totals import without_total


def open_sheet(source: Source, role: str, wanted: str | None, spelling: Spelling) -> Sheet:
    """Return the rows of a file, or of some data.

    Args:
        source: A path, or what the file would hold.
        role: What it is read as: "answers", "guesses", "weights" or "history".
        wanted: What the user gave as --column.
        spelling: What a word looks like, which helps to tell it from a header or a number.
    """
    has_weights = role == "weights"

    def of_data(data: Any, name: str) -> Sheet:
        sheet = sheet_of_data(data, name, role, wanted)
        rows = with_words_marked(sheet.rows, sheet.names, sheet.wanted, spelling, has_weights)
        return replace(sheet, rows=rows, role=role)

    if not isinstance(source, str | os.PathLike):
        return without_total(of_data(source, role))
    path = Path(source)
    text = read_text(path)
    lines = content_lines(text)
    if lines and lines[0].text.lstrip().startswith(("[", "{")):
        sheet = of_data(_bracketed_data(text, path), str(path))
    elif is_source_code(text):
        words = only_list(text)
        if words is None:
            raise EvolveError(f"{path} looks like source code; keep only the list of words")
        sheet = of_data(words, str(path))
    else:
        sheet = sheet_of_lines(lines, path, wanted, spelling, has_weights)
    return without_total(replace(sheet, role=role))


def _bracketed_data(text: str, path: Path) -> Any:
    """Read JSON, JSON Lines, or a list with other quotes or a last comma."""
    lines = [line.strip() for line in text.split("\n")]
    lines = ["" if line.startswith(("#", "//")) else line for line in lines]
    records = [line.rstrip(",") for line in lines if line]
    if len(records) > 1 and all(line[:1] + line[-1:] == "{}" for line in records):
        return parse_json("[" + ",\n".join(records) + "]", path)
    try:
        return parse_json("\n".join(lines), path)
    except EvolveError:
        words = only_list(text)
        if words is None:
            raise
        return words
