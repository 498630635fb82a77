"""Counts and lists, as a sentence has them."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """Return words such as "1 elite" or "8 elites"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Iterable[object]) -> str:
    """Return words such as "a, b and c"."""
    words = list(map(str, items))
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"
