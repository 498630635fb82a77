"""Tables as LaTeX that any engine compiles without a package, whatever the user's names hold."""

import re
import string
import unicodedata
from numbers import Real
from typing import Any

import pandas as pd

from evolve.analysis.tables import cell_text

_LONGEST_ON_A_LINE = 12  # characters of a name; a column with longer ones wraps
_MOST_LINES = 18  # a table cannot break across pages, so a longer one comes in parts
_FOUR_DECIMALS = re.compile(r"-?\d\d?\.\d{4}")
_HEADINGS = {
    "median_difference": "difference",
    "p": "$p$",
    "p_holm": r"$p_\mathrm{Holm}$",
}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi "
    "pi rho sigma tau upsilon phi chi psi omega"
)
_SYMBOLS = {
    **{character: f"\\{character}" for character in "#%&_{}"},
    **{character: f"${character}$" for character in "<>|"},
    # At the start of a row, these would be read as options of the line break before.
    **{character: f"{{{character}}}" for character in "[*"},
    **{
        unicodedata.lookup(f"greek small letter {name.replace('lambda', 'lamda')}"): f"$\\{name}$"
        for name in _GREEK.split()
    },
    "\\": r"\textbackslash{}",
    "$": r"$\$$",  # the dollar of text mode may come from a Type 3 font
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\`{}",
    '"': "''",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
    "\N{LESS-THAN OR EQUAL TO}": r"$\leq$",
    "\N{GREATER-THAN OR EQUAL TO}": r"$\geq$",
    "\N{EN DASH}": "--",
    "\N{EM DASH}": "---",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}
_ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": "`",
    "\N{COMBINING ACUTE ACCENT}": "'",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "^",
    "\N{COMBINING TILDE}": "~",
    "\N{COMBINING DIAERESIS}": '"',
    "\N{COMBINING RING ABOVE}": "r",
    "\N{COMBINING CARON}": "v",
    "\N{COMBINING BREVE}": "u",
    "\N{COMBINING CEDILLA}": "c",
}


def latex_table(frame: pd.DataFrame, caption: str, name: str) -> str:
    """Return a frame as a `table`, with the label tab:NAME.

    The columns `problem` and `at` become headings over their rows.
    """
    if frame.empty:
        return "% This table has no rows.\n"
    body = frame.drop(columns=["problem", "at"], errors="ignore")
    parts: list[list[str]] = [[]]
    above = ""
    rows = zip(*(_cells(body[name]) for name in body.columns), strict=True)
    for heading, row in zip(_row_headings(frame), rows, strict=True):
        if len(parts[-1]) >= _MOST_LINES:
            parts.append([])
            above = ""
        if heading != above:
            above = heading
            parts[-1].append(rf"\multicolumn{{{len(row)}}}{{l}}{{\emph{{{escaped(heading)}}}}} \\")
        parts[-1].append(" & ".join(row) + r" \\")
    tables = [_table(body, parts[0], rf"{escaped(caption)}\label{{tab:{name}}}")]
    tables += [_table(body, lines, f"{escaped(caption)} (continued)") for lines in parts[1:]]
    return "\\clearpage\n".join(tables)  # LaTeX can hold back only a few tables at a time


def _row_headings(frame: pd.DataFrame) -> list[str]:
    headings = []
    for row in frame.to_dict("records"):
        parts = [row["problem"]] if "problem" in row else []
        if "at" in row:
            is_final = pd.isna(row["at"])
            parts.append("at the end" if is_final else f"best fitness by {row['at']:,} evaluations")
        headings.append(": ".join(parts))
    return headings


def _alignment(column: "pd.Series[Any]") -> str:
    if pd.api.types.is_numeric_dtype(column):
        return "r"
    is_long = column.str.len().max() > _LONGEST_ON_A_LINE
    return r"p{0.17\linewidth}" if is_long else "l"


def _table(frame: pd.DataFrame, lines: list[str], caption: str) -> str:
    alignment = "".join(_alignment(frame[name]) for name in frame.columns)
    headings = [_HEADINGS.get(name) or escaped(name.replace("_", " ")) for name in frame.columns]
    whole = [
        r"\begin{table}[htbp]",
        r"\centering\small\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{caption}}}",
        r"\smallskip",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        " & ".join(headings) + r" \\",
        r"\hline",
        *lines,
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(whole) + "\n"


def _cells(column: "pd.Series[Any]") -> list[str]:
    """A column of means or p-values keeps its zeros, to line up. One of totals has none."""
    keeps_zeros = any(_FOUR_DECIMALS.fullmatch(cell_text(value)) for value in column)
    return [_cell(value, keeps_zeros=keeps_zeros) for value in column]


def _cell(value: object, *, keeps_zeros: bool) -> str:
    text = cell_text(value)
    if not isinstance(value, Real):
        return escaped(text)
    if keeps_zeros and isinstance(value, float) and (value == 0 or abs(value) >= 0.001):
        text = f"{value:,.4f}"
    if "e" in text:
        digits, exponent = text.split("e")
        return rf"${digits} \times 10^{{{int(exponent)}}}$"
    return text.replace("-", "$-$")


def escaped(text: str) -> str:
    """Return text as plain ASCII that LaTeX prints as it reads, on one line."""
    one_line = " ".join(unicodedata.normalize("NFKC", text).split())
    pieces: list[str] = []
    for character in one_line:
        is_second_hyphen = character == "-" and pieces[-1:] in (["-"], ["{}-"])
        pieces.append("{}-" if is_second_hyphen else _escaped_character(character))
    return "".join(pieces)


def _escaped_character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character.isascii() and character.isprintable():
        return character
    apart = unicodedata.normalize("NFD", character)
    letter, accent = apart[0], apart[1:]
    if letter in string.ascii_letters and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{letter}}}"
    return f"(U+{ord(character):04X})"  # LaTeX's own fonts lack it, and would stop
