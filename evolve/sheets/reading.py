"""Opening a file, or data from Python, as a sheet."""

import os
import re
from pathlib import Path

from evolve.errors import EvolveError
from evolve.files import Source, parse_json, read_text
from evolve.sheets.delimited import Length, sheet_of_lines
from evolve.sheets.lines import COMMENT, content_lines
from evolve.sheets.sheet import Sheet
from evolve.sheets.structured import sheet_of_data

_ASSIGNMENT = re.compile(r"[\w .:<>\[\]]{1,200}=\s*[\[({]")
_CODE_COMMENT = re.compile(r"/\*(?s:.*?)\*/|(?:#|//).*")
_LIST_OF_TEXT = re.compile(r"\s*(?:[^=\n]*=\s*)?[\[({]([^][(){}:]*)[\])}];?\s*")


def open_sheet(
    source: Source,
    role: str,
    wanted: str | None,
    length: Length,
    comment: re.Pattern[str] = COMMENT,
) -> Sheet:
    """Return the rows of the `role` that a file or some data plays, such as "answers"."""
    if not isinstance(source, str | os.PathLike):
        return sheet_of_data(source, role, role, wanted)
    path = Path(source)
    text = read_text(path)
    lines = content_lines(text, comment)
    opening = next((line.lstrip() for _, line in lines if not line.startswith("//")), "")
    if opening.startswith(("[", "{")) or _ASSIGNMENT.match(opening):
        bare = re.sub(r"(?m)^[ \t]*(#|//).*$", "", text)
        # A list in a programming language may have other quotes, or a last comma.
        if (found := _LIST_OF_TEXT.fullmatch(_CODE_COMMENT.sub("", bare))) and re.search(
            r"'|,\s*$", found[1]
        ):
            return sheet_of_data(
                re.findall(r"['\"]([^'\"]*)['\"]", found[1]), str(path), role, wanted
            )
        if _ASSIGNMENT.match(opening):
            if not found:
                raise EvolveError(f"{path} looks like source code; keep only the list of words")
            bare = "\n" * bare.count("\n", 0, found.start(1)) + f"[{found[1]}]"
        if len(lines) > 1 and all(re.fullmatch("{.*}", line) for _, line in lines):  # JSON Lines
            bare = "[" + ",\n".join(line for _, line in lines) + "]"
        return sheet_of_data(parse_json(bare, path), str(path), role, wanted)
    return sheet_of_lines(lines, path, wanted, length)
