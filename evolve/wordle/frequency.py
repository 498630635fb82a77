"""How common words are, from Robyn Speer's wordfreq. Its data is never shipped, only cached."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version

import numpy as np

from evolve.arrays import Ints
from evolve.errors import EvolveError
from evolve.files import cache_folder, write_atomically
from evolve.wordle.game import Game

TOP_COMMONNESS = 800  # the Zipf scale ends at 8; dividing by this scales it to 0..1
_CHECKSUM_BYTES = 32


def commonness(game: Game) -> Ints:
    """Return each legal guess's Zipf frequency in hundredths; 0 for a word wordfreq lacks."""
    return _commonness(Game((), game.guesses, language=game.language))


@lru_cache(maxsize=8)
def _commonness(game: Game) -> Ints:
    key = " ".join((version("wordfreq"), game.language, *game.guesses))
    path = cache_folder() / "frequencies" / hashlib.sha256(key.encode()).hexdigest()
    stored = b""
    with suppress(OSError):
        stored = path.read_bytes()
    data = stored[_CHECKSUM_BYTES:]
    if hashlib.sha256(data).digest() != stored[:_CHECKSUM_BYTES]:
        data = _look_up(game).astype("<i2").tobytes()
        with suppress(OSError):
            write_atomically(path, hashlib.sha256(data).digest() + data)
    return np.frombuffer(data, "<i2").astype(np.int64)


def commonness_digest(game: Game) -> str:
    """Return a hash of the frequencies that a run on `game` depends on."""
    return hashlib.sha256(commonness(game).astype("<i2").tobytes()).hexdigest()


def _look_up(game: Game) -> Ints:
    import wordfreq  # half a second, which a warm cache never pays

    known = sorted(wordfreq.available_languages())
    if game.language not in known:
        raise EvolveError(f"wordfreq has no language {game.language!r}; it has {', '.join(known)}")
    try:
        zipf = [wordfreq.zipf_frequency(word, game.language) for word in game.guesses]
    except ImportError as error:
        raise EvolveError(
            f"language {game.language!r} needs wordfreq's tokenisers: pip install 'wordfreq[cjk]'"
        ) from error
    return np.array([round(value * 100) for value in zipf])
