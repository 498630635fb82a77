"""How common words are, from Robyn Speer's wordfreq. Its data is never shipped, only cached."""

import hashlib
from collections import defaultdict
from functools import lru_cache

import numpy as np

from evolve.arrays import Ints
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.games.languages import kept_on_disk, wordfreq_code
from evolve.games.words import Script

TOP_COMMONNESS = 800  # the Zipf scale ends at 8; dividing by this scales it to 0..1
_RAREST = 1e-9  # the frequency at 0 on that scale


def commonness(game: Game) -> Ints:
    """Return each legal guess's Zipf frequency in hundredths; 0 for a word wordfreq lacks."""
    if not game.has_frequencies:
        return np.zeros(len(game.guesses), np.int64)
    return _commonness(game.guesses, game.script)


@lru_cache(maxsize=8)
def _commonness(words: tuple[str, ...], script: Script) -> Ints:
    key = " ".join((repr(script), *words))
    data = kept_on_disk("frequencies", key, lambda: _look_up(words, script).astype("<i2").tobytes())
    return np.frombuffer(data, "<i2").astype(np.int64)


def commonness_digest(game: Game) -> str:
    """Return a hash of the frequencies that a run on `game` depends on."""
    return hashlib.sha256(commonness(game).astype("<i2").tobytes()).hexdigest()


def _look_up(words: tuple[str, ...], script: Script) -> Ints:
    """A word is as common as all spellings with its tiles together: COTE may be "côté" too."""
    import wordfreq  # half a second, which a warm cache never pays

    of_other_spellings: dict[str, float] = defaultdict(float)
    for spelling, frequency in wordfreq.get_frequency_dict(wordfreq_code(script.language)).items():
        if (tiles := script.folded(spelling)) != spelling:
            of_other_spellings[tiles] += frequency
    zipf = []
    for word in words:
        tiles = script.folded(word.casefold())  # wordfreq's own words are casefolded
        try:
            frequency = wordfreq.word_frequency(tiles, script.language) + of_other_spellings[tiles]
        except ImportError as error:
            raise EvolveError(
                f"language {script.language!r} needs wordfreq's tokenisers: "
                "pip install 'wordfreq[cjk]'"
            ) from error
        zipf.append(round(wordfreq.freq_to_zipf(max(frequency, _RAREST)), 2))
    return np.array([round(value * 100) for value in zipf])
