"""What a hint says of the words that are left, in any front end."""

from evolve.play.board import Chance
from evolve.play.hints import Hint
from evolve.wordle.words import Script

_WORDS_SHOWN, _CHANCES_SHOWN = 12, 6


def percent(chance: float) -> str:
    """Return a chance, which is never rounded to certainty either way."""
    return "<0.1%" if 0 < chance < 0.001 else ">99.9%" if 0.999 < chance < 1 else f"{chance:.1%}"


def with_chances(words: list[Chance], script: Script) -> str:
    """Return some words, each with its chance."""
    return ", ".join(f"{script.capitals(each.word)} {percent(each.chance)}" for each in words)


def words_left(hint: Hint, script: Script) -> str:
    """Return how many words are left, and the first few."""
    count = f"{hint.remaining:,} word{'s' * (hint.remaining > 1)} left"
    count += " on the answer list" * bool(hint.other_words) + f" ({hint.bits:.2f} bits)"
    if not hint.clues:
        return f"{count}."
    if hint.likeliest:
        words = with_chances(hint.likeliest[:_CHANCES_SHOWN], script)
        return f"{count}: {words}" + ", ..." * (hint.remaining > _CHANCES_SHOWN)
    words = script.capitals(" ".join(hint.candidates[:_WORDS_SHOWN]))
    return f"{count}: {words}" + " ..." * (hint.remaining > _WORDS_SHOWN)
