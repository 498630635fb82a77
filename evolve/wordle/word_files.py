"""Reading a user's word list, however it was saved."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from evolve.errors import EvolveError
from evolve.files import read_text
from evolve.wordle.words import MAX_LENGTH, MIN_LENGTH, letters_of, normalise

MAX_WORDS = 50_000
_SEPARATORS = re.compile(r"[\s,;]+")
_QUOTES = "\"'“”\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
_HEADING = re.compile(
    r"(word|answer|guess|solution|target|wordle|term|name|text|value)(e?s)?([ _-]?list)?", re.I
)

logger = logging.getLogger(__name__)


class _Entry(NamedTuple):
    place: str
    text: str


def read_words(path: Path, language: str = "en") -> tuple[str, ...]:
    """Return a file's distinct words, normalised and sorted."""
    text = read_text(path)
    lines = content_lines(text)
    if lines and lines[0][1].startswith(("[", "{")):
        return clean_words(_json_items(text, path), str(path), language)
    rows = [_entries(f"{path}, line {number}", content) for number, content in lines]
    if rows and _is_heading(lines[0], rows[1:], path, language):
        logger.warning("%s, line %d: skipped %r as a header", path, *lines[0])
        del rows[0]
    return _checked([entry for row in rows for entry in row], str(path), language)


def content_lines(text: str) -> list[tuple[int, str]]:
    """Return the lines that hold more than a comment, each with its number."""
    return [
        (number, content)
        for number, line in enumerate(text.split("\n"), start=1)
        if (content := line.partition("#")[0].strip(" \t,;"))
        and not (number == 1 and content.startswith("sep="))  # a hint that Excel writes
    ]


def cells_of(line: str) -> list[str]:
    """Return a line's words, whatever parts or quotes them."""
    return [text for field in _SEPARATORS.split(line) if (text := field.strip(_QUOTES))]


def clean_words(words: Iterable[object], source: str, language: str = "en") -> tuple[str, ...]:
    """Return the distinct words of a list in memory, normalised and sorted."""
    entries = []
    for number, word in enumerate(words, start=1):
        if not isinstance(word, str):
            raise EvolveError(f"{source}, item {number}: {word!r:.40} is not a word")
        entries.append(_Entry(f"{source}, item {number}", word))
    return _checked(entries, source, language)


def _json_items(text: str, path: Path) -> list[object]:
    try:
        items = json.loads(re.sub(r"(?m)^[ \t]*#.*$", "", text))
    except json.JSONDecodeError as error:
        raise EvolveError(f"{path}, line {error.lineno}: not valid JSON ({error.msg})") from error
    if not isinstance(items, list):
        raise EvolveError(f"{path}: a JSON word list must be an array of words")
    return items


def _entries(place: str, line: str) -> list[_Entry]:
    return [_Entry(place, text) for text in cells_of(line)]


def _is_heading(
    first: tuple[int, str], rest: list[list[_Entry]], path: Path, language: str
) -> bool:
    number, text = first[0], first[1].strip(_QUOTES)
    if any(len(row) > 1 for row in rest):
        if any(_HEADING.fullmatch(cell.text) for cell in _entries("", text)):
            raise EvolveError(
                f"{path}, line {number}: this may head several columns; "
                "keep only the column of words, or move a word such as GUESS further down"
            )
        return False
    if not rest and not _HEADING.fullmatch(text):
        return False
    usual = Counter(_length(row[0].text, language) for row in rest[:100] if row).most_common(1)
    fits = [length for length, _ in usual] == [_length(text, language)]
    if fits and _HEADING.fullmatch(text):
        raise EvolveError(
            f"{path}, line {number}: {text!r} may be a header or a word; "
            "put # before a header, or move a word further down"
        )
    return not fits and (bool(_HEADING.fullmatch(text)) or path.suffix.lower() == ".csv")


def _length(text: str, language: str) -> int | None:
    try:
        return len(letters_of(normalise(text, language)))
    except EvolveError:
        return None


def _checked(entries: list[_Entry], source: str, language: str) -> tuple[str, ...]:
    found: dict[str, tuple[str, int]] = {}
    for place, text in entries:
        word = normalise(text, language)
        try:
            found.setdefault(word, (place, len(letters_of(word))))
        except EvolveError as error:
            raise EvolveError(f"{place}: {error}") from error
        if len(found) > MAX_WORDS:
            raise EvolveError(f"{source} has more than the limit of {MAX_WORDS:,} words")
    if not found:
        raise EvolveError(f"{source} holds no words")
    usual = Counter(length for _, length in found.values()).most_common(1)[0][0]
    for word, (place, length) in found.items():
        if length != usual:
            raise EvolveError(f"{place}: {word[:40]!r} has {length} letters, the others {usual}")
    if not MIN_LENGTH <= usual <= MAX_LENGTH:
        raise EvolveError(f"{source}: words need {MIN_LENGTH} to {MAX_LENGTH} letters, not {usual}")
    return tuple(sorted(found))
