"""The idea that notebook 9 tests, and a feature that knows nothing, as its control."""

import numpy as np
from numpy.typing import ArrayLike

from evolve import View


def vowels(view: View) -> ArrayLike:
    """The share of a guess's letters that are vowels."""
    is_vowel = np.array([letter in "aeiou" for letter in view.alphabet])
    return is_vowel[view.guesses].mean(axis=1)


def noise(view: View) -> ArrayLike:
    """A number of about the same spread, from a hash of the letters."""
    primes = np.array([7919, 104729, 1299709, 15485863, 179424673])
    return (view.guesses @ primes % 101) / 200
