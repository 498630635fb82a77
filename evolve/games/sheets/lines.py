"""Lines of text without their comments, and the words on them."""

import re
from typing import NamedTuple

from evolve.games.sheets.headings import is_heading_of

_QUOTES = "\"'“”\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
_QUOTED = re.compile(rf"[{_QUOTES}]{{1,3}}([^{_QUOTES}]*)[{_QUOTES}]{{1,3}}")
_BETWEEN_WORDS = re.compile(r"[\s,;]+")
SPREADSHEET_ERROR = r"#(?:N/A|[A-Z][A-Z/0]+[!?])"  # such as #DIV/0!
_COMMENT = re.compile(
    r"(?<!\S)//.*|"  # but not that of an address
    rf"(?!{SPREADSHEET_ERROR})"
    r'(?<![,;"])'  # not at the start of a cell, as in: date,# of guesses
    r'#(?!#{0,20}[\d,;|\t"])'  # not a puzzle's number, or the heading of those
    r".*"
)
_COMMENTED_CELLS = re.compile(r"# ?\w+([,;\t]\w+)+")


class Line(NamedTuple):
    """Some text, and the number of the line on which it begins."""

    number: int
    text: str


def content_lines(text: str) -> list[Line]:
    """Return the lines that hold more than a comment."""
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        if number == 1 and _is_commented_header(line):
            line = line.lstrip("# ")
        if "#" in line or "//" in line:
            line = _COMMENT.sub("", line)
        is_hint_for_excel = number == 1 and line.strip('"').startswith("sep=")
        if line.strip() and not is_hint_for_excel:
            lines.append(Line(number, line.strip(" ")))
    return lines


def _is_commented_header(line: str) -> bool:
    """NumPy writes a header as in `# word,year`."""
    if not _COMMENTED_CELLS.fullmatch(line.strip()):
        return False
    return any(is_heading_of("word", cell) for cell in re.findall(r"\w+", line))


def unquoted(text: str) -> str:
    """Remove the quotes around some text. One alone stays, so that 'cause is not CAUSE."""
    found = _QUOTED.fullmatch(text)
    return found[1] if found else text


def words_of(line: str) -> list[str]:
    """Return a line's words, whatever parts or quotes them."""
    line = re.sub(r"#[\d ].*", "", line)  # a cell in a table, but a comment among words
    fields = _BETWEEN_WORDS.split(unquoted(line.strip(" \t,;")))
    return [word for word in map(unquoted, fields) if word]
