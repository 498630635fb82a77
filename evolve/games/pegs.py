"""Counts as the players of Mastermind, and of Bulls and Cows, write them: BBW, ⚫⚫⚪ or 2A1B."""

import re
from collections import Counter

Counts = tuple[int, int]  # in place, and elsewhere

# What each notation calls a symbol that is in place, and one that is elsewhere.
_NOTATIONS = [
    ("black", "white"),
    ("red", "white"),
    ("b", "w"),
    ("bull", "cow"),
    ("b", "c"),
    ("a", "b"),
    ("strike", "ball"),
    ("s", "b"),
    ("hit", "blow"),
    ("h", "b"),
]
_SHAPES = {
    **dict.fromkeys("⬛◼◾▪■⚫●", "black"),
    **dict.fromkeys("⬜◻◽▫□⚪○◯", "white"),
    **dict.fromkeys("🟥🔴", "red"),
}
_PEG = r"(?>(?:black|white|red|bull|cow|strike|ball|hit|blow)s?|[bcw])"
_NAME = rf"(?>{_PEG}|[ahs])"  # these letters mean something only beside a number
_FORMS = [
    rf"(?P<count>[0-9])(?P<name>{_NAME})",
    rf"(?P<name>{_NAME})(?P<count>[0-9])",
    rf"(?P<name>{_PEG})(?P<count>)",
]
_EMPTY_HOLE = re.compile("[-._]")
_FILLER = re.compile(r"[\s,:\ufe0e\ufe0f]|and")


def peg_readings(text: str) -> set[Counts]:
    """Return all that some text may mean: 2B is 2,0 among black pegs, but 0,2 beside an A."""
    pegs = _count_pegs(text)
    if not pegs:
        return set()
    return {
        (pegs[in_place], pegs[elsewhere])
        for in_place, elsewhere in _NOTATIONS
        if pegs.keys() <= {in_place, elsewhere}
    }


def _count_pegs(text: str) -> Counter[str]:
    """Count the pegs by name. There are none if the text holds anything else."""
    typed = _FILLER.sub("", text.lower())
    typed = typed.translate(str.maketrans(_SHAPES))
    if not re.search("[0-9]", typed):  # in -2W, the dash may be a sign
        typed = _EMPTY_HOLE.sub("", typed)
    pegs: Counter[str] = Counter()
    for form in _FORMS:
        if not re.sub(form, "", typed):
            for found in re.finditer(form, typed):
                singular = found["name"].removesuffix("s") or "s"
                pegs[singular] += int(found["count"] or 1)
    return pegs
