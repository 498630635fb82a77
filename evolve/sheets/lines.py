"""Lines of text, and the words on them."""

import re

SEPARATORS = re.compile(r"[\s,;]+")
QUOTES = "\"'“”\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
COMMENT = re.compile("#.*")


def content_lines(text: str, comment: re.Pattern[str] = COMMENT) -> list[tuple[int, str]]:
    """Return the distinct lines that hold more than a comment, each with its first number."""
    lines = text.split("\n")
    first_at = dict(zip(reversed(lines), range(len(lines), 0, -1), strict=True))
    return [
        (number, content)
        for number in sorted(first_at.values())
        if (content := comment.sub("", lines[number - 1]).strip(" ").rstrip(" \t,;"))
        and content.strip(f"{QUOTES} \t,;")
        and not (number == 1 and content.startswith("sep="))  # a hint that Excel writes
    ]


def words_of(line: str) -> list[str]:
    """Return a line's words, whatever parts or quotes them."""
    return [text for field in SEPARATORS.split(line) if (text := field.strip(QUOTES))]
