"""What counts as a word and as a letter, in any alphabet."""

import unicodedata

from evolve.errors import EvolveError

MIN_LENGTH = 4
MAX_LENGTH = 8
_DOTLESS_I_LANGUAGES = ("tr", "az")


def normalise(text: str, language: str = "en") -> str:
    """Return the one spelling of a word: trimmed, lower case and composed."""
    if text.isascii() and language not in _DOTLESS_I_LANGUAGES:
        return text.strip().lower()
    word = unicodedata.normalize("NFKC", text).replace("\u200b", "").strip().replace("İ", "i")
    if language in _DOTLESS_I_LANGUAGES:
        word = word.replace("I", "\N{LATIN SMALL LETTER DOTLESS I}")
    # Greek's final sigma is a way of writing sigma, not another tile.
    word = word.lower().replace("ς", "\N{GREEK SMALL LETTER SIGMA}")
    return unicodedata.normalize("NFC", word)


def letters_of(word: str) -> list[str]:
    """Split a normalised word into tiles. A combining mark stays with its letter."""
    if word.isalpha():
        return list(word)
    letters: list[str] = []
    for character in word:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        elif character.isalpha():
            letters.append(character)
        else:
            raise EvolveError(f"{word[:40]!r} is not a word: {character!r} is not a letter")
    return letters


def capitals(word: str) -> str:
    """Return a word for display, leaving letters such as ß whose capital takes two tiles."""
    return "".join(letter.upper() if len(letter.upper()) == 1 else letter for letter in word)
