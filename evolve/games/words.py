"""What counts as a word and as a letter, in any alphabet."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from evolve.errors import EvolveError

MIN_LENGTH = 4
MAX_LENGTH = 8
MAX_WORDS = 50_000

_DOTLESS_I = "\N{LATIN SMALL LETTER DOTLESS I}"
_SIGMA = "\N{GREEK SMALL LETTER SIGMA}"
_FINAL_FORMS = str.maketrans("ςךםןףץ", f"{_SIGMA}כמנפצ")
_NOT_JAMO = re.compile(r"[^\u3131-\u318e]+")  # Korean letters as they are typed, one to a tile
# The marks on Latin and Greek letters, on Cyrillic E, and Hebrew's and Arabic's vowel points.
_ACCENTS = re.compile(
    r"(?<=[a-z\u00df-\u02af\u0370-\u03ff\u0435])[\u0300-\u036f]+|[\u0591-\u05c7\u064b-\u0652]"
)
_COMPOSING_MARK = r"[\u0300-\u036f\u3099\u309a]"


@dataclass(frozen=True)
class Script:
    """How a game's words are written, and which marks make another letter."""

    language: str = "en"
    ignore_accents: bool = False
    symbols: str = ""  # each is one tile, whether or not it is a letter

    @property
    def signs(self) -> str:
        """Those of the symbols that are no letters, such as digits."""
        return "".join(symbol for symbol in self.symbols if not symbol.isalpha())

    def normalise(self, text: str) -> str:
        """Return the one spelling of a word: trimmed, lower case and composed."""
        has_dotless_i = self._language_is("tr", "az")
        if text.isascii() and not has_dotless_i:
            return text.strip().lower()
        word = self._between_symbols(self._in_plain_forms, text)
        word = word.replace("\u200b", "").strip().replace("İ", "i")
        if has_dotless_i:
            word = word.replace("I", _DOTLESS_I)
        word = word.lower().replace("ς", _SIGMA)
        if word.endswith(_SIGMA):
            word = word[:-1] + "ς"
        return self._between_symbols(partial(unicodedata.normalize, "NFC"), word)

    def _in_plain_forms(self, text: str) -> str:
        return _NOT_JAMO.sub(lambda part: unicodedata.normalize("NFKC", part[0]), text)

    def _between_symbols(self, change: Callable[[str], str], text: str) -> str:
        """Change all of some text but its symbols, which Unicode might split or join."""
        if self._kept_symbol is None:
            return change(text)
        parts = self._kept_symbol.split(text)  # every second part is a symbol
        parts[::2] = map(change, parts[::2])
        return "".join(parts)

    @cached_property
    def _kept_symbol(self) -> re.Pattern[str] | None:
        """Matches a symbol in either case, unless an accent follows that makes it another."""
        both_cases = self.symbols + self.symbols.upper()
        kept = "".join(symbol for symbol in both_cases if not symbol.isascii())
        return re.compile(f"([{kept}])(?!{_COMPOSING_MARK})") if kept else None

    def folded(self, text: str) -> str:
        """Return normalised text with one way of writing each tile.

        A letter's final form becomes its usual one. If accents are ignored, "café" becomes "cafe".
        """
        if text.isascii():
            return text
        if self.ignore_accents:
            text = self._between_symbols(self._without_accents, text)
        return text.translate(_FINAL_FORMS)

    def _without_accents(self, text: str) -> str:
        # In Spanish, ñ is a letter of its own, and not an n with an accent.
        parts = text.split("ñ") if self._language_is("es") else [text]
        bare = (_ACCENTS.sub("", unicodedata.normalize("NFD", part)) for part in parts)
        return unicodedata.normalize("NFC", "ñ".join(bare))

    def letters(self, word: str) -> list[str]:
        """Return the tiles of a normalised word."""
        return letters_of(self.folded(word), self.symbols)

    def capitals(self, text: str) -> str:
        """Return words for display, leaving any letter whose capital could not be typed back."""
        if text.isascii() and not self._language_is("tr", "az"):
            return text.upper()
        return "".join(map(self._capital, text))

    def _capital(self, letter: str) -> str:
        for capital in (letter.upper(), "İ"):
            if len(capital) == 1 and self.normalise(capital) == self.normalise(letter):
                return capital
        return letter

    def _language_is(self, *languages: str) -> bool:
        code = re.split("[^a-z]", self.language.lower())[0]  # "tr", for "tr-TR"
        return code in languages


def letters_of(word: str, symbols: str = "") -> list[str]:
    """Split a normalised word into tiles. A combining mark stays with its letter."""
    if word.isalpha():
        return list(word)
    letters: list[str] = []
    for character in word:
        if character in symbols:
            letters.append(character)
        elif letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        elif character.isalpha():
            letters.append(character)
        else:
            raise EvolveError(f"{word[:40]!r} is not a word: {character!r} is not a letter")
    return letters
