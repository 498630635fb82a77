"""How common words are, from Robyn Speer's wordfreq. Its data is never shipped, only cached."""

import hashlib
from functools import lru_cache
from importlib.metadata import version

import numpy as np

from evolve.arrays import Ints
from evolve.errors import EvolveError
from evolve.files import cache_folder, read_checked, write_checked
from evolve.wordle.game import Game

TOP_COMMONNESS = 800  # the Zipf scale ends at 8; dividing by this scales it to 0..1


def commonness(game: Game) -> Ints:
    """Return each legal guess's Zipf frequency in hundredths; 0 for a word wordfreq lacks."""
    return _commonness(Game((), game.guesses, language=game.language))


@lru_cache(maxsize=8)
def _commonness(game: Game) -> Ints:
    key = " ".join((version("wordfreq"), game.language, *game.guesses))
    path = cache_folder() / "frequencies" / hashlib.sha256(key.encode()).hexdigest()
    if not (data := read_checked(path)):
        write_checked(path, data := _look_up(game).astype("<i2").tobytes())
    return np.frombuffer(data, "<i2").astype(np.int64)


def commonness_digest(game: Game) -> str:
    """Return a hash of the frequencies that a run on `game` depends on."""
    return hashlib.sha256(commonness(game).astype("<i2").tobytes()).hexdigest()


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
