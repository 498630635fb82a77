"""What a hint says of the words that are left, in any front end."""

from evolve.games.words import Script
from evolve.play.board import Chance
from evolve.play.hints import Hint

_WORDS_SHOWN = 12
_CHANCES_SHOWN = 6


def percent(chance: float | None) -> str:
    """Return a chance, which is never rounded to certainty either way, or "?" if it is unknown."""
    if chance is None:
        return "?"
    if 0 < chance < 0.001:
        return "<0.1%"
    if 0.999 < chance < 1:
        return ">99.9%"
    return f"{chance:.1%}"


def with_chances(words: list[Chance], script: Script) -> str:
    """Return some words, each with its chance."""
    return ", ".join(f"{script.capitals(each.word)} {percent(each.chance)}" for each in words)


def words_left(hint: Hint, script: Script) -> str:
    """Return how many words are left, and the first few."""
    noun = "words" if hint.remaining > 1 else "word"
    where = " on the answer list" if hint.other_words else ""
    count = f"{hint.remaining:,} {noun} left{where} ({hint.bits:.2f} bits)"
    if not hint.clues:
        return f"{count}."
    if hint.likeliest:
        words = with_chances(hint.likeliest[:_CHANCES_SHOWN], script)
        more = ", ..." if hint.remaining > _CHANCES_SHOWN else ""
    else:
        words = script.capitals(" ".join(hint.candidates[:_WORDS_SHOWN]))
        more = " ..." if hint.remaining > _WORDS_SHOWN else ""
    return f"{count}: {words}{more}"
