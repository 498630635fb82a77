"""What a heading says that its column holds."""

import re

_NOUNS = {
    "word": (
        "word|wordlist|answer|guess|solution|target|wordle|term|name|text|value|entry|entries|lemma"
        "|token|secret|code|equation|prime|wort|wörter|lösung|mot|palabra|palavra|parola|parole"
        "|woord|woorden|ord|sana|słowo|slovo|kelime|слово|λέξη"
    ),
    "number": (
        "weight|count|freq|frequency|frequencies|occurrence|prob|probability|chance|likelihood"
        "|prior|share|percent|percentage|value|n|p|w|gewicht|anteil|anzahl|häufigkeit|poids"
        "|fréquence|peso|frecuencia|frequência|frequenza|frequentie|vekt|vikt|вес|частота"
    ),
    "date": "date|day|printdate|when|published|last used|used on|datum|dato|data|fecha|дата",
}
# What may stand beside a noun. Anything else changes its meaning, as in `letter count`.
_QUALIFIERS = {
    "word": "list|daily|past|used|valid|allowed|legal|possible|correct",
    "number": "word|answer|relative|raw|total|per|million|list|table",
    "date": "print|puzzle|game|wordle|answer|used|played|utc|iso",
}
_HEADINGS = {
    kind: re.compile(rf"(({_QUALIFIERS[kind]}) )*(({nouns})(e?s)? )+(({_QUALIFIERS[kind]}) )*")
    for kind, nouns in _NOUNS.items()
}
# Among several fitting headings, these come first.
SURE_HEADINGS = {
    "word": re.compile(r"(word|answer|solution)s?", re.IGNORECASE),
    "guess": re.compile(r"words?|guess(es)?", re.IGNORECASE),
    "number": re.compile(r"weights?", re.IGNORECASE),
    "date": re.compile(r"(print.?)?date|datum|dato|fecha|дата", re.IGNORECASE),
}
# What programs call a column that has no name.
NO_HEADING = re.compile(r"(index|(unnamed: |level_|column ?|v)?\d+)?", re.IGNORECASE)
_LONGEST_HEADING = 60


def is_heading_of(kind: str, text: str) -> bool:
    """Say whether some text, such as `wordCount` or `Weight (%)`, heads a kind of column."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:_LONGEST_HEADING])
    parts = re.findall(r"[^\W\d_]+|#", spaced.lower())
    return bool(_HEADINGS[kind].fullmatch(" ".join(parts) + " "))


def is_heading(text: str) -> bool:
    """Say whether some text is one of the usual names for a column."""
    return any(is_heading_of(kind, text) for kind in _HEADINGS)
