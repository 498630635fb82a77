"""Opening a file, or data from Python, as a sheet."""

import os
from pathlib import Path
from typing import Any

from evolve.errors import EvolveError
from evolve.files import Source, parse_json, read_text
from evolve.sheets.header import CountLetters
from evolve.sheets.layout import sheet_of_lines
from evolve.sheets.lines import content_lines
from evolve.sheets.sheet import Sheet
from evolve.sheets.source_code import is_source_code, only_list
from evolve.sheets.structured import sheet_of_data
from evolve.sheets.totals import without_total


def open_sheet(
    source: Source, role: str, wanted: str | None, count_letters: CountLetters, length: int | None
) -> Sheet:
    """Return the rows of a file, or of some data.

    Args:
        source: A path, or what the file would hold.
        role: What it is read as: "answers", "guesses", "weights" or "history".
        wanted, length: What the user gave as --column and --length.
        count_letters: Gives the length of a word, which helps to tell a header from data.
    """
    if not isinstance(source, str | os.PathLike):
        return without_total(sheet_of_data(source, role, role, wanted))
    path = Path(source)
    text = read_text(path)
    lines = content_lines(text)
    if lines and lines[0].text.lstrip().startswith(("[", "{")):
        sheet = sheet_of_data(_bracketed_data(text, path), str(path), role, wanted)
    elif is_source_code(text):
        words = only_list(text)
        if words is None:
            raise EvolveError(f"{path} looks like source code; keep only the list of words")
        sheet = sheet_of_data(words, str(path), role, wanted)
    else:
        sheet = sheet_of_lines(lines, path, wanted, count_letters, length)
    return without_total(sheet)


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
