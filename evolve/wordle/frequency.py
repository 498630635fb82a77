"""How common words are, from Robyn Speer's wordfreq. Its data is never shipped, only cached."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from importlib.metadata import version

import numpy as np

from evolve.arrays import Ints
from evolve.errors import EvolveError
from evolve.files import cache_folder, read_checked, write_checked
from evolve.notices import notify
from evolve.wordle.game import Game

TOP_COMMONNESS = 800  # the Zipf scale ends at 8; dividing by this scales it to 0..1
# Languages that wordfreq has under another code: Norwegian Bokmål, and Serbo-Croatian.
_FILED_UNDER = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh"}
_FARTHEST_MATCH = 60  # the distance between languages that wordfreq accepts


def commonness(game: Game) -> Ints:
    """Return each legal guess's Zipf frequency in hundredths; 0 for a word wordfreq lacks."""
    if not game.has_frequencies:
        return np.zeros(len(game.guesses), np.int64)
    return _commonness(Game((), game.guesses, language=game.language))


@lru_cache(maxsize=8)
def _commonness(game: Game) -> Ints:
    key = " ".join((game.language, *game.guesses))
    data = _cached("frequencies", key, lambda: _look_up(game).astype("<i2").tobytes())
    return np.frombuffer(data, "<i2").astype(np.int64)


def commonness_digest(game: Game) -> str:
    """Return a hash of the frequencies that a run on `game` depends on."""
    return hashlib.sha256(commonness(game).astype("<i2").tobytes()).hexdigest()


def notice_substitute(language: str) -> None:
    """Say so if wordfreq lacks a language, and gives the frequencies of another in its place."""
    substitute = _cached("languages", language, lambda: _substitute(language).encode()).decode()
    if substitute:
        notify(
            "wordfreq has no language %r, so word frequencies are those of %r. Common-word bias, "
            "the solver frequency and human targets depend on them.",
            language,
            substitute,
        )


def _substitute(language: str) -> str:
    """Return the code of the other language that wordfreq would take, or "" if it takes none."""
    import langcodes
    import wordfreq

    available = list(wordfreq.available_languages())
    try:
        taken, _ = langcodes.closest_match(language, available, max_distance=_FARTHEST_MATCH)
        asked = langcodes.Language.get(language).language or ""  # "pt", for "pt-BR" or "por"
    except ValueError:
        return ""
    is_refused = taken == "und"  # with an error, when frequencies are needed
    return "" if is_refused or taken == _FILED_UNDER.get(asked, asked) else taken


def _cached(folder: str, key: str, compute: Callable[[], bytes]) -> bytes:
    name = hashlib.sha256(f"{version('wordfreq')} {key}".encode()).hexdigest()
    path = cache_folder() / folder / name
    data = read_checked(path)
    if data is None:
        data = compute()
        write_checked(path, data)
    return data


def _look_up(game: Game) -> Ints:
    import wordfreq  # half a second, which a warm cache never pays

    try:
        zipf = [wordfreq.zipf_frequency(word, game.language) for word in game.guesses]
    except (LookupError, ValueError) as error:
        known = ", ".join(sorted(wordfreq.available_languages()))
        raise EvolveError(f"wordfreq has no language {game.language!r}; it has {known}") from error
    except ImportError as error:
        raise EvolveError(
            f"language {game.language!r} needs wordfreq's tokenisers: pip install 'wordfreq[cjk]'"
        ) from error
    return np.array([round(value * 100) for value in zipf])
